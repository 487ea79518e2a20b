"""The errors that users are meant to read: each message names the cause and the remedy."""


class SportsRegError(ValueError):
    """Something that was asked for cannot be done as asked, such as pricing impossible odds."""


class DataError(SportsRegError):
    """A file or a download cannot be used."""


class MissingData(DataError):
    """The data is sound, but lacks what this question needs: lines, a stat, enough games."""
