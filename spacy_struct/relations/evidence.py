"""Which sentences mention an entity, and which bear on a pair."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc, Span

from ..relation import Entity
from ..runtime.sentences import sentence_bounds

_MIN_SHARE = 0.5
_MOST = 3


class SentenceIndex:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.bounds = sentence_bounds(doc)
        self._starts = np.array([start for start, _ in self.bounds])
        self._offsets = np.array([doc[start].idx for start, _ in self.bounds])

    def sentences_of(self, entity: Entity) -> set[int]:
        starts = [mention.start_char for mention in entity.mentions]
        return set((np.searchsorted(self._offsets, starts, side="right") - 1).tolist())

    def share_a_sentence(self, head: Entity, tail: Entity) -> bool:
        return bool(self.sentences_of(head) & self.sentences_of(tail))

    def evidence(self, head: Entity, tail: Entity) -> list[Span]:
        """The sentences that mention both, or else the closest two that mention one each."""
        one, other = self.sentences_of(head), self.sentences_of(tail)
        chosen = (
            sorted(one & other)
            or min((abs(a - b), *sorted((a, b))) for a in one for b in other)[1:]
        )
        return self.spans(chosen)

    def sentences_at(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._starts, tokens, side="right") - 1

    def spans(self, numbers: Iterable[int]) -> list[Span]:
        return [self.doc[slice(*self.bounds[number])] for number in numbers]


def weighted_evidence(ends: np.ndarray, logits: np.ndarray) -> list[int]:
    """The sentences behind a relation, best first, from its mention pairs' sentences and logits.

    `ends` is (2, mention pairs). A sentence weighs what the pairs that touch it have of the
    relation's log-sum-exp. The best pair's sentences are kept, and any other that weighs enough.
    """
    weights: Counter[int] = Counter()
    shares = np.exp(logits - logits.max()).tolist()
    for one, other, share in zip(*ends.tolist(), shares, strict=True):
        for sentence in {one, other}:
            weights[sentence] += share
    best, least = ends[:, logits.argmax()].tolist(), _MIN_SHARE * max(weights.values())
    ranked = sorted(weights, key=lambda sentence: (-round(weights[sentence], 4), sentence))
    return [
        s for rank, s in enumerate(ranked) if s in best or (rank < _MOST and weights[s] >= least)
    ]
