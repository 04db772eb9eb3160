"""Working on batches in several processes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import StructError
from .packing import pack_docs, unpack_docs

Job = Callable[[list[Doc]], list[Doc]]
_function: Callable


def map_in_processes(function: Callable, items: Iterable, processes: int) -> Iterator:
    """The results in order. Only a few items are held at a time, and `function` is sent once."""
    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(function,))
    pending: deque[Future] = deque()
    try:
        for item in items:
            pending.append(pool.submit(_run, item))
            if len(pending) > 2 * processes:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise StructError("A worker process died, perhaps for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(function: Callable) -> None:
    global _function
    _function = function
    torch.set_num_threads(1)


def _run(item: Any) -> Any:
    return _function(item)


def map_docs(job: Job, batches: Iterable[list[Doc]], vocab: Vocab, processes: int) -> Iterator[Doc]:
    """The Docs that `job` makes of each batch, in order."""
    if processes == 1:
        return (doc for batch in batches for doc in job(batch))
    results = map_in_processes(partial(_packed, job, vocab), map(pack_docs, batches), processes)
    return (doc for packed in results for doc in unpack_docs(packed, vocab))


def _packed(job: Job, vocab: Vocab, batch: bytes) -> bytes:
    return pack_docs(job(list(unpack_docs(batch, vocab))))
