"""Negative samples for the reconstruction loss."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

_MAX_WORDS = 20_000
_SMOOTHING = 0.75


def count_words(docs: Iterable[Doc]) -> dict[str, int]:
    counts = Counter(token.lower_ for doc in docs for token in doc if not token.is_space)
    return dict(counts.most_common(_MAX_WORDS))


class NegativeSampler:
    """Draws words in proportion to their frequency to the power 0.75."""

    def __init__(self, counts: dict[str, int], vectors: Model, vocab: Vocab) -> None:
        words = Doc(vocab, words=list(counts))
        self._keys = words.to_array("LOWER")
        self._vectors = to_numpy(vectors.predict([words])[0])
        self._cumulative = np.cumsum(np.array(list(counts.values())) ** _SMOOTHING)

    def sample(self, size: int, keys: Sequence[int] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The samples' vectors, and (keys, samples) flags where a sample is that very word."""
        rows = np.searchsorted(self._cumulative, np.random.random(size) * self._cumulative[-1])
        return self._vectors[rows], np.asarray(keys)[:, None] == self._keys[rows]
