"""Which sentences mention an entity, and which bear on a pair."""

import numpy as np
from spacy.tokens import Doc, Span

from ..relation import Entity
from ..runtime.sentences import sentence_bounds


class SentenceIndex:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.bounds = sentence_bounds(doc)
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
        return [self.doc[slice(*self.bounds[number])] for number in chosen]
