"""The page list, and the sidebar that picks the data."""

import streamlit as st

from sportsreg_ui import STYLESHEET
from sportsreg_ui.head_start import loading_plotly

# An emoji, because the browser would fetch a Material icon for the tab from Google.
st.set_page_config(page_icon="🏈", layout="wide")
st.html(STYLESHEET)
with loading_plotly():
    # Imported here, so that pandas too loads while the browser is busy.
    from sportsreg_ui import navigation, sidebar

    page = navigation.current_page()
    sidebar.pick_data()
    page.run()
