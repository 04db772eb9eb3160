"""DIORA's inside and outside passes (Drozdov et al., NAACL 2019).

A chart covers sentences of one length, n. It is a list of levels: level `size - 1` holds the spans
of `size` words, as (n - size + 1 starts, sentences, ...).

Both passes are one recurrence. Put the n + 1 word boundaries on a circle. An arc of the circle is
a span's inside, or, if it passes from the last boundary to the first, a span's outside. Cutting an
inside arc in two gives a left and a right child, and cutting an outside arc gives a sibling and a
parent. So the pairs of every level are two plain slices of a table of arcs.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from .compose import Composition, make_composition
from .pairs import dot_products
from .table import Table, View


class Cells(NamedTuple):
    vectors: Tensor
    scores: Tensor
    memory: Tensor | None = None


class Operands(NamedTuple):
    """Cells prepared as the first or the second argument of a composition."""

    projected: Tensor
    compared: Tensor
    """`a S` for a first argument, and the vector itself for a second."""
    scores: Tensor


class Halves(NamedTuple):
    """Stored operands: one side of every cut of some arcs, as (cuts, arcs, sentences, ...)."""

    projected: View
    compared: View
    scores: View


class Inside(NamedTuple):
    levels: list[Cells]
    splits: list[Tensor]
    """From size 2 up, each split's score: (size - 1, starts, sentences)."""
    firsts: list[Operands]
    bias: Tensor | None = None


class Arcs:
    """Operands of arcs, by (length, first boundary) and by (falling length, last boundary)."""

    def __init__(self, n: int) -> None:
        self.n = n
        self.by_start: list[Table] = []
        self.by_end: list[Table] = []

    def put(self, length: int, start: int, as_head: Operands, as_tail: Operands) -> None:
        """Store consecutive arcs, as they are used when they begin or end a longer arc."""
        if not self.by_start:
            self.by_start, self.by_end = (
                [Table((self.n - 1, self.n + 1, *part.shape[1:]), part) for part in as_head]
                for _ in range(2)
            )
        end, count = (start + length) % (self.n + 1), len(as_head.scores)
        for table, part in zip(self.by_start, as_head, strict=True):
            table[length - 1, start : start + count] = part
        for table, part in zip(self.by_end, as_tail, strict=True):
            table[self.n - 1 - length, end : end + count] = part

    def halves(self, length: int, start: int, count: int) -> tuple[Halves, Halves]:
        """Both parts of every cut of consecutive arcs: (length - 1, count, sentences, ...)."""
        end = (start + length) % (self.n + 1)
        return (
            Halves(*(table[: length - 1, start : start + count] for table in self.by_start)),
            Halves(*(table[self.n - length :, end : end + count] for table in self.by_end)),
        )


class Pass(nn.Module):
    """The weights of one pass: a composition function and the bilinear form S."""

    def __init__(self, *, width: int, composition: Composition) -> None:
        super().__init__()
        self.compose = make_composition(composition, width)
        self.bilinear = nn.Linear(width, width, bias=False)

    def as_first(self, cells: Cells) -> Operands:
        projected = self.compose.project_first(cells.vectors, cells.memory)
        return Operands(projected, self.bilinear(cells.vectors), cells.scores)

    def as_second(self, cells: Cells) -> Operands:
        projected = self.compose.project_second(cells.vectors, cells.memory)
        return Operands(projected, cells.vectors.to(projected.dtype), cells.scores)

    def forward(self, one: Halves, other: Halves) -> tuple[Cells, Tensor]:
        """The cells that these pairs make, and each pair's score. The pairs' order is free."""
        scores = one.scores.read() + other.scores.read()  # never in bfloat16, nor is the softmax
        scores = scores + dot_products(one.compared, other.compared)
        weights = scores.softmax(dim=0)
        vectors, memory = self.compose(one.projected, other.projected, weights)
        vectors = normalize(vectors.to(scores.dtype), dim=-1)
        return Cells(vectors, (weights * scores).sum(dim=0), memory), scores


class Chart(nn.Module):
    def __init__(self, *, width: int, composition: Composition, share: bool) -> None:
        super().__init__()
        self.upward = Pass(width=width, composition=composition)
        self.downward = None if share else Pass(width=width, composition=composition)
        self.root = nn.Parameter(torch.randn(width))

    def inside(self, leaves: Tensor, bias: Tensor | None = None) -> Inside:
        """`leaves` are unit vectors: (n, sentences, width). The `bias` grid adds to the scores."""
        n = len(leaves)
        arcs = Arcs(n)
        chart = Inside([Cells(leaves, leaves.new_zeros(leaves.shape[:2]))], [], [], bias)
        for size in range(2, n + 1):
            chart.firsts.append(self.upward.as_first(chart.levels[-1]))
            arcs.put(size - 1, 0, chart.firsts[-1], self.upward.as_second(chart.levels[-1]))
            cells, scores = self.upward(*arcs.halves(size, 0, n - size + 1))
            if bias is not None:
                cells = cells._replace(scores=cells.scores + bias[size - 1, : n - size + 1])
            chart.levels.append(cells)
            chart.splits.append(scores)
        return chart

    def outside(self, inside: Inside) -> list[Cells]:
        n, sentences, _ = inside.levels[0].vectors.shape
        weights = self.downward or self.upward
        arcs = Arcs(n)
        root = normalize(self.root, dim=0).expand(1, sentences, -1)
        levels = [Cells(root, root.new_zeros(1, sentences))]
        # The outside of a span of `size` words is an arc of length n + 1 - size.
        for length in range(1, n):
            siblings = inside.firsts[length - 1]
            if self.downward:
                siblings = self.downward.as_first(inside.levels[length - 1])
            parents = weights.as_second(levels[-1])
            if inside.bias is not None:
                parents = parents._replace(scores=parents.scores + inside.bias[n - length, :length])
            arcs.put(length, 0, siblings, siblings)
            arcs.put(length, n + 1 - length, parents, parents)
            levels.append(weights(*arcs.halves(length + 1, n - length, length + 1))[0])
        return levels[::-1]
