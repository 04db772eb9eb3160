"""DIORA as a torch module: leaves, the reconstruction loss, parsing and phrase vectors."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ..runtime.hardware import Precision, autocast
from ..runtime.layers import Dropout, Module
from .chart import Chart, Inside
from .cky import cky
from .compose import Composition
from .punctuation import crossing_spans

Loss = Literal["softmax", "hinge"]
MARGIN = 1.0
_MAX_CELLS = 20_000


class TrainingSentences(NamedTuple):
    lengths: np.ndarray
    negatives: np.ndarray
    """(samples, width) word vectors."""
    collisions: np.ndarray
    """(words, samples): where a sample is the true word itself."""


class ParseRequest(NamedTuple):
    lengths: np.ndarray
    separators: np.ndarray
    penalty: float
    use_outside: bool


class ChartRequest(NamedTuple):
    lengths: np.ndarray


class Diora(Module):
    def __init__(
        self,
        *,
        width: int,
        composition: Composition,
        share: bool,
        loss: Loss,
        precision: Precision,
        vectors_width: int,
    ) -> None:
        super().__init__()
        self.loss_kind, self.precision = loss, precision
        self.dropout = Dropout()
        self.leaf = nn.Linear(vectors_width, width)
        self.target = nn.Linear(vectors_width, width, bias=False)
        self.chart = Chart(width=width, composition=composition, share=share)

    def _charts(
        self, vectors: Tensor, lengths: np.ndarray
    ) -> Iterator[tuple[np.ndarray, np.ndarray, Inside]]:
        """For each group of sentences of one length: their numbers, their words' rows as
        (length, sentences), and their inside chart."""
        leaves = normalize(self.leaf(self.dropout(vectors)).tanh(), dim=-1)
        firsts = np.cumsum(lengths) - lengths
        for length in np.unique(lengths).tolist():
            same = np.flatnonzero(lengths == length)
            step = max(1, _MAX_CELLS // length**2)
            for group in (same[i : i + step] for i in range(0, len(same), step)):
                rows = firsts[group] + np.arange(length)[:, None]
                with autocast(self.precision, self.device):
                    inside = self.chart.inside(leaves[self.tensor(rows)])
                yield group, rows, inside

    def _outside(self, inside: Inside) -> list:
        with autocast(self.precision, self.device):
            return self.chart.outside(inside)

    def loss(self, batch: TrainingSentences, vectors: Tensor) -> Tensor:
        """The mean loss of telling each word from the samples, given only what is around it."""
        if not len(vectors):
            return vectors.new_zeros(())
        contexts, order = [], []
        for _, rows, inside in self._charts(vectors, batch.lengths):
            contexts.append(self._outside(inside)[0].vectors.flatten(0, 1))
            order.append(rows.ravel())
        words = self.tensor(np.concatenate(order))
        outside = torch.cat(contexts)
        true = (outside * self.target(vectors[words])).sum(dim=1, keepdim=True)
        sampled = outside @ self.target(self.tensor(batch.negatives)).T
        sampled = sampled.masked_fill(self.tensor(batch.collisions)[words], -1e9)
        if self.loss_kind == "hinge":
            return (MARGIN - true + sampled).relu().mean()
        return (torch.cat([true, sampled], dim=1).logsumexp(dim=1) - true[:, 0]).mean()

    def decode(self, request: ParseRequest | ChartRequest, vectors: Tensor) -> list:
        """For each sentence, its spans, or its phrase vectors as (size - 1, start, 2 * width)."""
        results: list = [None] * len(request.lengths)
        for group, rows, inside in self._charts(vectors, request.lengths):
            if isinstance(request, ParseRequest):
                found = self._parse(inside, request, request.separators[rows])
            else:
                found = self._phrase_vectors(inside)
            for sentence, result in zip(group, found, strict=True):
                results[sentence] = result
        return results

    def _parse(self, inside: Inside, request: ParseRequest, separators: np.ndarray) -> list:
        splits = [(scores - scores.amax(dim=0)).cpu().numpy() for scores in inside.splits]
        span_scores = -request.penalty * crossing_spans(separators)
        if request.use_outside:
            for size, (own, around) in enumerate(
                zip(inside.levels, self._outside(inside), strict=True)
            ):
                total = own.scores + around.scores - inside.levels[-1].scores
                span_scores[size, : len(total)] += total.cpu().numpy()
        return cky(splits, span_scores)

    def _phrase_vectors(self, inside: Inside) -> list[list[np.ndarray]]:
        levels = [
            torch.cat([own.vectors, around.vectors], dim=-1).cpu().numpy()
            for own, around in zip(inside.levels, self._outside(inside), strict=True)
        ]
        return [[level[:, i] for level in levels] for i in range(levels[0].shape[1])]
