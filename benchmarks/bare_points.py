"""The baseline for a change: a bare page that recolours 112 points with pydeck."""

import pydeck
import streamlit as st

st.title("Bare")
shade = 200 if st.toggle("Recolour") else 20
points = [
    {"at": [-120 + number % 14 * 3.5, 28 + number // 14 * 2.5], "colour": [shade, 90, 150]}
    for number in range(112)
]
layer = pydeck.Layer(
    "ScatterplotLayer",
    points,
    id="points",
    get_position="at",
    get_fill_color="colour",
    get_radius=50_000,
)
view = pydeck.ViewState(longitude=-97, latitude=38, zoom=3)
st.pydeck_chart(pydeck.Deck([layer], initial_view_state=view, map_provider=None))
