"""Choosing the threshold with the best F1."""

from collections.abc import Callable
from functools import partial

from spacy.training import Example

from ..relation import Relation, get_relations

THRESHOLDS = [step / 20 for step in range(1, 20)]


def _above(threshold: float, example: Example) -> list[Relation]:
    return [
        relation for relation in get_relations(example.predicted) if relation.score >= threshold
    ]


def tune_threshold(examples: list[Example], score: Callable[..., dict]) -> tuple[float, float]:
    """The threshold and its F1, given predictions made at the lowest of `THRESHOLDS`.

    Each threshold is judged together with its two neighbours, as one F1 alone is noisy.
    """
    scores = [score(examples, baseline=partial(_above, t))["rel_f"] for t in THRESHOLDS]
    padded = [scores[0], *scores, scores[-1]]
    best = max(
        range(len(scores)), key=lambda i: (sum(padded[i : i + 3]), -abs(THRESHOLDS[i] - 0.5))
    )
    return THRESHOLDS[best], scores[best]
