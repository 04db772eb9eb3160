"""Corpus formats: one module each, with a reader and, where it makes sense, a writer."""

import glob
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from ..errors import FormatError, StructError
from . import bioc, brat, conll2000, conllu, docbin, docred, gda, penn, prodigy, pubtator, text
from .source import ReadOptions, atomic_path, read_text, suffix_of

__all__ = ["FORMATS", "ReadOptions", "detect", "find_files", "read", "read_file", "write"]


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    read: Callable[[Path, ReadOptions], Iterator[Doc]]
    write: Callable[[Iterable[Doc], Path], None] | None = None


FORMATS = {
    "spacy": Format((".spacy",), docbin.read, docbin.write),
    "conllu": Format((".conllu", ".conll"), conllu.read, conllu.write),
    "conll2000": Format((".chunks", ".conll", ".txt"), conll2000.read),
    "penn": Format((".ptb", ".mrg", ".tree", ".trees", ".penn"), penn.read),
    "pubtator": Format((".pubtator", ".txt"), pubtator.read),
    "brat": Format((".ann",), brat.read),
    "bioc": Format((".xml", ".bioc"), bioc.read),
    "docred": Format((".json",), docred.read),
    "gda": Format((".txt",), gda.read),
    "prodigy": Format((".jsonl",), prodigy.read),
    "text": Format((".txt", ".text"), text.read),
    "wikisplit": Format((".tsv",), text.read_wikisplit),
}
_GENERAL_SUFFIXES = (".json", ".jsonl", ".xml")
"""A folder may hold such files for other purposes."""


def _format(name: str) -> Format:
    if name not in FORMATS:
        raise StructError(f"There is no format '{name}'. Choose from: {', '.join(FORMATS)}.")
    return FORMATS[name]


def find_files(inputs: Iterable[str | Path], name: str | None = None) -> list[Path]:
    """The files that paths, folders and glob patterns stand for, each folder's sorted by name."""
    formats = [_format(name)] if name else FORMATS.values()
    suffixes = {suffix for format_ in formats for suffix in format_.suffixes}
    files: list[Path] = []
    for item in inputs:
        paths = [item] if Path(item).exists() else sorted(glob.glob(str(item), recursive=True))
        if not paths:
            raise FormatError(item, None, "there is no such file or folder")
        for path in map(Path, paths):
            files += _folder_files(path, suffixes, name is None) if path.is_dir() else [path]
    if name in (None, "brat"):
        files = [brat.annotations_of(path) or path for path in files]
    if name in (None, "gda"):
        files = [gda.abstracts_of(path) or path for path in files]
    return list(dict.fromkeys(files))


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
    opening = read_text(path, "latin-1")[:20_000].lstrip()
    return any(module.OPENING.match(opening) for module in (bioc, docred, prodigy))


def detect(path: Path, encoding: str | None = None) -> str:
    """A file's format, from its suffix or else from how it begins."""
    suffix = suffix_of(path)
    for name in ("spacy", "conllu", "penn", "brat"):
        if suffix in FORMATS[name].suffixes and suffix != ".conll":
            return name
    if gda.abstracts_of(path):
        return "gda"
    opening = read_text(path, encoding)[:20_000].lstrip()
    chunks = suffix == ".chunks" or conll2000.OPENING.match(opening)
    if chunks or suffix == ".conll":
        return "conll2000" if chunks else "conllu"
    for name, pattern in (
        ("pubtator", pubtator.OPENING),
        ("conllu", conllu.OPENING),
        ("penn", penn.OPENING),
        ("bioc", bioc.OPENING),
        ("docred", docred.OPENING),
        ("prodigy", prodigy.OPENING),
        ("wikisplit", text.WIKISPLIT_OPENING),
    ):
        if pattern.match(opening):
            return name
    if suffix in ("", *FORMATS["text"].suffixes):
        return "text"
    if suffix == ".jsonl":
        return "prodigy"
    raise FormatError(path, None, f"its format is unknown; give --from ({', '.join(FORMATS)})")


def read_file(path: Path, options: ReadOptions, name: str | None = None) -> Iterator[Doc]:
    return _format(name or detect(path, options.encoding)).read(path, options)


def read(
    inputs: Iterable[str | Path], options: ReadOptions, name: str | None = None
) -> Iterator[Doc]:
    for path in find_files(inputs, name):
        yield from read_file(path, options, name)


def write(docs: Iterable[Doc], path: Path, name: str | None = None) -> None:
    """Write the Docs. If that fails, an earlier file at `path` is left as it was."""
    writable = {key: format_ for key, format_ in FORMATS.items() if format_.write}
    name = name or next((key for key in writable if suffix_of(path) in writable[key].suffixes), "")
    writer = writable[name].write if name in writable else None
    if writer is None:
        raise StructError(f"Can't write {path} in that format. Give --to: {', '.join(writable)}.")
    with atomic_path(path) as temporary:
        writer(docs, temporary)
