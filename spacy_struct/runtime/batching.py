"""Index arithmetic for batches of sequences."""

from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

import numpy as np

T = TypeVar("T", bound=Sized)


def length_buckets(
    lengths: np.ndarray, *, slack: int = 150, max_cells: int = 6000
) -> Iterator[np.ndarray]:
    """Group sequences, longest first, so that little of each padded group is padding.

    A group closes when it reaches `max_cells`, or when its padding passes `slack` cells plus a
    tenth of its words: about the cost of one more call.
    """
    order = np.argsort(-lengths, kind="stable")
    ordered = lengths[order].tolist()
    first = words = 0
    for index, length in enumerate(ordered):
        cells = ordered[first] * (index - first + 1)
        if index > first and (cells > max_cells or cells - words - length > slack + words // 10):
            yield order[first:index]
            first, words = index, 0
        words += length
    if ordered:
        yield order[first:]


def consecutive_batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Batches, in order, that close once their items' lengths add up to `size`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += len(item)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def run_lengths(starts: np.ndarray) -> np.ndarray:
    """The length of each run, from a flag on each run's first item."""
    return np.diff(np.flatnonzero(starts), append=len(starts))


def split_by_lengths(array: np.ndarray, lengths: np.ndarray | list[int]) -> list[np.ndarray]:
    return np.split(array, np.cumsum(lengths)[:-1]) if len(lengths) else []


def best_cuts(scores: np.ndarray, max_length: int) -> list[int]:
    """Cut a sequence into pieces of at most `max_length`, in linear time.

    `scores[i]` says how good it is to start a piece at item i. Ties go to the longer piece.
    """
    cuts = [0]
    while len(scores) - cuts[-1] > max_length:
        window = scores[cuts[-1] + max(1, max_length // 3) : cuts[-1] + max_length + 1]
        cuts.append(cuts[-1] + max_length - int(window[::-1].argmax()))
    return cuts[1:]
