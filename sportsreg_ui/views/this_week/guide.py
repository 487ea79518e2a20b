"""A short guide to the other pages, by the question that each answers."""

import streamlit as st

from sportsreg_ui import frame, navigation

_HEADING = "Start with a question"


def lead() -> None:
    """A phone hides the list of pages, so there the guide stands at the top, folded."""
    if frame.on_phone():
        with st.expander(_HEADING):
            _links()


def show() -> None:
    if not frame.on_phone():
        st.markdown(f"**{_HEADING}**")
        _links()


def _links() -> None:
    with st.container(gap="xsmall"):
        navigation.link("hot_start", "How good is an 8-2 team?", hot_start_view="Calculator")
        navigation.link("ev_calculator", "Do I bet, and how much?")
        navigation.link("half_life", "Which stats are luck?")
        navigation.link("model_builder", "Can I build a model?")
        navigation.link("market_blend", "Does it beat the market?")
        navigation.link("margins", "What is a half point worth?")
        navigation.link("your_data", "Can I use my own files?")
