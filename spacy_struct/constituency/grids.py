"""Grids: a value for every span of some sentences, laid out as (size - 1, start, sentence).

A cell whose span would run past its sentence's end holds nothing meaningful.
"""

from collections.abc import Iterator, Sequence

import numpy as np

Bounds = tuple[int, int]


def span_bounds(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's start and end, which broadcast to (n, n). Ends stop at n."""
    starts = np.arange(n)[None, :]
    return starts, np.minimum(starts + np.arange(1, n + 1)[:, None], n)


def flag_spans(spans: Sequence[Sequence[Bounds]], n: int) -> np.ndarray:
    """1 on each sentence's given spans, and 0 elsewhere."""
    grid = np.zeros((n, n, len(spans)), dtype=np.float32)
    cells = [(end - start - 1, start, i) for i, own in enumerate(spans) for start, end in own]
    if cells:
        grid[tuple(zip(*cells, strict=True))] = 1
    return grid


def flag_crossing(spans: Sequence[Sequence[Bounds]], n: int) -> np.ndarray:
    """Flag the cells that overlap one of their sentence's spans, with neither inside the other."""
    starts, ends = span_bounds(n)
    grid = np.zeros((n, n, len(spans)), dtype=bool)
    for sentence, own in enumerate(spans):
        for first, last in own:
            grid[..., sentence] |= (starts < first) & (first < ends) & (ends < last)
            grid[..., sentence] |= (first < starts) & (starts < last) & (last < ends)
    return grid


def equal_lengths(lengths: np.ndarray, max_cells: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Group sentences of one length, up to `max_cells` grid cells or one sentence at a time.

    Yields the sentences' numbers, and the rows of their words as (length, sentences).
    """
    firsts = np.cumsum(lengths) - lengths
    for length in np.unique(lengths).tolist():
        same = np.flatnonzero(lengths == length)
        step = max(1, max_cells // length**2)
        for group in (same[i : i + step] for i in range(0, len(same), step)):
            yield group, firsts[group] + np.arange(length)[:, None]
