"""spaCy's default parser as the peer, and timing systems in turn beside it."""

import multiprocessing
import resource
import time
from collections.abc import Callable
from itertools import islice
from typing import Any

import spacy
from spacy.language import Language

from spacy_struct import formats
from spacy_struct.formats.corpus import make_example

PEER = "spaCy's default parser"


def train_peer(lang: str, path: str, limit: int | None = None) -> Language:
    """One pass over complete trees, so that it makes realistic moves."""
    peer = spacy.blank(lang)
    peer.add_pipe("parser")
    docs = islice(formats.read([path], formats.ReadOptions(peer)), limit)
    examples = [make_example(peer, doc, ["words"]) for doc in docs]
    peer.initialize(lambda: examples)
    for batch in spacy.util.minibatch(examples, 4):
        peer.update(batch)
    return peer


def seconds(run: Callable, inputs: list, batch_size: int = 64) -> float:
    start = time.process_time()
    for _ in run(inputs, batch_size=batch_size):
        pass
    return time.process_time() - start


def race(
    systems: dict[str, tuple[Callable, Callable]], words: int, rounds: int, batch_size: int = 64
) -> None:
    """Each system is a `pipe` function and a maker of fresh inputs. The first is the peer."""
    times = [
        [seconds(run, inputs(), batch_size) for run, inputs in systems.values()]
        for _ in range(rounds)
    ]
    best = [min(column) for column in zip(*times, strict=True)]
    for name, taken in zip(systems, best, strict=True):
        print(f"{name:32}{words / taken:10,.0f} words/s{best[0] / taken:8.2f} x")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def in_new_process(function: Callable, *args: object) -> Any:
    with multiprocessing.get_context("forkserver").Pool(1) as fresh:
        return fresh.apply(function, args)
