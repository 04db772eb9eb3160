"""From a batch's scores to relations with their evidence."""

import functools
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from spacy.tokens import Span

from ..relation import Relation
from .encoder import Documents
from .evidence import SentenceIndex, weighted_evidence
from .features import Passage
from .module import Scores


def read_relations(
    passages: Sequence[Passage],
    docs: Documents,
    scores: Scores,
    labels: Sequence[str],
    symmetric: Collection[str],
    threshold: float,
) -> Iterator[tuple[int, Relation]]:
    """Each relation, with the position of its passage."""
    layout, chances = docs.layout, scores.pairs
    if columns := [column for column, label in enumerate(labels) if label in symmetric]:
        chances[:, columns] = _both_ways(docs.pairs, chances[:, columns])
    entities = [entity for passage in passages for entity in passage.entities]
    index_of = functools.cache(lambda position: SentenceIndex(passages[position].doc))
    words = np.concatenate([passage.words for passage in passages])

    def evidence(index: SentenceIndex, row: int, column: int) -> list[Span]:
        if scores.mention_pairs is None or docs.mention_pairs is None:
            return index.evidence(*(entities[end] for end in docs.pairs[row]))
        own = slice(*np.searchsorted(docs.mention_pairs.pair, [row, row + 1]))
        mentions = np.stack([docs.mention_pairs.head[own], docs.mention_pairs.tail[own]])
        ends = index.sentences_at(words[layout.mention_start[mentions]])
        return index.spans(weighted_evidence(ends, scores.mention_pairs[own, column]))

    for row, column in np.argwhere(chances >= threshold).tolist():
        head, tail = docs.pairs[row]
        position = int(layout.entity_doc[head])
        sentences = evidence(index_of(position), row, column)
        score = chances[row, column]
        yield position, Relation(entities[head], entities[tail], labels[column], score, sentences)


def _both_ways(pairs: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Where both orders of a pair are allowed, their mean on the first, and -1 on the second."""
    rows = {(head, tail): row for row, (head, tail) in enumerate(pairs.tolist())}
    reverse = np.array([rows.get((tail, head), -1) for head, tail in rows])
    other = np.where(reverse[:, None] >= 0, chances[reverse], -1)
    first = (pairs[:, 0] < pairs[:, 1])[:, None]
    merged = np.where(first, (chances + other) / 2, -1)
    return np.where((chances >= 0) & (other >= 0), merged, chances)
