"""The errors and warnings that users can act on."""

import warnings
from importlib.util import find_spec
from pathlib import Path

STANDARD_STREAM = Path("-")
"""Standard input or output, in place of a file."""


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
        name = "standard input" if Path(self.path) == STANDARD_STREAM else self.path
        place = f"{name}, line {self.line}" if self.line else name
        return f"{place}: {self.cause}"


class StructWarning(UserWarning):
    """The category of every warning from this package."""


def warn(message: str) -> None:
    warnings.warn(message, StructWarning, stacklevel=3)


def require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise StructError(
            f'{purpose} needs the "{extra}" extra: pip install "spacy-struct[{extra}]", '
            f'or in a clone, pip install ".[{extra}]"'
        )
