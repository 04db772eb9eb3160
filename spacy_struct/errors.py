"""The errors and warnings that users can act on."""

import warnings
from pathlib import Path


class StructError(ValueError):
    """A problem whose message says what to do. The command line prints it with no traceback."""


class NotTrainedError(StructError):
    """A component was asked to predict before it had trained weights."""


class FormatError(StructError):
    """A file could not be read."""

    def __init__(self, path: Path | str, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{place}: {self.cause}"


class StructWarning(UserWarning):
    """The category of every warning from this package."""


def warn(message: str) -> None:
    warnings.warn(message, StructWarning, stacklevel=3)
