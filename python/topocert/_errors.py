"""The library's failures, as exceptions."""


class Error(Exception):
    """A command ended without a result."""


class InputError(Error, ValueError):
    """Bad usage or input."""


class LimitError(Error):
    """The request is past a stated limit, or the work reached one."""


class OutOfMemoryError(Error, MemoryError):
    """The work does not fit in memory."""


class OutputError(Error, OSError):
    """A file could not be written, or gnuplot failed."""


def error_for(status: str, message: str) -> Error:
    kinds: dict[str, type[Error]] = {
        "bad input": InputError,
        "limit": LimitError,
        "undecided": LimitError,
        "no memory": OutOfMemoryError,
        "system": OutputError,
    }
    return kinds.get(status, Error)(message)
