"""What the method cannot show."""

import streamlit as st


def limits() -> None:
    st.subheader("What a barcode cannot tell you")
    st.markdown(
        "- **Tract borders matter.** A tract is a census area of about 4,000 people. Anything smaller is "
        "invisible, and other borders would give other bars.\n"
        "- **Not every enclave is a neighbourhood.** The census counts people in jails, dormitories and "
        "barracks (group quarters) where they sleep. Tracts made up mostly of them are set aside, "
        "but only the 2020 counts say which those are.\n"
        "- **Shape says nothing of cause.** It does not show why people live where they do, what was "
        "done to bring it about, or what living there is like."
    )
