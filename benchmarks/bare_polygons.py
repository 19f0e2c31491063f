"""The baseline for a click: a bare page that redraws New York's tracts with pydeck."""

import json

import pydeck
import streamlit as st

import segtopo


@st.cache_resource
def tracts():
    frame = segtopo.new_york().frame.query("city == 'New York (adults), NY'")
    return json.loads(frame[["black", "white", "geometry"]].to_json())


st.title("Bare")
group = "white" if st.toggle("Recolour") else "black"
layer = pydeck.Layer(
    "GeoJsonLayer", tracts(), id=group, get_fill_color=f"[0, properties.{group} / 10, 200]"
)
view = pydeck.ViewState(longitude=-73.95, latitude=40.7, zoom=9)
st.pydeck_chart(pydeck.Deck([layer], initial_view_state=view, map_provider=None))
