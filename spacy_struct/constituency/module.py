"""DIORA as a torch module: leaves, the reconstruction loss, parsing and phrase vectors."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ..runtime.hardware import Precision, autocast
from ..runtime.layers import Dropout, Module
from .chart import Cells, Chart, Inside
from .cky import span_chances
from .compose import Composition
from .grids import equal_lengths
from .priors import SEPARATOR, Priors, loose_ends
from .requests import ChartRequest, ParseRequest, Sentences, TextLesson

Loss = Literal["softmax", "hinge"]
MARGIN = 1.0
_CHART_VALUES = 1_500_000
"""Grid cells times width: how much is charted at once."""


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
        priors: Priors | None = None,
    ) -> None:
        super().__init__()
        self.loss_kind, self.precision, self.priors = loss, precision, priors
        self.dropout = Dropout()
        self.leaf = nn.Linear(vectors_width, width)
        self.target = nn.Linear(vectors_width, width, bias=False)
        self.chart = Chart(width=width, composition=composition, share=share)

    def _charts(
        self, vectors: Tensor, sentences: Sentences
    ) -> Iterator[tuple[np.ndarray, np.ndarray, Inside]]:
        """For each group of sentences of one length: their numbers, their words' rows as
        (length, sentences), and their inside chart."""
        leaves = normalize(self.leaf(self.dropout(vectors)).tanh(), dim=-1)
        for group, rows in equal_lengths(sentences.lengths, _CHART_VALUES // leaves.shape[1]):
            bias = self.tensor(self.priors(sentences.marks[rows])) if self.priors else None
            with autocast(self.precision, self.device):
                inside = self.chart.inside(leaves[self.tensor(rows)], bias)
            yield group, rows, inside

    def _outside(self, inside: Inside) -> list[Cells]:
        with autocast(self.precision, self.device):
            return self.chart.outside(inside)

    def loss(self, lesson: TextLesson, vectors: Tensor) -> Tensor:
        """The mean loss of telling each word from the samples, given only what is around it."""
        if not len(vectors):
            return vectors.new_zeros(())
        contexts, order = [], []
        for _, rows, inside in self._charts(vectors, lesson.sentences):
            contexts.append(self._outside(inside)[0].vectors.flatten(0, 1))
            order.append(rows.ravel())
        words = self.tensor(np.concatenate(order))
        outside = torch.cat(contexts)
        true = (outside * self.target(vectors[words])).sum(dim=1, keepdim=True)
        sampled = outside @ self.target(self.tensor(lesson.negatives)).T
        sampled = sampled.masked_fill(self.tensor(lesson.collisions)[words], -1e9)
        if self.loss_kind == "hinge":
            return (MARGIN - true + sampled).relu().mean()
        return (torch.cat([true, sampled], dim=1).logsumexp(dim=1) - true[:, 0]).mean()

    def decode(self, request: ParseRequest | ChartRequest, vectors: Tensor) -> dict:
        """The answer for each sentence, by its number."""
        results: dict = {}
        for group, rows, inside in self._charts(vectors, request.sentences):
            if isinstance(request, ParseRequest):
                results |= self._parse(inside, request, group, request.sentences.marks[rows])
            else:
                results |= self._phrase_vectors(inside, request, group)
        return results

    def _parse(
        self, inside: Inside, request: ParseRequest, group: np.ndarray, marks: np.ndarray
    ) -> dict:
        splits = [(scores - scores.amax(dim=0)).cpu().numpy() for scores in inside.splits]
        span_scores = -request.penalty * np.logical_or(*loose_ends(marks >= SEPARATOR))
        if request.use_outside:
            for size, (own, around) in enumerate(
                zip(inside.levels, self._outside(inside), strict=True)
            ):
                total = own.scores + around.scores - inside.levels[-1].scores
                span_scores[size, : len(total)] += total.cpu().numpy()
        chances = span_chances([s.softmax(dim=0).cpu().numpy() for s in inside.splits], len(group))
        return request.best_trees(group, span_scores, chances, splits)

    def _phrase_vectors(self, inside: Inside, request: ChartRequest, group: np.ndarray) -> dict:
        halves = [
            torch.cat([level.vectors for level in levels])  # (cells, sentences, width)
            for levels in (inside.levels, self._outside(inside))
        ]
        level_starts = np.cumsum([0, *range(len(inside.levels), 0, -1)])
        results = {}
        for column, number in enumerate(group.tolist()):
            starts, ends = np.array(request.spans[number]).T
            cells = self.tensor(level_starts[ends - starts - 1] + starts)
            results[number] = torch.cat([half[cells, column] for half in halves], 1).cpu().numpy()
        return results
