"""The `sportsreg` command: one of the commands, or else the app, from any folder, with Streamlit's flags."""

import sys
from importlib import import_module
from pathlib import Path
from threading import Timer

_PACKAGE = Path(__file__).parent
# A wheel carries app.py and its theme inside this package.
APP = (_PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent) / "app.py"


def main() -> None:
    words = sys.argv[1:]
    # Each is imported only when it is wanted: the commands do not load Streamlit.
    if words and (words[0] == "--help" or not words[0].startswith("-")):
        from sportsreg_ui.commands import sportsreg

        sportsreg(words, prog_name="sportsreg")
    else:
        from streamlit.web.cli import main as streamlit

        # By then the server is listening, and has nothing to do while the browser opens.
        Timer(0.4, import_module, ["pandas"]).start()
        streamlit(["run", str(APP), *words], prog_name="streamlit")


if __name__ == "__main__":
    main()
