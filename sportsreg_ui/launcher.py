"""The `sportsreg` command: Streamlit on this app, from any folder, with Streamlit's own flags."""

import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries app.py and its theme inside this package.
APP = (_PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent) / "app.py"


def main() -> None:
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(APP), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
