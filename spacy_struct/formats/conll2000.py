"""CoNLL-2000 chunks: a Doc for each sentence, with words, tags, and chunks as `doc.ents`."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..brackets import unescape
from ..errors import FormatError
from .records import Record, split_lines
from .source import ReadOptions

_ROW = re.compile(r"[ \t]*(\S+)[ \t]+(\S+)[ \t]+(O|[BI]-\S+)[ \t]*")
OPENING = re.compile(rf"(?:{_ROW.pattern}(?:\n\s*|\Z)){{2}}")


def split(path: Path, options: ReadOptions) -> Iterator[Record]:
    return split_lines(path, options, _build, lambda lines, number, _: number > lines[-1][0] + 1)


def _build(record: Record, options: ReadOptions) -> Iterator[Doc]:
    words, tags, chunks = zip(*(_row(record.path, *line) for line in record.lines), strict=True)
    places = range(len(words))
    starts: list = [i == 0 for i in places]
    yield Doc(
        options.nlp.vocab,
        words=list(map(unescape, words)),
        spaces=[i < places[-1] for i in places],
        tags=list(tags),
        sent_starts=starts,
        ents=list(map(_opened, ("O", *chunks), chunks)),
    )


def _row(path: Path, number: int, line: str) -> tuple[str, ...]:
    match = _ROW.fullmatch(line)
    if match is None:
        raise FormatError(
            path, number, "expected a word, its tag and a chunk tag such as B-NP or O"
        )
    return match.groups()


def _opened(previous: str, chunk: str) -> str:
    """An `I-` tag that continues nothing opens a chunk."""
    return "B" + chunk[1:] if chunk[0] == "I" and previous[1:] != chunk[1:] else chunk
