"""Where things are, in a checkout and in an installed copy."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "data" / "bundled"

# The wheel carries app.py, pages/ and .streamlit/ inside the package.
_INSTALLED = (PACKAGE / "app" / "app.py").exists()
APP = PACKAGE / "app" if _INSTALLED else PACKAGE.parent

# Files that the app opens at its start, separated as in PATH. `segtopo --data` sets it.
DATA_FILES_VARIABLE = "SEGTOPO_DATA"
# The starter places that the app opens on. `segtopo --places` sets it.
PLACES_VARIABLE = "SEGTOPO_PLACES"
# 1 lets every visitor download and save, and 0 lets none. `--allow-writes` sets it to 1.
ALLOW_WRITES_VARIABLE = "SEGTOPO_ALLOW_WRITES"


def cache_folder() -> Path:
    if chosen := os.environ.get("SEGTOPO_CACHE"):
        return Path(chosen).expanduser()
    return platformdirs.user_cache_path("segtopo") if _INSTALLED else APP / "cache"


def data_folder() -> Path:
    """Where fetched and imported data is kept."""
    chosen = os.environ.get("SEGTOPO_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("segtopo")
