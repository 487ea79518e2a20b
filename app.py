"""The page list, and the sidebar that picks the data."""

import streamlit as st

from sportsreg_ui import navigation, sidebar

# An emoji, because the browser would fetch a Material icon for the tab from Google.
st.set_page_config(page_icon="🏈", layout="wide")
page = navigation.current_page()
sidebar.pick_data()
page.run()
