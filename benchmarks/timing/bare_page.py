"""The yardstick for the speed benchmark: one slider and one chart."""

import plotly.graph_objects as go
import streamlit as st

import sportsreg_ui  # noqa: F401  (for the app's own settings of threads and memory)

st.title("Bare page")
slope = st.slider("Slope", 0, 100, 50, key="slope")
st.plotly_chart(go.Figure(go.Scatter(x=list(range(50)), y=[slope * x for x in range(50)])), key="chart")
