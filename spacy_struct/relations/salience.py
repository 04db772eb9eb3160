"""How prominent a mention is in its document, as a few small numbers."""

from collections import Counter

import numpy as np

from ..relation import Entity

SALIENCE_FEATURES = 7
SALIENCE_VALUES = 6
_COUNT_EDGES = (2, 3, 4, 6, 9)


def salience(entities: list[Entity], sentences: np.ndarray, n_sentences: int) -> np.ndarray:
    """(mentions, features), given the sentence of each mention, entity by entity.

    A mention has its sentence's distance from either end of the document. Its entity has the same
    two for its outermost mentions, its count of mentions, how many of its type have more, and
    whether its name is the end of another's, as "toxicity" is of "renal toxicity".
    """
    counts = np.array([len(entity.mentions) for entity in entities], dtype=np.int64)
    if not len(counts):
        return np.zeros((0, SALIENCE_FEATURES), dtype=np.int64)
    firsts = np.cumsum(counts) - counts
    kinds = np.unique([entity.label.casefold() for entity in entities], return_inverse=True)[1]
    ranks = np.zeros_like(counts)
    for kind in range(kinds.max() + 1):
        rivals = np.sort(-counts[kinds == kind])
        ranks[kinds == kind] = np.searchsorted(rivals, -counts[kinds == kind])
    of_entities: list = [
        sentences[firsts],
        n_sentences - 1 - sentences[firsts + counts - 1],
        np.searchsorted(_COUNT_EDGES, counts, side="right"),
        ranks,
        _is_general(entities),
    ]
    columns = [sentences, n_sentences - 1 - sentences, *np.repeat(of_entities, counts, axis=1)]
    return np.minimum(np.stack(columns, axis=1), SALIENCE_VALUES - 1)


def _is_general(entities: list[Entity]) -> list[bool]:
    names = [{mention.text.casefold() for mention in entity.mentions} for entity in entities]
    endings = [{name[i:] for name in own for i in range(3, len(name) - 3)} for own in names]
    counts = Counter(ending for own in endings for ending in own)
    return [
        any(counts[name] > (name in own_endings) for name in own)
        for own, own_endings in zip(names, endings, strict=True)
    ]
