"""The page list, and the sidebar that picks the data."""

import streamlit as st

from sportsreg_ui import navigation, sidebar

st.set_page_config(page_icon=":material/sports_football:", layout="wide")
page = navigation.current_page()
sidebar.pick_data()
page.run()
