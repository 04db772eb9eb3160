"""Composition functions, factorised so that the big products are done once per cell.

`project_first` and `project_second` prepare a cell for its role. `forward` takes both sides
of the pairs, (splits, ..., n), and their weights, (splits, ...), and returns the weighted sum of
the pairs' compositions, and of their memories if there are any.
"""

from typing import Literal

import torch
from torch import Tensor, nn

from .pairs import pooled_relu, weighted_sum
from .table import View

Composition = Literal["mlp", "pooled_mlp", "tree_lstm"]


class MLP(nn.Module):
    """relu(W2 relu(W1 [first; second])).

    If `pooled`, the second layer is linear, and so can be applied once, after the weighted sum.
    """

    def __init__(self, *, width: int, pooled: bool) -> None:
        super().__init__()
        self.pooled = pooled
        self.first = nn.Linear(width, width)
        self.second = nn.Linear(width, width, bias=False)
        self.output = nn.Linear(width, width)

    def project_first(self, vectors: Tensor, memory: Tensor | None) -> Tensor:
        return self.first(vectors)

    def project_second(self, vectors: Tensor, memory: Tensor | None) -> Tensor:
        return self.second(vectors)

    def forward(self, one: View, other: View, weights: Tensor) -> tuple[Tensor, None]:
        if self.pooled:
            return self.output(pooled_relu(one, other, weights)), None
        hidden = (one.read() + other.read()).relu_()
        return weighted_sum(self.output(hidden).relu_(), weights), None


class TreeLSTM(nn.Module):
    """The binary TreeLSTM of Tai, Socher and Manning (2015). Leaves have an empty memory."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(width, 5 * width)
        self.second = nn.Linear(width, 5 * width, bias=False)

    def project_first(self, vectors: Tensor, memory: Tensor | None) -> Tensor:
        return self._with_memory(self.first(vectors), memory, place=0)

    def project_second(self, vectors: Tensor, memory: Tensor | None) -> Tensor:
        return self._with_memory(self.second(vectors), memory, place=1)

    def _with_memory(self, gates: Tensor, memory: Tensor | None, place: int) -> Tensor:
        """Each role has its own place for its memory, so that a pair's sum holds both."""
        memories = [gates.new_zeros(*gates.shape[:-1], self.first.in_features)] * 2
        if memory is not None:
            memories[place] = memory.to(gates.dtype)
        return torch.cat([gates, *memories], dim=-1)

    def forward(self, one: View, other: View, weights: Tensor) -> tuple[Tensor, Tensor]:
        pairs = one.read() + other.read()
        update, write, keep_first, keep_second, show, first, second = pairs.chunk(7, dim=-1)
        memory = (
            write.sigmoid() * update.tanh()
            + (keep_first + 1).sigmoid() * first
            + (keep_second + 1).sigmoid() * second
        )
        return weighted_sum(show.sigmoid() * memory.tanh(), weights), weighted_sum(memory, weights)


def make_composition(kind: Composition, width: int) -> MLP | TreeLSTM:
    if kind == "tree_lstm":
        return TreeLSTM(width=width)
    return MLP(width=width, pooled=kind == "pooled_mlp")
