"""Corpus formats: one module each, with a reader and, where it makes sense, a writer."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import FormatError
from . import docbin
from .catalogue import FORMATS, detect, get_format
from .finding import find_files
from .records import Record, build_docs
from .source import ReadOptions
from .writing import write

__all__ = ["FORMATS", "ReadOptions", "detect", "find_files", "read", "read_file", "write"]


def split_file(path: Path, options: ReadOptions, name: str | None = None) -> Iterator[Record]:
    """The file's records. Damage that hides the rest of them is the last."""
    try:
        yield from get_format(name or detect(path, options.encoding)).records(path, options)
    except FormatError as error:
        yield Record.damaged(error)


def read_file(path: Path, options: ReadOptions, name: str | None = None) -> Iterator[Doc]:
    if not options.skip_invalid and (name or detect(path, options.encoding)) == "spacy":
        return docbin.read(path, options.nlp.vocab)  # its records would be packed a second time
    records = split_file(path, options, name)
    return (doc for record in records for doc in build_docs(record, options))


def read(
    inputs: Iterable[str | Path], options: ReadOptions, name: str | None = None
) -> Iterator[Doc]:
    for path in find_files(inputs, name):
        yield from read_file(path, options, name)
