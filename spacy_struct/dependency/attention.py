"""The five attention additions to the parser's state vector.

Each looks at a window of the nearest items of a set, so that a step costs the same however long
the sentence is. An empty slot holds a learned vector, and so needs no mask.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, scaled_dot_product_attention

from ..runtime.layers import Module
from .transitions import LEFT_ARC, REDUCE, States

Addition = Literal["separate", "crossed", "popped", "history", "semantic"]
_JOINED = ("popped", "history", "semantic")


class Windows:
    """Follows parser states, and lists their stack, buffer, popped words and earlier actions."""

    def __init__(self, states: States, size: int) -> None:
        self.states, self.size = states, size
        self.popped = np.full((len(states), size), states.none)
        self.history = np.zeros((len(states), size), dtype=np.int64)

    def read(self) -> np.ndarray:
        """(sentences, 4, size), nearest first."""
        states = self.states
        stack, buffer = np.stack([states.stack(self.size), states.buffer(self.size)]).swapaxes(1, 2)
        sets = [stack, buffer, self.popped[states.sentences], self.history[states.sentences]]
        return np.stack(sets, axis=1)

    def observe(self, moves: np.ndarray, actions: np.ndarray) -> None:
        pops = (moves == REDUCE) | (moves == LEFT_ARC)
        for log, rows, newest in (
            (self.popped, self.states.sentences[pops], self.states.top[pops]),
            (self.history, self.states.sentences, actions + 1),
        ):
            log[rows] = np.column_stack([newest, log[rows, :-1]])


class Attention(nn.Module):
    """Multi-head attention from (states, n, width) queries to (states, m, width) items."""

    def __init__(self, *, width: int, heads: int, depth: int) -> None:
        super().__init__()
        self.heads = heads
        self.queries = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.keys_values = nn.ModuleList(nn.Linear(width, 2 * width) for _ in range(depth))

    def forward(self, queries: Tensor, items: Tensor | None = None) -> Tensor:
        """Without `items`, this is self-attention."""
        for to_query, to_key_value in zip(self.queries, self.keys_values, strict=True):
            key, value = to_key_value(queries if items is None else items).chunk(2, dim=-1)
            parts = (to_query(queries), key, value)
            query, key, value = (p.unflatten(-1, (self.heads, -1)).transpose(1, 2) for p in parts)
            read = scaled_dot_product_attention(
                query, key, value
            )  # (states, heads, n, width/heads)
            queries = queries + read.transpose(1, 2).flatten(2)
        return queries


class StateAttention(Module):
    """Turns `Windows.read()` into one more term of the scorer's hidden layer."""

    def __init__(
        self,
        *,
        additions: Sequence[Addition],
        word_width: int,
        semantic_width: int,
        n_actions: int,
        width: int,
        heads: int,
        depth: int,
        window: int,
        output_width: int,
    ) -> None:
        super().__init__()
        self.additions, self.window = additions, window
        self.project = nn.Linear(word_width, width)
        self.positions = nn.Parameter(0.1 * torch.randn(4, window, width))
        self.actions = nn.Embedding(n_actions + 1, width) if "history" in additions else None
        self.semantic = nn.Linear(semantic_width, width) if "semantic" in additions else None
        self.blocks = nn.ModuleDict(
            {
                f"{addition}_{role}": Attention(width=width, heads=heads, depth=depth)
                for addition in additions
                for role in ("stack", "buffer", "self")[: 3 if addition in _JOINED else 2]
            }
        )
        self.output = nn.Linear(2 * width * len(additions), output_width, bias=False)

    def prepare(self, words: Tensor, semantic: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """Project each word once. `words` ends with the rows of the empty slot and the root."""
        if self.semantic is not None and semantic is not None:
            semantic = self.semantic(nn.functional.pad(semantic, (0, 0, 0, 2)))
        return self.project(words), semantic

    def forward(self, prepared: tuple[Tensor, Tensor | None], windows: Tensor) -> Tensor:
        words, semantic = prepared
        stack, buffer = (embedding(windows[:, i], words) + self.positions[i] for i in (0, 1))
        pooled = []
        for addition in self.additions:
            on_stack, on_buffer = (self.blocks[f"{addition}_{r}"] for r in ("stack", "buffer"))
            if addition == "separate":
                pair = on_stack(stack), on_buffer(buffer)
            elif addition == "crossed":
                pair = on_stack(buffer, stack), on_buffer(stack, buffer)
            else:
                items = self._items(addition, words, semantic, windows)
                query = self.blocks[f"{addition}_self"](items).mean(dim=1, keepdim=True)
                pair = on_stack(query, stack), on_buffer(query, buffer)
            pooled += [part.mean(dim=1) for part in pair]
        return self.output(torch.cat(pooled, dim=1))

    def _items(
        self, addition: str, words: Tensor, semantic: Tensor | None, windows: Tensor
    ) -> Tensor:
        if addition == "popped":
            return embedding(windows[:, 2], words) + self.positions[2]
        if addition == "history":
            assert self.actions is not None
            return self.actions(windows[:, 3]) + self.positions[3]
        assert semantic is not None
        return (embedding(windows[:, :2], semantic) + self.positions[:2]).flatten(1, 2)
