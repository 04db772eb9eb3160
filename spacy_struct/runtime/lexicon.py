"""From the text of words to table rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from spacy.strings import StringStore

from .script import fold_tibetan

UPOS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
CACHED_WORDS = 20_000
"""The size of a cache keyed by words. A larger one makes memory climb through a long run."""


def normal_form(text: str) -> str:
    """Fold case, Unicode forms and white space, and the variants of Tibetan spelling."""
    return fold_tibetan(unicodedata.normalize("NFKC", re.sub(r"\s+", "", text)).lower())


def frequent(items: Iterable[str], min_count: int = 1) -> list[str]:
    """The items seen often enough, commonest first."""
    counts = Counter(items)
    return sorted((i for i in counts if counts[i] >= min_count), key=lambda i: (-counts[i], i))


class Lexicon:
    """Describes a text as a fixed number of features, and numbers those from 1. 0 is unknown."""

    def __init__(
        self, features: Sequence[str], describe: Callable[[str], Sequence[str]], width: int
    ) -> None:
        self._rows = {feature: row for row, feature in enumerate(features, start=1)}
        self._describe = describe
        self._width = width
        self._cache: dict[str, list[int]] = {}

    def rows(self, text: str) -> list[int]:
        rows = self._cache.get(text)
        if rows is None:
            rows = [self._rows.get(feature, 0) for feature in self._describe(text)[: self._width]]
            rows += [0] * (self._width - len(rows))
            if len(self._cache) > CACHED_WORDS:
                self._cache = {}
            self._cache[text] = rows
        return rows

    def table(self, texts: Iterable[str]) -> np.ndarray:
        """(texts, width) rows."""
        return np.array(list(map(self.rows, texts)), dtype=np.int64).reshape(-1, self._width)

    def encode(self, keys: np.ndarray, strings: StringStore) -> tuple[np.ndarray, np.ndarray]:
        """The table of the distinct keys' texts, and each key's index in it."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        return self.table(strings[key] for key in distinct.tolist()), inverse
