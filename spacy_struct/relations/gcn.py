"""The weighted relational graph convolution (WR-GCN) of both tiers."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..runtime.layers import Dropout, Module, segment_sum
from .graph import Edges


class GraphLayer(Module):
    """u = sum over types t of alpha_t W_t mean(neighbours by t) + W_self h, gated with h."""

    def __init__(self, *, width: int, edge_types: Sequence[str], weighted: bool) -> None:
        super().__init__()
        self.by_type = nn.ModuleDict({t: nn.Linear(width, width, bias=False) for t in edge_types})
        self.alpha = nn.Parameter(torch.ones(len(edge_types))) if weighted else None
        self.own = nn.Linear(width, width)
        self.gate = nn.Linear(2 * width, width)
        self.dropout = Dropout()

    def neighbour_means(self, nodes: Tensor, edges: Edges) -> Tensor:
        listed = nodes.index_select(0, self.tensor(edges.sources))
        sums = segment_sum(listed, self.tensor(edges.targets), edges.size)
        if edges.groups is not None:
            groups = self.tensor(edges.groups)
            totals = segment_sum(nodes, groups, int(edges.groups.max()) + 1)
            sums = totals.index_select(0, groups) - nodes - sums
        degrees = edges.degrees()
        return sums * self.tensor((degrees > 0) / degrees.clip(1)).to(nodes.dtype)[:, None]

    def forward(self, nodes: Tensor, graph: dict[str, Edges]) -> Tensor:
        update = self.own(nodes)
        for number, (name, linear) in enumerate(self.by_type.items()):
            edges = graph[name]
            if len(edges.sources) or edges.groups is not None:
                rows = slice(edges.first, edges.first + edges.size)
                message = linear(self.neighbour_means(nodes[rows], edges))
                update[rows] += message if self.alpha is None else self.alpha[number] * message
        gate = self.gate(torch.cat([update, nodes], dim=1)).sigmoid()
        return torch.lerp(nodes, self.dropout(update.relu()), gate)


class Tier(nn.Module):
    def __init__(
        self, *, width: int, depth: int, edge_types: Sequence[str], weighted: bool
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            GraphLayer(width=width, edge_types=edge_types, weighted=weighted) for _ in range(depth)
        )

    def forward(self, nodes: Tensor, graph: dict[str, Edges]) -> Tensor:
        for layer in self.layers:
            nodes = layer(nodes, graph)
        return nodes
