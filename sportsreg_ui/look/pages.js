// What Streamlit has no setting for: one Back press a page, a menu that gets out of the way, and pictures
// that stand alone.

// Streamlit adds to the history whenever a setting is written to the address. Only a new page should.
function keepOneHistoryEntryPerPage() {
  const push = history.pushState.bind(history);
  // On its way out, Streamlit may write the next page's settings into this page's address.
  let clickedAt = location.href;
  addEventListener("click", () => (clickedAt = location.href), true);
  history.pushState = (state, title, address) => {
    if (new URL(address, location).pathname === location.pathname) {
      return history.replaceState(state, title, address);
    }
    if (new URL(clickedAt).pathname === location.pathname) history.replaceState(state, title, clickedAt);
    push(state, title, address);
    document.querySelector(".stMain")?.scrollTo(0, 0);
  };
}

function closeMenuOnPhone(event) {
  if (matchMedia("(max-width: 768px)").matches && event.target.closest(".st-key-menu a")) {
    const open = "[data-collapsed=false] [data-testid=stSidebarCollapseButton] button";
    setTimeout(() => document.querySelector(open)?.click());
  }
}

// The heading above a chart: the page's answer, or else its title.
function headingOf(chart) {
  const headings = [...document.querySelectorAll(".stMain h1, .stMain h4")];
  const above = headings.filter((each) => each.compareDocumentPosition(chart) & Node.DOCUMENT_POSITION_FOLLOWING);
  return above.at(-1).textContent.trim();
}

// A picture is the same on any screen and in either theme: 1,000 pixels wide, in dark ink on white.
function pictureLayout(chart, title, captions) {
  // Spelt as an escape, because Streamlit drops a script that holds a tag.
  const lineBreak = "\u003cbr>";
  const lines = (title.trim() || headingOf(chart))
    .match(/\S.{0,84}(?=\s|$)|\S+/g)
    .map((line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
  const heading = 30 + 26 * lines.length + 17 * captions.length;
  const legend = chart.querySelector(".legend") ? 55 : 10;
  const { layout } = chart;
  return {
    ...layout,
    width: 1000,
    height: layout.height + heading + legend,
    paper_bgcolor: "white",
    font: { family: "Arial, sans-serif", size: 13, color: "#31333f" },
    margin: { ...layout.margin, l: Math.max(layout.margin?.l ?? 0, 40), r: 40, pad: 6, t: heading + legend },
    legend: { ...layout.legend, xref: "paper", yref: "paper", x: 0, y: 1.01, yanchor: "bottom" },
    title: {
      text: lines.join(lineBreak),
      font: { size: 20, weight: "bold" },
      subtitle: { text: captions.join(lineBreak), font: { size: 13, color: "#5c616b" } },
      x: 0.02,
      y: 1 - 36 / (layout.height + heading + legend),
    },
  };
}

function savePicture(event) {
  const chart = event.target.closest(".modebar-btn[data-title^=Download]")?.closest(".js-plotly-plot");
  if (!chart?.layout.meta) return;
  event.stopPropagation();
  const { filename, title, captions } = JSON.parse(chart.layout.meta);
  const layout = structuredClone(pictureLayout(chart, title, captions));
  const { width, height } = layout;
  Plotly.downloadImage({ data: chart.data, layout }, { filename, width, height, scale: 2 });
}

if (!window.sportsreg) {
  window.sportsreg = true;
  keepOneHistoryEntryPerPage();
  addEventListener("click", closeMenuOnPhone);
  addEventListener("click", savePicture, true);
}
