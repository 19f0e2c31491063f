"""The city against shuffles and against noise."""

import numpy as np
import streamlit as st

from segtopo.figures import city_charts, words
from segtopo.figures.study import Study
from segtopo.topology.chance import CONFIDENCE
from segtopo.ui.shared import elements, shell


def chance(study: Study) -> None:
    kind = study.city.unit_kind
    with shell.progress_bar("Shuffling") as progress:
        test = study.shuffles(progress)
    st.markdown(city_charts.shuffle_verdict(test, kind, study.city.place.noun))
    if not np.isnan(test.ratio):
        elements.chart(
            city_charts.shuffle_chart(test),
            "Total persistence of the city and of its shuffles",
            "shuffles",
        )
    st.caption(
        f"A shuffle deals the same {kind}s out to random places. Nearly every real city differs "
        "from its shuffles, so the ratio says more than the p-value. Both are seeded."
    )
    with shell.progress_bar("Redrawing the counts") as progress:
        noise = study.noise(progress)
    st.markdown(
        f"**{noise['could_be_noise'].sum():,} of {words.counted(len(noise), 'bar')}** could be "
        f"small-count noise. The rest outlast {CONFIDENCE:.0%} of random redraws of the counts."
    )
