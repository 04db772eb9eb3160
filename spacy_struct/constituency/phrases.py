"""Phrase vectors, read from charts that are computed on demand and kept outside the Doc."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span
from thinc.api import Model, to_numpy

from ..errors import StructError
from ..runtime.bridge import Batch, get_shim
from .module import ChartRequest
from .punctuation import body_length

_CACHED_CELLS = 100_000
_BATCH_CELLS = 100_000
Words = tuple[str, ...]


class PhraseCharts:
    def __init__(self, model: Model, max_length: int, skip_trailing_punctuation: bool) -> None:
        self.model = model
        self.max_length = max_length
        self.skip_trailing_punctuation = skip_trailing_punctuation
        self._cache: dict[tuple[str | None, Words], list[np.ndarray]] = {}

    @property
    def fingerprint(self) -> str | None:
        return get_shim(self.model).fingerprint

    def encode_phrases(self, phrases: Sequence[tuple[Span, Span]]) -> np.ndarray:
        """`[inside; outside]` for each (span, its sentence): (phrases, 2 * width)."""
        wanted: dict[Words, list[tuple[int, int, int]]] = {}
        for row, (span, sentence) in enumerate(phrases):
            words, start, size = self._locate(span, sentence)
            wanted.setdefault(words, []).append((row, start, size))
        vectors: list = [None] * len(phrases)
        pending = sorted(wanted, key=len)
        while pending:
            count = max(1, _BATCH_CELLS // len(pending[-1]) ** 2)
            batch, pending = pending[-count:], pending[:-count]
            for words, chart in self._charts(batch, phrases[0][0].doc).items():
                for row, start, size in wanted[words]:
                    vectors[row] = chart[size - 1][start].copy()
        return np.array(vectors)

    def mean_word_vectors(self, spans: Sequence[Span]) -> np.ndarray:
        """The baseline for phrase vectors: the mean of the model's input vectors."""
        docs = {id(span.doc): span.doc for span in spans}
        outputs = self.model.get_ref("vectors").predict(list(docs.values()))
        vectors = dict(zip(docs, map(to_numpy, outputs), strict=True))
        return np.array([vectors[id(s.doc)][s.start : s.end].mean(axis=0) for s in spans])

    def _locate(self, span: Span, sentence: Span) -> tuple[Words, int, int]:
        """The words of the chart that holds the span, and the span's start and size in it."""
        tokens = [token for token in sentence if not token.is_space]
        own = [i for i, token in enumerate(tokens) if span.start <= token.i < span.end]
        if not own:
            raise StructError("A span with no words has no phrase vector.")
        words = tuple(token.text for token in tokens)
        start, size = own[0], len(own)
        if self.skip_trailing_punctuation and start + size <= body_length(words):
            words = words[: body_length(words)]
        # In a long sentence, the chart covers a window around the span.
        window = max(self.max_length, size)
        first = max(0, min(start - (window - size) // 2, len(words) - window))
        return words[first : first + window], start - first, size

    def _charts(self, sentences: list[Words], like: Doc) -> dict[Words, list[np.ndarray]]:
        fingerprint, cache = self.fingerprint, self._cache
        charts = {w: cache[fingerprint, w] for w in sentences if (fingerprint, w) in cache}
        if missing := [words for words in sentences if words not in charts]:
            doc = Doc(like.vocab, words=[word for words in missing for word in words])
            request = ChartRequest(np.array([len(words) for words in missing]))
            found = self.model.predict(Batch([doc], np.arange(len(doc)), request))
            charts.update(zip(missing, found, strict=True))
            if sum(len(words) ** 2 for _, words in list(cache)) > _CACHED_CELLS:
                self._cache = cache = {}
            cache.update({(fingerprint, words): charts[words] for words in missing})
        return charts
