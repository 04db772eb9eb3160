"""The formats by name, and telling which one a file is in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from re import Pattern

from spacy.tokens import Doc

from ..errors import FormatError, StructError
from . import (
    bioc,
    brat,
    brat_writer,
    conll2000,
    conllu,
    docbin,
    docred,
    gda,
    jsonl,
    penn,
    prodigy,
    pubtator,
    table,
    text,
)
from .records import Record, build_docs
from .source import ReadOptions, read_opening, suffix_of

_LINKS = ("mentions", "relations")


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    split: Callable[[Path, ReadOptions], Iterator[Record]] | None
    write: Callable[[Iterable[Doc], Path], None] | None = None
    opening: Pattern[str] | None = None
    lacks: tuple[str, ...] = ()
    """The annotations whose loss the writer warns of."""

    def records(self, path: Path, options: ReadOptions) -> Iterator[Record]:
        if self.split is None:
            raise StructError(f"Can't read {path}: that format holds no text, and is only written.")
        return self.split(path, options)

    def read(self, path: Path, options: ReadOptions) -> Iterator[Doc]:
        return (
            doc for record in self.records(path, options) for doc in build_docs(record, options)
        )


FORMATS = {
    "spacy": Format((".spacy",), docbin.split, docbin.write),
    "conllu": Format(
        (".conllu", ".conll"), conllu.split, conllu.write, conllu.OPENING, ("trees", *_LINKS)
    ),
    "conll2000": Format((".chunks", ".conll", ".txt"), conll2000.split, None, conll2000.OPENING),
    "penn": Format(
        (".ptb", ".mrg", ".tree", ".trees", ".penn"), penn.split, penn.write, penn.OPENING, _LINKS
    ),
    "brat": Format((".ann",), brat.split, brat_writer.write, None, ("trees",)),
    "bioc": Format((".xml", ".bioc"), bioc.split, bioc.write, bioc.OPENING, ("trees", "arcs")),
    "docred": Format((".json",), docred.split, None, docred.OPENING),
    "gda": Format((".txt",), gda.split),
    "jsonl": Format((".jsonl", ".ndjson"), jsonl.split, jsonl.write, jsonl.OPENING),
    "pubtator": Format(
        (".pubtator", ".txt"), pubtator.split, pubtator.write, pubtator.OPENING, ("trees", "arcs")
    ),
    "prodigy": Format((".jsonl",), prodigy.split),
    "text": Format((".txt", ".text"), text.split),
    "wikisplit": Format((".tsv",), text.split_wikisplit, None, text.WIKISPLIT_OPENING),
    "csv": Format((".csv",), None, table.write_csv),
    "graphml": Format((".graphml",), None, table.write_graphml),
}
"""Openings are tried in this order."""
_SETTLED_BY_SUFFIX = ("spacy", "conllu", "penn", "brat", "pubtator", "jsonl")
_SHARED_SUFFIXES = (".conll", ".txt")


def get_format(name: str) -> Format:
    if name not in FORMATS:
        raise StructError(f"There is no format '{name}'. Choose from: {', '.join(FORMATS)}.")
    return FORMATS[name]


def format_of_opening(opening: str) -> str | None:
    return next((n for n, f in FORMATS.items() if f.opening and f.opening.match(opening)), None)


def detect(path: Path, encoding: str | None = None) -> str:
    """A file's format, from its suffix or else from how it begins."""
    suffix = suffix_of(path)
    for name in _SETTLED_BY_SUFFIX:
        if suffix in FORMATS[name].suffixes and suffix not in _SHARED_SUFFIXES:
            return name
    if gda.abstracts_of(path):
        return "gda"
    opening = read_opening(path, encoding)
    found = "conll2000" if suffix == ".chunks" else format_of_opening(opening)
    if suffix == ".conll":
        return "conll2000" if found == "conll2000" else "conllu"
    if found:
        return found
    if not suffix and docbin.OPENING.match(opening):
        return "spacy"
    if suffix in ("", *FORMATS["text"].suffixes):
        return "text"
    readable = ", ".join(name for name in FORMATS if FORMATS[name].split)
    raise FormatError(path, None, f"its format is unknown; give --from ({readable})")
