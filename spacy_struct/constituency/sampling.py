"""Negative samples for the reconstruction loss."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

_MAX_WORDS = 20_000


def count_words(docs: Iterable[Doc]) -> dict[str, int]:
    counts = Counter(token.lower_ for doc in docs for token in doc if not token.is_space)
    return dict(counts.most_common(_MAX_WORDS))


def vectors_of(words: Iterable[str], vectors: Model, vocab: Vocab) -> np.ndarray:
    return to_numpy(vectors.predict([Doc(vocab, words=list(words))])[0])


class NegativeSampler:
    """Draws words in proportion to their frequency to some power."""

    def __init__(
        self, counts: dict[str, int], vectors: Model, vocab: Vocab, power: float = 0.75
    ) -> None:
        self._keys = Doc(vocab, words=list(counts)).to_array("LOWER")
        self._vectors = vectors_of(counts, vectors, vocab)
        self._cumulative = np.cumsum(np.array(list(counts.values())) ** power)

    def sample(self, size: int, keys: Sequence[int] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The samples' vectors, and (keys, samples) flags where a sample is that very word."""
        rows = np.searchsorted(self._cumulative, np.random.random(size) * self._cumulative[-1])
        return self._vectors[rows], np.asarray(keys)[:, None] == self._keys[rows]
