"""The errors that users see. Each message is one line that names the cause."""


class GroupSketchError(Exception):
    """Anything that the page and the command line report without a traceback."""

    def __str__(self) -> str:
        # Messages quote file names and library errors, which may hold line breaks.
        return " ".join(super().__str__().split())


class InputError(GroupSketchError):
    """A file, a project or an option cannot be used as it is."""


class LimitError(InputError):
    """The input is larger than a stated limit."""


class UnavailableError(GroupSketchError):
    """The request is sound, but this machine lacks what it needs: a GPU, a model, memory."""
