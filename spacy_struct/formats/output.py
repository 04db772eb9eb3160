"""Writing to standard output, and replacing files only once they are complete."""

import contextlib
import gzip
import io
import shutil
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import STANDARD_STREAM, StructError
from .source import is_pipe

UNFINISHED = ".unfinished-"


@contextlib.contextmanager
def atomic_path(path: Path, *, folder: bool = False) -> Iterator[Path]:
    """A temporary path that replaces `path` once the block has succeeded.

    The files of a temporary folder join those that `path` already has.
    """
    if is_pipe(path):
        yield path
        return
    if path.exists() and path.is_dir() != folder:
        kinds = ("a file", "a folder") if folder else ("a folder", "a file")
        raise StructError("Can't write {}: it is {}, and this output is {}.".format(path, *kinds))
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f"{UNFINISHED}{uuid.uuid4().hex}{path.suffix}")
    try:
        if folder:
            temporary.mkdir()
        yield temporary
        if path.is_dir():
            for file in temporary.iterdir():
                file.replace(path / file.name)
        else:
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(path)
    finally:
        remove(temporary)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextlib.contextmanager
def binary_output(path: Path) -> Iterator[Any]:
    """Zipped if the name ends in `.gz`."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.suffix.lower() == ".gz":
        with path.open("wb") as file, gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
            yield zipped
    else:
        with path.open("wb") as file:
            yield file


@contextlib.contextmanager
def text_output(path: Path) -> Iterator[IO[str]]:
    """UTF-8 with its line endings as they are given, whatever the platform and the locale."""
    with binary_output(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
        try:
            yield text
        finally:
            text.detach()


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as temporary, text_output(temporary) as file:
        file.write(text)
