"""The best binary tree of each sentence, for a batch of sentences of one length."""

from collections.abc import Sequence

import numpy as np


def cky(splits: Sequence[np.ndarray], span_scores: np.ndarray) -> list[list[tuple[int, int]]]:
    """Each sentence's spans of two words or more, as (start, end) in pre-order.

    A tree's score is the sum over its nodes of the split's and the span's scores.
    `splits[size - 2]` is (left child's size - 1, start, sentence), and `span_scores` is
    (size - 1, start, sentence). Ties go to the tree that branches right.
    """
    n, _, sentences = span_scores.shape
    by_start = np.zeros((n, n + 1, sentences))
    by_end = np.zeros((n, n + 1, sentences))  # sizes fall, so that siblings line up
    left_sizes = np.zeros((sentences, n + 1, n), dtype=np.int64)
    for size in range(2, n + 1):
        count = n - size + 1
        totals = splits[size - 2] + by_start[: size - 1, :count] + by_end[count:, size:]
        left_sizes[:, size, :count] = totals.argmax(axis=0).T + 1
        best = totals.max(axis=0) + span_scores[size - 1, :count]
        by_start[size - 1, :count] = by_end[n - size, size:] = best
    return [_read_tree(choices, n) for choices in left_sizes]


def _read_tree(left_sizes: np.ndarray, n: int) -> list[tuple[int, int]]:
    spans, pending = [], [(0, n)]
    while pending:
        start, end = pending.pop()
        if end - start > 1:
            spans.append((start, end))
            middle = start + int(left_sizes[end - start, start])
            pending += [(middle, end), (start, middle)]
    return spans
