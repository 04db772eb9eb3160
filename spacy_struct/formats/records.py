"""Reading in two steps: a file is split into records, which is quick, and each is made into Docs.

So a damaged record can be skipped, and records can be shared out between processes.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import FormatError, StructError, warn
from .source import MAX_LINE, ReadOptions, check_text, read_lines

MAX_RECORD_LINES = 200_000
MAX_SYMBOL_RUN = 1_000
"""spaCy's tokenizer takes quadratic time over a run of punctuation."""
_SYMBOL_RUN = re.compile(rf"(?<![!-/:-@\[-`{{-~])[!-/:-@\[-`{{-~]{{{MAX_SYMBOL_RUN + 1}}}")
SKIPPED = "damaged records skipped"
Lines = Sequence[tuple[int, str]]


class Record(NamedTuple):
    build: Callable[["Record", ReadOptions], Iterable[Doc]]
    path: Path
    line: int | None
    size: int
    """About how many characters it takes in the file."""
    lines: Lines = ()
    data: Any = None
    """For the formats that are not made of lines."""
    docs: int = 1

    @classmethod
    def of_lines(cls, build: Callable, path: Path, lines: Lines) -> "Record":
        return cls(build, path, lines[0][0], sum(len(line) for _, line in lines), lines)

    @classmethod
    def damaged(cls, error: FormatError) -> "Record":
        return cls(_raise, Path(error.path), error.line, 0, data=error)


def _raise(record: Record, options: ReadOptions) -> Iterable[Doc]:
    raise record.data


def split_lines(
    path: Path,
    options: ReadOptions,
    build: Callable,
    starts_record: Callable[[Lines, int, str], bool] = lambda *_: True,
) -> Iterator[Record]:
    """Group the lines that have text. `starts_record` gets the lines so far, and the next."""
    lines: list[tuple[int, str]] = []
    size = 0
    for number, line in read_lines(path, options.encoding, checked=False):
        if not line.strip():
            continue
        if lines and starts_record(lines, number, line):
            yield Record.of_lines(build, path, lines)
            lines, size = [], 0
        lines.append((number, line))
        size += len(line)
        if len(lines) > MAX_RECORD_LINES or size > MAX_LINE:
            cause = f"this record is over {MAX_RECORD_LINES:,} lines or {MAX_LINE:,} characters"
            raise FormatError(path, lines[0][0], cause)
    if lines:
        yield Record.of_lines(build, path, lines)


def build_docs(record: Record, options: ReadOptions) -> list[Doc]:
    try:
        for number, line in record.lines:
            check_text(line, record.path, number, options.encoding)
        return list(record.build(record, options))
    except FormatError as error:
        problem = error
    except StructError as error:
        problem = FormatError(record.path, record.line, str(error))
    if not options.skip_invalid:
        raise problem
    rest = ", with the rest of the file" if record.build is _raise else ""
    warn(f"{problem}. Skipped{rest}.")
    options.notes[SKIPPED] += 1
    return []


def tokenize(nlp: Language, text: str) -> Doc:
    if len(text) > nlp.max_length:
        raise StructError(
            f"the text has {len(text):,} characters, and the limit is {nlp.max_length:,}"
        )
    if _SYMBOL_RUN.search(text):
        raise StructError(f"the text has over {MAX_SYMBOL_RUN:,} punctuation marks in a row")
    return nlp.make_doc(text)
