"""From the paths, folders and patterns that a user gives to a list of files."""

import glob
from collections.abc import Iterable
from pathlib import Path

from ..errors import STANDARD_STREAM, FormatError
from . import brat, gda
from .catalogue import FORMATS, format_of_opening, get_format
from .source import read_opening, suffix_of

_GENERAL_SUFFIXES = (".json", ".jsonl", ".xml")
"""A folder may hold such files for other purposes."""


def find_files(inputs: Iterable[str | Path], name: str | None = None) -> list[Path]:
    """The files that paths, folders and glob patterns stand for, each folder's sorted by name."""
    formats = [get_format(name)] if name else [f for f in FORMATS.values() if f.split]
    suffixes = {suffix for format_ in formats for suffix in format_.suffixes}
    files: list[Path] = []
    for item in inputs:
        literal = Path(item) == STANDARD_STREAM or Path(item).exists()
        paths = [item] if literal else sorted(glob.glob(str(item), recursive=True))
        if not paths:
            raise FormatError(item, None, "there is no such file or folder")
        for path in map(Path, paths):
            files += _folder_files(path, suffixes, name is None) if path.is_dir() else [path]
    if name in (None, "brat"):
        files = [brat.annotations_of(path) or path for path in files]
    if name in (None, "gda"):
        files = [gda.abstracts_of(path) or path for path in files]
    return list(dict.fromkeys(files))


def files_behind(path: Path) -> list[Path]:
    """The file, and those that are read along with it."""
    if gda.abstracts_of(path):
        return gda.files_in(path.parent)
    text = brat.text_of(path) if suffix_of(path) == ".ann" else None
    return [path, text] if text else [path]


def _folder_files(folder: Path, suffixes: set[str], guessing: bool) -> list[Path]:
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and suffix_of(path) in suffixes
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        if not path.name.upper().startswith(("README", "LICENSE", "LICENCE"))
        if not (guessing and suffix_of(path) in _GENERAL_SUFFIXES and not _is_corpus(path))
    ]
    if not found:
        raise FormatError(folder, None, f"it holds no {', '.join(sorted(suffixes))} file")
    return found


def _is_corpus(path: Path) -> bool:
    return format_of_opening(read_opening(path)) in ("bioc", "docred", "jsonl")
