"""The best binary tree of each sentence of a batch, and how likely each span is."""

from collections.abc import Sequence

import numpy as np


def cky(
    splits: Sequence[np.ndarray] | None, span_scores: np.ndarray, lengths: np.ndarray | None = None
) -> list[list[tuple[int, int]]]:
    """Each sentence's spans of two words or more, as (start, end) in pre-order.

    A tree's score is the sum over its nodes of the split's and the span's scores.
    `splits[size - 2]` is (left child's size - 1, start, sentence), and `span_scores` is a grid,
    which `lengths` may fall short of. Ties go to the tree that branches right.
    """
    n, _, sentences = span_scores.shape
    by_start = np.zeros((n, n + 1, sentences))
    by_end = np.zeros((n, n + 1, sentences))  # sizes fall, so that siblings line up
    left_sizes = np.zeros((sentences, n + 1, n), dtype=np.int64)
    for size in range(2, n + 1):
        count = n - size + 1
        totals = by_start[: size - 1, :count] + by_end[count:, size:]
        if splits is not None:
            totals += splits[size - 2]
        left_sizes[:, size, :count] = totals.argmax(axis=0).T + 1
        best = totals.max(axis=0) + span_scores[size - 1, :count]
        by_start[size - 1, :count] = by_end[n - size, size:] = best
    return list(
        map(_read_tree, left_sizes, [n] * sentences if lengths is None else lengths.tolist())
    )


def _read_tree(left_sizes: np.ndarray, n: int) -> list[tuple[int, int]]:
    spans, pending = [], [(0, n)]
    while pending:
        start, end = pending.pop()
        if end - start > 1:
            spans.append((start, end))
            middle = start + left_sizes.item(end - start, start)
            pending += [(middle, end), (start, middle)]
    return spans


def span_chances(splits: Sequence[np.ndarray], sentences: int) -> np.ndarray:
    """The grid of each span's chance of being reached from the root, given each split's chance."""
    n = len(splits) + 1
    by_start, by_end = np.zeros((2, n, n + 1, sentences), dtype=np.float32)
    by_start[-1, 0] = 1
    for size in range(n, 0, -1):
        count = n - size + 1
        by_start[size - 1, :count] += by_end[n - size, size:]
        if size > 1:
            passed_on = splits[size - 2] * by_start[size - 1, :count]
            by_start[: size - 1, :count] += passed_on
            by_end[count:, size:] += passed_on
    return by_start[:, :n]
