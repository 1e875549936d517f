"""The one exception that means "fix your input"."""


class InputError(ValueError):
    """A file or a setting cannot be used. The message names it and says why, and is shown without a traceback."""
