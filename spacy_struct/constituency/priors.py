"""What a span's score gains or loses before any model has seen it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from .grids import span_bounds
from .punctuation import is_separator

Branching = Literal["right", "left", "none"]
WORD, JOINER, SEPARATOR, OPENING, CLOSING = range(5)
_MARKS = {
    **dict.fromkeys("-‐/", JOINER),
    **dict.fromkeys("([{（「『", OPENING),
    **dict.fromkeys(")]}）」』", CLOSING),
}
_LOOSE_END_COST = 0.4
_BROKEN_UNIT_COST = 0.9


def marks_of(words: Sequence[str]) -> np.ndarray:
    """Each word's kind. Brackets are separators too, so all separators are >= SEPARATOR."""
    return np.array([_MARKS.get(w, SEPARATOR * is_separator(w)) for w in words], dtype=np.int64)


class Priors(NamedTuple):
    punctuation: float = 0.0
    branching: Branching = "none"
    branching_bonus: float = 0.3

    def __call__(self, marks: np.ndarray) -> np.ndarray:
        """The grid for sentences of one length, from their marks: (n, sentences)."""
        n = len(marks)
        grid = np.zeros((n, *marks.shape), dtype=np.float32)
        separators = marks >= SEPARATOR
        if self.punctuation:
            grid -= _LOOSE_END_COST * np.sum(loose_ends(separators), axis=0)
            grid -= _BROKEN_UNIT_COST * _breaks_brackets(marks)
            grid -= _BROKEN_UNIT_COST * _breaks_compound(marks)
            grid *= self.punctuation
        starts, ends = span_bounds(n)
        before, after = _neighbours(separators, edge=True)
        if self.branching != "none":
            grid += self.branching_bonus * (
                after[ends] if self.branching == "right" else before[starts]
            )
        return grid


def _neighbours(flags: np.ndarray, edge: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each of the n + 1 boundaries, the flag of the word before it and of the word after."""
    padded = np.pad(flags, ((1, 1), (0, 0)), constant_values=edge)
    return padded[:-1], padded[1:]


def _totals(values: np.ndarray) -> np.ndarray:
    """For each boundary, the sum over the words before it."""
    return np.pad(values.cumsum(axis=0), ((1, 0), (0, 0)))


def loose_ends(separators: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the spans that hold a separator, those that start, and those that end, amid a stretch."""
    starts, ends = span_bounds(len(separators))
    amid = ~np.logical_or(*_neighbours(separators, edge=True))
    seen = _totals(separators)
    holds_one = seen[ends] > seen[starts]
    return holds_one & amid[starts], holds_one & amid[ends]


def _breaks_brackets(marks: np.ndarray) -> np.ndarray:
    """The sentence's end closes every bracket, as its last marks may be out of the chart."""
    starts, ends = span_bounds(len(marks))
    depth = _totals((marks == OPENING).astype(np.int64) - (marks == CLOSING))
    depth -= np.minimum.accumulate(depth)  # a bracket that closes nothing, as in "1)", is ignored
    leaves = np.minimum.accumulate(depth[ends]) < depth[starts]
    return leaves | ((depth[ends] > depth[starts]) & (ends < len(marks))[..., None])


def _breaks_compound(marks: np.ndarray) -> np.ndarray:
    """The spans that take part of a word such as "well - known", and something outside it."""
    starts, ends = span_bounds(len(marks))
    glued = np.logical_or(*_neighbours(marks == JOINER, edge=False))
    glued[[0, -1]] = False
    gaps = np.cumsum(~glued, axis=0)
    return (glued[starts] | glued[ends]) & (gaps[ends - 1] > gaps[starts])
