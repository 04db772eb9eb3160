"""Raw text: plain files, and the tokenised sentences of the WikiSplit corpus."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import StructError
from .records import Record, split_lines, tokenize
from .source import ReadOptions

_SEPARATOR = "<::::>"
WIKISPLIT_OPENING = re.compile(rf"[^\t\n]+\t[^\t\n]+ {_SEPARATOR} ")


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    """A Doc for each line that has text, be it a sentence or a paragraph."""
    return split_lines(path, options, _build)


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    yield tokenize(options.nlp, record.lines[0][1].strip())


def split_wikisplit(path: Path, options: ReadOptions) -> Iterator[Record]:
    """A Doc for each of the short sentences that a line's long sentence was split into."""
    for record in split_lines(path, options, _build_wikisplit):
        yield record._replace(docs=record.lines[0][1].count(_SEPARATOR) + 1)


def _build_wikisplit(record: Record, options: ReadOptions) -> Iterator[Doc]:
    columns = record.lines[0][1].split("\t")
    if len(columns) < 2:
        raise StructError("expected two columns, separated by a tab")
    for sentence in columns[1].split(_SEPARATOR):
        if words := sentence.split():
            starts: list = [i == 0 for i in range(len(words))]
            yield Doc(options.nlp.vocab, words=words, sent_starts=starts)
