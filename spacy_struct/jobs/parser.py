"""One process's share of the work: from batches of records to annotated Docs.

Every way of running cuts the same batches and gives torch one thread, so that all give the same
output down to the last digit of a score.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import torch
from spacy.tokens import Doc

from .. import arcs, formats, storage
from ..formats.records import Record, build_docs
from ..pretrained import load
from ..relation import MENTIONS_KEY

_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True)
class Job:
    pipeline: str
    source_format: str | None = None
    encoding: str | None = None
    partial: bool = False
    skip_invalid: bool = False
    batch_size: int = 200
    gpu_id: int = -1


class Batch(NamedTuple):
    first: int
    """The number of its first document. Documents without an id get their numbers."""
    records: list[Record]


def batches_of(records: Iterable[Record], size: int, first: int = 1) -> Iterator[Batch]:
    batch: list[Record] = []
    docs = characters = 0
    for record in records:
        batch.append(record)
        docs, characters = docs + record.docs, characters + record.size
        if docs >= size or characters >= _BATCH_CHARACTERS:
            yield Batch(first, batch)
            batch, first, docs, characters = [], first + docs, 0, 0
    if batch:
        yield Batch(first, batch)


class Parser:
    def __init__(self, job: Job) -> None:
        torch.set_num_threads(1)
        if job.gpu_id >= 0:
            import spacy

            spacy.require_gpu(job.gpu_id)
        self.job = job
        self.nlp = nlp = load(job.pipeline)
        self.options = formats.ReadOptions(
            nlp, job.encoding, job.partial, skip_invalid=job.skip_invalid
        )
        assigns = {name: nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names}
        made = {name for own in assigns.values() for name in own}
        self._parses = "token.dep" in made
        self._relating = [name for name, own in assigns.items() if "doc._.relations" in own]
        self._recognisers = [name for name, own in assigns.items() if "doc.ents" in own]

    def records(self, path: Path) -> Iterator[Record]:
        return formats.split_file(path, self.options, self.job.source_format)

    def batches(self, files: Iterable[Path]) -> Iterator[Batch]:
        records = (record for path in files for record in self.records(path))
        return batches_of(records, self.job.batch_size)

    def take_notes(self) -> Counter[str]:
        """What the readers have counted since the last call."""
        notes = +self.options.notes
        self.options.notes.clear()
        return notes

    def annotate(self, batches: Iterable[Batch]) -> Iterator[Doc]:
        """A Doc can be used only until the next is asked for: each batch's strings are freed."""
        for batch in batches:
            with self.nlp.memory_zone():
                for given, docs in groupby(self._inputs(batch), self._has_mentions):
                    yield from self.nlp.pipe(
                        list(docs),
                        batch_size=self.job.batch_size,
                        disable=self._recognisers if given else [],
                    )

    def _has_mentions(self, doc: Doc) -> bool:
        return bool(self._relating) and bool(doc.spans.get(MENTIONS_KEY) or doc.ents)

    def _inputs(self, batch: Batch) -> Iterator[Doc]:
        first = batch.first
        for record in batch.records:
            for number, doc in enumerate(build_docs(record, self.options), start=first):
                if storage.get_doc_id(doc) is None:
                    storage.set_doc_id(doc, str(number))
                if self._parses:
                    storage.clear(doc, arcs.KIND)
                if self._relating:
                    self._offer_mentions(doc)
                yield doc
            first += record.docs

    def _offer_mentions(self, doc: Doc) -> None:
        """The file's mentions go where the pipeline looks. If it has none, the pipeline's count."""
        if doc.spans.get(MENTIONS_KEY):
            for name in self._relating:
                key = self.nlp.get_pipe_config(name).get("spans_key", MENTIONS_KEY)
                if key not in doc.spans:
                    doc.spans[key] = list(doc.spans[MENTIONS_KEY])
        elif not doc.ents and self._recognisers:
            doc.spans.pop(MENTIONS_KEY, None)
            doc.set_ents([], default="missing")


@functools.lru_cache(maxsize=1)
def parser_for(job: Job) -> Parser:
    """A worker loads the pipeline once."""
    return Parser(job)
