"""Streets under a folium map. OpenFreeMap's tiles are vectors, which MapLibre draws for Leaflet."""

from folium.elements import JSCSSMixin
from folium.map import Layer
from folium.template import Template

from segtopo.figures.street_map import LIGHT_STYLE, TILE_CREDIT

_CDN = "https://cdn.jsdelivr.net/npm"


class StreetLayer(JSCSSMixin, Layer):
    """It asks for no tile until it is switched on."""

    _template = Template(
        "{% macro script(this, kwargs) %}"
        "var {{ this.get_name() }} = L.maplibreGL({{ this.options | tojson }});"
        "{% endmacro %}"
    )

    def __init__(self) -> None:
        super().__init__("Streets", overlay=True, show=False)
        self.options = {
            "style": LIGHT_STYLE,
            "attributionControl": {"customAttribution": TILE_CREDIT},
        }
        self.default_js = [
            ("maplibre", f"{_CDN}/maplibre-gl@5.24.2/dist/maplibre-gl.js"),
            (
                "maplibre_leaflet",
                f"{_CDN}/@maplibre/maplibre-gl-leaflet@0.1.4/leaflet-maplibre-gl.js",
            ),
        ]
        self.default_css = [("maplibre_css", f"{_CDN}/maplibre-gl@5.24.2/dist/maplibre-gl.css")]
