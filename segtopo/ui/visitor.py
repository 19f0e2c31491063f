"""What belongs to one visitor, and what that visitor may do to the server."""

import ipaddress
import os
from collections.abc import Mapping
from urllib.parse import urlsplit

import streamlit as st

from segtopo.data import library
from segtopo.data.library import Source
from segtopo.errors import SegtopoError
from segtopo.paths import ALLOW_WRITES_VARIABLE

MOST_UPLOADS = 4
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")


def uploads() -> list[Source]:
    """They live in this visitor's session only, and go when it does."""
    found: list[Source] = st.session_state.setdefault("uploads", [])
    return found


def sources() -> list[Source]:
    return library.sources(uploads())


def add(upload: Source) -> Source:
    """Hold a dataset for this visitor, in place of an earlier version. Returns it as pickers list it."""
    others = [each for each in uploads() if each.provenance != upload.provenance]
    if len(others) >= MOST_UPLOADS:
        raise SegtopoError(
            f"one visit can hold {MOST_UPLOADS} datasets; reload the page to start afresh"
        )
    uploads()[:] = [*others, upload]
    return sources()[-1]


def may_write() -> bool:
    """Whether this visitor may start downloads and add to the data folder."""
    if os.environ.get(ALLOW_WRITES_VARIABLE, "").lower() in ("1", "true", "yes"):
        return True
    return is_private(st.get_option("server.address"), st.context.headers)


def is_private(address: str | None, headers: Mapping[str, str]) -> bool:
    """A server on loopback is still public if a proxy stands in front of it."""
    host = urlsplit(f"//{headers.get('Host', 'localhost')}").hostname
    proxied = any(headers.get(name) for name in _PROXY_HEADERS)
    return _is_loopback(address) and _is_loopback(host) and not proxied


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
