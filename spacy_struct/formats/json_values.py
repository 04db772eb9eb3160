"""JSON values, with errors that say which record is wrong and why."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import FormatError


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    with json_errors(path, first_line):
        return json.loads(text)


@contextlib.contextmanager
def json_errors(path: Path, first_line: int = 1) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise FormatError(path, line, f"this is not JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise FormatError(path, first_line, "the JSON is too deep, or has a huge number") from None


@contextlib.contextmanager
def record_errors(path: Path, line: int | None, record: str) -> Iterator[None]:
    """Turn a missing or ill-typed field into a FormatError. So too a ValueError, with its cause."""
    try:
        yield
    except FormatError:
        raise
    except KeyError as error:
        raise FormatError(path, line, f"{record} has no {error}") from None
    except (TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise FormatError(
            path, line, f"{record} has a field of the wrong shape ({error})"
        ) from None
    except ValueError as error:
        raise FormatError(path, line, f"in {record}, {error}") from None
