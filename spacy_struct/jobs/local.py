"""Parsing on this machine, in order."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from spacy.tokens import Doc

from ..runtime.packing import pack_docs, unpack_docs
from ..runtime.workers import map_in_processes
from .parser import Batch, Job, parser_for


def parse_files(job: Job, files: list[Path], processes: int, notes: Counter[str]) -> Iterator[Doc]:
    """Each Doc can be used only until the next is asked for."""
    parser = parser_for(job)
    if processes == 1:
        yield from parser.annotate(parser.batches(files))
        notes.update(parser.take_notes())
        return
    for packed, own in map_in_processes(partial(_parse, job), parser.batches(files), processes):
        notes.update(own)
        with parser.nlp.memory_zone():
            yield from unpack_docs(packed, parser.nlp.vocab)


def _parse(job: Job, batch: Batch) -> tuple[bytes, Counter[str]]:
    parser = parser_for(job)
    return pack_docs(parser.annotate([batch])), parser.take_notes()
