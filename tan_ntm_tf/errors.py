"""The one exception that commands show to their users."""


class TanNtmError(Exception):
    """A problem that the user can fix. The message gives the cause, then the remedy."""
