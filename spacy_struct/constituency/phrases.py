"""Phrase vectors, read from charts that are computed on demand and kept outside the Doc."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ..errors import StructError
from ..phrase_vectors import LOADED
from ..runtime.bridge import Batch, get_shim
from .grids import Bounds
from .punctuation import body_length
from .requests import ChartRequest, Sentences

_CACHED_CELLS = 50_000
_USUAL_SETTINGS = (100, True)
Words = tuple[str, ...]


class PhraseCharts:
    def __init__(
        self, get_model: Callable[[], Model], max_length: int, skip_trailing_punctuation: bool
    ) -> None:
        self._get_model = get_model
        self.max_length = max_length
        self.skip_trailing_punctuation = skip_trailing_punctuation
        self._cache: dict[tuple[str | None, Words], dict[Bounds, np.ndarray]] = {}
        LOADED.add(self)

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        LOADED.add(self)

    @property
    def model(self) -> Model:
        return self._get_model()

    @property
    def fingerprint(self) -> str | None:
        """Of the weights, and then of any unusual settings that change the vectors."""
        weights = get_shim(self.model).fingerprint
        settings = self.max_length, self.skip_trailing_punctuation
        if weights is None or settings == _USUAL_SETTINGS:
            return weights
        return f"{weights}/{self.max_length}/{self.skip_trailing_punctuation:d}"

    def encode_phrases(self, phrases: Sequence[tuple[Span, Span]]) -> np.ndarray:
        """`[inside; outside]` for each (span, its sentence): (phrases, 2 * width)."""
        if self.model.name == "grammar":
            raise StructError("A grammar has no phrase vectors. Parse with a DIORA model.")
        wanted: dict[Words, list[tuple[int, Bounds]]] = {}
        for row, words, bounds in self._locate(phrases):
            wanted.setdefault(words, []).append((row, bounds))
        vocab = phrases[0][0].doc.vocab
        if len(phrases) == 1:  # its neighbours are likely to be asked for next
            charts = [self._whole_chart(words, vocab) for words in wanted]
            found = [[c[b] for _, b in own] for c, own in zip(charts, wanted.values(), strict=True)]
        else:
            found = self._read({w: [bounds for _, bounds in wanted[w]] for w in wanted}, vocab)
        rows = [row for own in wanted.values() for row, _ in own]
        parts = np.concatenate(found)
        vectors = np.zeros((len(phrases), parts.shape[1]), dtype=np.float32)
        if len(rows) == len(phrases):
            vectors[rows] = parts
            return vectors
        np.add.at(vectors, rows, parts)
        halves = vectors.reshape(len(phrases), 2, -1)
        return (halves / np.linalg.norm(halves, axis=2, keepdims=True)).reshape(vectors.shape)

    def mean_word_vectors(self, spans: Sequence[Span]) -> np.ndarray:
        """The baseline for phrase vectors: the mean of the model's input vectors."""
        docs = {id(span.doc): span.doc for span in spans}
        outputs = self.model.get_ref("vectors").predict(list(docs.values()))
        vectors = dict(zip(docs, map(to_numpy, outputs), strict=True))
        return np.array([vectors[id(s.doc)][s.start : s.end].mean(axis=0) for s in spans])

    def _locate(self, phrases: Sequence[tuple[Span, Span]]) -> Iterator[tuple[int, Words, Bounds]]:
        """Each phrase's number, the words of a chart that holds it, and its place there."""
        seen: dict[tuple[int, int], tuple[list[int], Words, Words]] = {}
        for row, (span, sentence) in enumerate(phrases):
            key = id(sentence.doc), sentence.start
            if key not in seen:
                tokens = [token for token in sentence if not token.is_space]
                words = tuple(token.text for token in tokens)
                body = words[: body_length(words)] if self.skip_trailing_punctuation else words
                seen[key] = [token.i for token in tokens], words, body
            places, words, body = seen[key]
            start, end = bisect_left(places, span.start), bisect_left(places, span.end)
            if start == end:
                raise StructError("A span with no words has no phrase vector.")
            for window, bounds in self._windows(body if end <= len(body) else words, start, end):
                yield row, window, bounds

    def _windows(self, words: Words, start: int, end: int) -> Iterator[tuple[Words, Bounds]]:
        """A long sentence is charted in windows that overlap by half. A span that fits in none is
        cut into parts."""
        size, step = self.max_length, max(1, self.max_length // 2)
        while start < end:
            first = 0 if end <= size else start // step * step
            last = min(end, first + size)
            yield words[first : first + size], (start - first, last - first)
            start = last

    def _read(self, spans: dict[Words, list[Bounds]], vocab: Vocab) -> list:
        doc = Doc(vocab, words=[word for words in spans for word in words])
        request = ChartRequest(Sentences.of(list(spans)), list(spans.values()))
        found = self.model.predict(Batch([doc], np.arange(len(doc)), request))
        return [found[number] for number in range(len(spans))]

    def _whole_chart(self, words: Words, vocab: Vocab) -> dict[Bounds, np.ndarray]:
        key, cache = (self.fingerprint, words), self._cache
        if key not in cache:
            if sum(map(len, list(cache.values()))) > _CACHED_CELLS:
                self._cache = cache = {}
            spans = list(combinations(range(len(words) + 1), 2))
            cache[key] = dict(zip(spans, self._read({words: spans}, vocab)[0], strict=True))
        return cache[key]
