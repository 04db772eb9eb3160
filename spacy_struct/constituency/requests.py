"""What the pipe hands to a module. Sentences lie end to end, and arrays have a row per word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .cky import cky
from .grids import Bounds, flag_crossing
from .priors import marks_of

SHAPES = 4
ScoredSpan = tuple[int, int, float]
_FORBIDDEN = 1e6


class Sentences(NamedTuple):
    lengths: np.ndarray
    forms: np.ndarray
    """A number for each distinct word."""
    marks: np.ndarray
    shapes: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]]) -> "Sentences":
        index: dict[str, int] = {}
        rows = [index.setdefault(word, len(index)) for words in sentences for word in words]
        lengths = np.array([len(words) for words in sentences], dtype=np.int64)
        shapes = np.array(list(map(_shape, index)), dtype=np.int64)
        return cls(
            lengths, np.array(rows, dtype=np.int64), marks_of(list(index))[rows], shapes[rows]
        )


def _shape(word: str) -> int:
    if word[0].isupper():
        return 1 if word.isupper() else 2
    return 3 if any(map(str.isdigit, word)) else 0


class TextLesson(NamedTuple):
    sentences: Sentences
    negatives: np.ndarray
    """(samples, width) word vectors."""
    collisions: np.ndarray
    """(words, samples): where a sample is the true word itself."""


class TreeLesson(NamedTuple):
    sentences: Sentences
    spans: list[list[Bounds]]


class ChartRequest(NamedTuple):
    """Asks for phrase vectors: for each sentence, an array of (spans, 2 * width)."""

    sentences: Sentences
    spans: list[list[Bounds]]


class ParseRequest(NamedTuple):
    """Asks for trees: for each sentence, a list of `ScoredSpan`."""

    sentences: Sentences
    constraints: list[list[Bounds]]
    use_chart: bool
    penalty: float
    use_outside: bool

    def best_trees(
        self,
        group: np.ndarray,
        scores: np.ndarray,
        confidence: np.ndarray,
        splits: Sequence[np.ndarray] | None = None,
    ) -> dict[int, list[ScoredSpan]]:
        """The trees of some of the sentences, by their numbers, from those sentences' grids."""
        constraints = [self.constraints[i] for i in group]
        if any(constraints):
            scores = scores - _FORBIDDEN * flag_crossing(constraints, len(scores))
        trees = cky(splits, scores, self.sentences.lengths[group])
        return {
            number: [(i, j, confidence.item(j - i - 1, i, column)) for i, j in tree]
            for column, (number, tree) in enumerate(zip(group.tolist(), trees, strict=True))
        }
