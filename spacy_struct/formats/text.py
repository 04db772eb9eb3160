"""Raw text: plain files, and the tokenised sentences of the WikiSplit corpus."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import FormatError
from .source import ReadOptions, read_lines

_SEPARATOR = "<::::>"
WIKISPLIT_OPENING = re.compile(rf"[^\t\n]+\t[^\t\n]+ {_SEPARATOR} ")


def read(path: Path, options: ReadOptions) -> Iterator[Doc]:
    """A Doc for each line that has text, be it a sentence or a paragraph."""
    for _, line in read_lines(path, options.encoding):
        if line.strip():
            yield options.nlp.tokenizer(line.strip())


def read_wikisplit(path: Path, options: ReadOptions) -> Iterator[Doc]:
    """A Doc for each of the short sentences that a line's long sentence was split into."""
    for number, line in read_lines(path, options.encoding):
        if line.strip():
            if "\t" not in line:
                raise FormatError(path, number, "expected two columns, separated by a tab")
            for sentence in line.split("\t")[1].split(_SEPARATOR):
                if words := sentence.split():
                    starts: list = [i == 0 for i in range(len(words))]
                    yield Doc(options.nlp.vocab, words=words, sent_starts=starts)
