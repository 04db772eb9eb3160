"""A fast parser that learns from other models' trees, beside a frozen DIORA for phrase vectors."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from ..runtime.batching import length_buckets
from ..runtime.layers import BiLSTM, Dropout, Module, embedding
from .grids import flag_spans, span_bounds
from .module import Diora
from .requests import SHAPES, ChartRequest, ParseRequest, Sentences, TreeLesson

_BUCKET_WORDS = 1000


class SpanParser(Module):
    """Gives each span its chance of being in the tree, from a BiLSTM's view of its two ends."""

    def __init__(
        self, *, vectors_width: int, width: int, depth: int, span_width: int, word_dropout: float
    ) -> None:
        super().__init__()
        self.word_dropout = word_dropout
        self.project = nn.Linear(vectors_width, width)
        self.shapes = embedding(SHAPES, width)
        self.dropout = Dropout()
        self.lstm = BiLSTM(input_width=width, width=width, depth=depth)
        # A word's part in the boundary before it and after it, as a span's start and as its end.
        self.roles = nn.Linear(2 * width, 4 * span_width)
        self.output = nn.Linear(span_width, 1)

    def _logits(self, sentences: Sentences, vectors: Tensor) -> Iterator[tuple[np.ndarray, Tensor]]:
        """For each bucket of sentences, their numbers and their grid."""
        lengths = sentences.lengths
        words = self.project(vectors) + self.shapes(self.tensor(sentences.shapes))
        if self.training:
            words = words * (torch.rand_like(words[:, :1]) >= self.word_dropout)
        roles = pad(self.roles(self.lstm(self.dropout(words), lengths)), (0, 0, 0, 1))
        firsts = np.cumsum(lengths) - lengths
        for group in length_buckets(lengths, slack=50, max_cells=_BUCKET_WORDS):
            n = int(lengths[group].max())
            places = np.arange(-1, n + 1)[:, None]
            real = (places >= 0) & (places < lengths[group])
            padded = roles[self.tensor(np.where(real, firsts[group] + places, -1))]
            as_before, as_after = padded.chunk(2, dim=-1)
            starts, ends = (as_before[:-1] + as_after[1:]).chunk(2, dim=-1)  # (n + 1, sentences, _)
            ends = ends.index_select(0, self.tensor(span_bounds(n)[1].ravel()))
            hidden = ends.unflatten(0, (n, n)) + starts[:-1]
            yield group, self.output(hidden.relu_())[..., 0]

    def loss(self, lesson: TreeLesson, vectors: Tensor) -> Tensor:
        """The cross-entropy of every span of two words or more, per word."""
        total = vectors.new_zeros(())
        if not len(vectors):
            return total
        for group, logits in self._logits(lesson.sentences, vectors):
            sizes, starts = np.indices(logits.shape[:2])[..., None]
            counted = (sizes > 0) & (starts + sizes < lesson.sentences.lengths[group])
            truth = flag_spans([lesson.spans[i] for i in group], len(logits))
            total = total + binary_cross_entropy_with_logits(
                logits, self.tensor(truth), self.tensor(counted).float(), reduction="sum"
            )
        return total / len(vectors)

    def decode(self, request: ParseRequest, vectors: Tensor) -> dict:
        """The trees with the most expected right spans."""
        results: dict = {}
        for group, logits in self._logits(request.sentences, vectors):
            chances = logits.sigmoid().cpu().numpy()
            results |= request.best_trees(group, chances, chances)
        return results


class DistilledDiora(Module):
    def __init__(
        self,
        *,
        build_diora: Callable[..., Any],
        build_parser: Callable[..., SpanParser],
        vectors_width: int,
    ) -> None:
        super().__init__()
        self.diora: Diora = build_diora(vectors_width=vectors_width)
        self.parser = build_parser(vectors_width=vectors_width)

    def loss(self, lesson: TreeLesson, vectors: Tensor) -> Tensor:
        return self.parser.loss(lesson, vectors)

    def decode(self, request: ParseRequest | ChartRequest, vectors: Tensor) -> dict:
        if isinstance(request, ParseRequest) and not request.use_chart:
            return self.parser.decode(request, vectors)
        return self.diora.decode(request, vectors)
