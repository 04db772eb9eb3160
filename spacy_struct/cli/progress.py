"""Telling the user, on standard error, how far a command is and what it wrote."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from ..errors import STANDARD_STREAM

T = TypeVar("T")


def with_progress(docs: Iterable[T], output: Path, counts: Counter[str]) -> Iterator[T]:
    """The bar shows on a terminal, unless the output is going there too."""
    from tqdm import tqdm

    in_the_way = output == STANDARD_STREAM and sys.stdout.isatty()
    for doc in tqdm(docs, unit=" docs", disable=in_the_way or None, leave=False):
        counts["docs"] += 1
        yield doc


def report_written(output: Path, counts: Mapping[str, int], notes: Counter[str]) -> None:
    if output != STANDARD_STREAM:
        parts = (f"{count:,} {name}" for name, count in counts.items() if count or name == "docs")
        print(f"Wrote {output}: {', '.join(parts)}", file=sys.stderr)
    for note, count in sorted((+notes).items()):
        print(f"  {count:,} {note}", file=sys.stderr)
