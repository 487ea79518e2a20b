"""The errors that users are meant to read: each message names the cause and the remedy."""


class SportsRegError(ValueError):
    """Something that was asked for cannot be done as asked, such as pricing impossible odds.

    >>> import sportsreg_core as sr
    >>> sr.parse_odds("-")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    sportsreg_core.errors.SportsRegError: Those are not odds. ...
    """


class DataError(SportsRegError):
    """A file or a download cannot be used.

    >>> import sportsreg_core as sr
    >>> sr.read_league(("empty.csv", b""))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    sportsreg_core.errors.DataError: empty.csv: it is empty. ...
    """


class MissingData(DataError):
    """The data is sound, but lacks what this question needs: lines, a stat, enough games.

    >>> import sportsreg_core as sr
    >>> sr.load_sample().seasons(2024)
    Traceback (most recent call last):
    sportsreg_core.errors.MissingData: There is no season from 2024 to 2024: choose from 2009 to 2019.
    """
