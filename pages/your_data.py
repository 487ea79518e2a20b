from sportsreg_ui import frame
from sportsreg_ui.views.your_data import page

METHOD = """
- **A column is what most of its cells are.** A cell that does not fit costs its own row, which is named.
- **What a file does not say** is a choice at the top: its league, seasons, playoffs and home teams.
- **A spread's sign** comes from a named favourite, from moneylines or results when they are decisive, or
  from a publisher's known layout. Otherwise you are asked. The same goes for day and month.
- **Files are joined on the game**: the two teams, and the date or the week.
- **A league is saved** as your files and corrections, which follow the headers into a file's next version.
- **In the cleaned table** `market_margin` is positive when the home team is favoured, and prices are decimal.
"""

with frame.page("Your data", "What is in your files, and was it read as you meant it?", METHOD):
    page.show()
