"""A pydeck map that is small on the wire."""

import json
from typing import Any

import pydeck
from pydeck.bindings.json_tools import default_serialize


class CompactDeck(pydeck.Deck):  # type: ignore[misc]
    """pydeck indents its JSON, which makes it four times larger and much slower to write."""

    def to_json(self) -> str:
        return json.dumps(self, default=default_serialize, separators=(",", ":"))


def layer(kind: str, name: str, rows: list[dict[str, Any]], **properties: Any) -> pydeck.Layer:
    return pydeck.Layer(kind, rows, id=name, **properties)
