"""Cutting a corpus into shards that workers read and write themselves, and resuming such a run."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .. import formats
from ..errors import StructError
from ..formats.finding import files_behind
from ..formats.output import UNFINISHED, atomic_path, remove
from ..formats.records import Record
from ..pretrained import BLANK, folder_of
from .parser import Job, Parser, batches_of, parser_for

_MANIFEST = ".run"


class Stretch(NamedTuple):
    """Some consecutive records of a file."""

    path: Path
    start: int
    stop: int


class Shard(NamedTuple):
    first: int
    """The number of its first document."""
    stretches: list[Stretch]
    output: Path
    target_format: str


def plan_shards(
    parser: Parser, files: list[Path], size: int, folder: Path, target_format: str
) -> Iterator[Shard]:
    """A shard ends with the batch that gives it `size` documents. Records are counted, not read."""
    stretches: list[Stretch] = []

    def records() -> Iterator[Record]:
        for path in files:
            for position, record in enumerate(parser.records(path)):
                start = stretches.pop().start if stretches and position else position
                stretches.append(Stretch(path, start, position + 1))
                yield record

    suffix = "" if target_format == "brat" else formats.FORMATS[target_format].suffixes[0]

    def shard() -> Shard:
        return Shard(first, stretches[:], folder / f"part-{number:06}{suffix}", target_format)

    number, first, docs = 0, 1, 0
    for batch in batches_of(records(), parser.job.batch_size):
        docs += sum(record.docs for record in batch.records)
        if docs >= size:
            yield shard()
            stretches.clear()
            number, first, docs = number + 1, first + docs, 0
    if stretches:
        yield shard()


class _Cursor:
    """Shards come mostly in order, so a worker goes on from where it left a file."""

    def __init__(self) -> None:
        self._file: tuple[Parser, Path] | None = None
        self._records: Iterator[Record] = iter(())
        self._position = 0

    def read(self, parser: Parser, stretch: Stretch) -> Iterator[Record]:
        if self._file != (parser, stretch.path) or self._position > stretch.start:
            self._records, self._position = parser.records(stretch.path), 0
        self._file = None  # if the shard fails midway, the position is unknown
        skipped, wanted = stretch.start - self._position, stretch.stop - self._position
        yield from islice(self._records, skipped, wanted)
        self._file, self._position = (parser, stretch.path), stretch.stop


_cursor = _Cursor()


def write_shard(job: Job, shard: Shard) -> Counter[str]:
    """Its file appears only when it is complete, so doing a shard twice does no harm."""
    for path in (shard.output.parent / _MANIFEST, *(stretch.path for stretch in shard.stretches)):
        if not path.is_file():
            raise StructError(f"A worker can't see {path}. Input and output need a shared disk.")
    parser = parser_for(job)
    parser.take_notes()
    records = (record for stretch in shard.stretches for record in _cursor.read(parser, stretch))

    def counted() -> Iterator:
        for doc in parser.annotate(batches_of(records, job.batch_size, shard.first)):
            parser.options.notes["docs"] += 1
            yield doc

    formats.write(counted(), shard.output, shard.target_format)
    return parser.take_notes()


def claim_folder(folder: Path, job: Job, files: list[Path], settings: object) -> None:
    """Refuse a folder that holds the shards of other input, another model or other settings."""
    model = [] if job.pipeline.startswith(BLANK) else sorted(folder_of(job.pipeline).rglob("*"))
    model = [path for path in model if path.is_file() and path.suffix != ".pyc"]
    inputs = [own for path in files for own in files_behind(path)]
    run = [asdict(job), settings, _states(inputs), _states(model)]
    digest = hashlib.sha256(json.dumps(run).encode()).hexdigest()
    manifest = folder / _MANIFEST
    if any(folder.glob("part-*")) and not (manifest.is_file() and manifest.read_text() == digest):
        raise StructError(
            f"{folder} holds the shards of a run with other input files, another pipeline or other "
            "options. Delete it, or choose another output."
        )
    with atomic_path(manifest) as temporary:
        temporary.write_text(digest)


def _states(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def remove_unfinished(folder: Path) -> None:
    """A killed worker leaves its temporary file behind."""
    for path in folder.glob(f"{UNFINISHED}*"):
        remove(path)
