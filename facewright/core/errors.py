"""The one exception that means "fix your input", and how errors are shown."""


class InputError(ValueError):
    """A file or a setting cannot be used. The message names it and says why, and is shown without a traceback."""


def message_of(error: InputError | OSError) -> str:
    """Return what a user is told of an `error`. One of the system's reads like ours: the file, and then the cause."""
    return f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
