"""Working on batches of Docs in several processes."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor

import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .packing import pack_docs, unpack_docs

Job = Callable[[list[Doc]], list[Doc]]
_assignment: tuple[Job, Vocab]


def map_docs(job: Job, batches: Iterable[list[Doc]], vocab: Vocab, processes: int) -> Iterator[Doc]:
    """The Docs that `job` makes of each batch, in order. Only a few batches are held at a time."""
    if processes == 1:
        for batch in batches:
            yield from job(batch)
        return
    with ProcessPoolExecutor(
        processes, multiprocessing.get_context(), _start, (job, vocab)
    ) as pool:
        pending: deque[Future] = deque()
        for batch in batches:
            pending.append(pool.submit(_run, pack_docs(batch)))
            if len(pending) > processes:
                yield from unpack_docs(pending.popleft().result(), vocab)
        for future in pending:
            yield from unpack_docs(future.result(), vocab)


def _start(job: Job, vocab: Vocab) -> None:
    global _assignment
    _assignment = job, vocab
    torch.set_num_threads(1)


def _run(batch: bytes) -> bytes:
    job, vocab = _assignment
    return pack_docs(job(list(unpack_docs(batch, vocab))))
