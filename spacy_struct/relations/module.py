"""DHG as a torch module (Zhang et al., COLING 2020)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..runtime.layers import Dropout, Module, segment_max, segment_mean
from .encoder import ContextEncoder, Documents
from .gcn import Tier
from .graph import (
    BRIDGE_EDGE,
    REASONING_EDGES,
    STRUCTURE_EDGES,
    Layout,
    merged_edges,
    reasoning_edges,
    structure_edges,
)
from .mention_pairs import MentionPairScorer, log_sum_exp, signed_buckets
from .salience import SALIENCE_FEATURES, SALIENCE_VALUES

_DISTANCE_EDGES = 2 ** np.arange(10)
_BLOCK_VALUES = 1 << 24


class GoldRelations(NamedTuple):
    docs: Documents
    targets: np.ndarray
    """(pairs, labels)"""


class Scores(NamedTuple):
    pairs: np.ndarray
    """(pairs, labels) probabilities, and -1 where the entities' types rule a label out."""
    mention_pairs: np.ndarray | None
    """(mention pairs, labels) logits."""


class PairScorer(Module):
    """A bilinear layer over [entity; embedding of the signed distance to the other]."""

    def __init__(self, *, width: int, distance_width: int, n_labels: int) -> None:
        super().__init__()
        rows = 2 * len(_DISTANCE_EDGES) + 1
        self.distances = nn.Embedding(rows, distance_width) if distance_width else None
        size = width + distance_width
        self.weights = nn.Parameter(torch.randn(size, n_labels * size) / size)
        self.bias = nn.Parameter(torch.full((n_labels,), -2.0))
        self.dropout = Dropout()

    def forward(self, entities: Tensor, firsts: np.ndarray, pairs: np.ndarray) -> Tensor:
        """`firsts` is the word at which each entity's first mention starts."""
        step = max(1, _BLOCK_VALUES // self.weights.shape[1])
        blocks = (pairs[i : i + step] for i in range(0, len(pairs), step))
        return torch.cat([self._score(entities, firsts, block) for block in blocks])

    def _score(self, entities: Tensor, firsts: np.ndarray, pairs: np.ndarray) -> Tensor:
        gaps = firsts[pairs[:, 1]] - firsts[pairs[:, 0]]
        sides = []
        for side, sign in ((0, 1), (1, -1)):
            parts = [entities.index_select(0, self.tensor(pairs[:, side]))]
            if self.distances is not None:
                parts.append(
                    self.distances(self.tensor(signed_buckets(sign * gaps, _DISTANCE_EDGES)))
                )
            sides.append(self.dropout(torch.cat(parts, dim=1)))
        heads, tails = sides
        halves = (heads @ self.weights).view(
            len(pairs), len(self.bias), -1
        )  # (pairs, labels, size)
        return (halves * tails[:, None]).sum(dim=2) + self.bias


class DualTierGraph(Module):
    def __init__(
        self,
        *,
        make_encoder: Callable[..., ContextEncoder],
        width: int,
        structure_depth: int,
        reasoning_depth: int,
        merge_tiers: bool,
        edge_types: Sequence[str],
        edge_weights: bool,
        shortcut: bool,
        distance_width: int,
        n_forms: int,
        n_types: int,
        n_labels: int,
        tok2vec_width: int = 0,
        salience: bool = False,
        mention_pairs: bool = False,
    ) -> None:
        super().__init__()

        def tier(depth: int, types: Sequence[str]) -> Tier:
            chosen = [name for name in types if name in edge_types or name == BRIDGE_EDGE]
            return Tier(width=width, depth=depth, edge_types=chosen, weighted=edge_weights)

        self.encoder = make_encoder(n_forms=n_forms, n_types=n_types, upstream_width=tok2vec_width)
        self.merged = self.structure = self.reasoning = self.shortcut = None
        if merge_tiers:
            depth = max(structure_depth, reasoning_depth)
            self.merged = tier(depth, (*STRUCTURE_EDGES, *REASONING_EDGES, BRIDGE_EDGE))
        else:
            self.structure = tier(structure_depth, STRUCTURE_EDGES) if structure_depth else None
            self.reasoning = tier(reasoning_depth, REASONING_EDGES)
            self.shortcut = nn.Linear(2 * width, width) if shortcut and structure_depth else None
        self.pairs = PairScorer(width=width, distance_width=distance_width, n_labels=n_labels)
        self.salience = self.mention_pairs = None
        if salience:
            self.salience = nn.EmbeddingBag(SALIENCE_FEATURES * SALIENCE_VALUES, width, mode="sum")
            self.salience.weight.data.mul_(0.05)
        if mention_pairs:
            self.mention_pairs = MentionPairScorer(width=width, n_labels=n_labels)

    def _structure_nodes(self, words: Tensor, layout: Layout) -> Tensor:
        sentences = segment_max(words, self.tensor(layout.word_sentence), len(layout.sentence_doc))
        return torch.cat([words, sentences])

    def _reasoning_nodes(self, words: Tensor, docs: Documents) -> Tensor:
        layout = docs.layout
        owners, rows = map(self.tensor, layout.mention_words())
        mentions = segment_mean(words.index_select(0, rows), owners, len(layout.mention_entity))
        if self.salience is not None and docs.mention_salience is not None:
            features = docs.mention_salience + SALIENCE_VALUES * np.arange(SALIENCE_FEATURES)
            mentions = mentions + self.salience(self.tensor(features))
        entities = segment_mean(
            mentions, self.tensor(layout.mention_entity), len(layout.entity_doc)
        )
        return torch.cat([mentions, entities])

    def forward(self, docs: Documents, tok2vec: Tensor | None) -> tuple[Tensor, Tensor | None]:
        """(pairs, labels) logits, and those of the mention pairs that are pooled into them."""
        layout = docs.layout
        words = self.encoder(docs, tok2vec)
        if self.structure is not None:
            nodes = self.structure(self._structure_nodes(words, layout), structure_edges(layout))
            after = nodes[: len(words)]
            words = self.shortcut(torch.cat([words, after], dim=1)) if self.shortcut else after
        nodes = self._reasoning_nodes(words, docs)
        if self.merged is not None:
            nodes = torch.cat([self._structure_nodes(words, layout), nodes])
            nodes = self.merged(nodes, merged_edges(layout))
        elif self.reasoning is not None:
            nodes = self.reasoning(nodes, reasoning_edges(layout))
        firsts = layout.mention_start[np.unique(layout.mention_entity, return_index=True)[1]]
        sizes = [len(layout.mention_entity), len(layout.entity_doc)]
        mentions, entities = nodes[-sum(sizes) :].split(sizes)
        logits = self.pairs(entities, firsts, docs.pairs)
        if self.mention_pairs is None or docs.mention_pairs is None:
            return logits, None
        mentions = torch.cat([mentions, entities[self.tensor(layout.mention_entity)]], dim=1)
        parts = self.mention_pairs(docs, words, mentions)
        return logits + log_sum_exp(parts, self.tensor(docs.mention_pairs.pair), len(logits)), parts

    def loss(self, gold: GoldRelations, tok2vec: Tensor | None = None) -> Tensor:
        """Binary cross-entropy, summed over the allowed labels, per candidate pair."""
        if not len(gold.targets):
            return torch.zeros(())
        allowed = self.tensor(gold.docs.allowed)
        logits, targets = self(gold.docs, tok2vec)[0][allowed], self.tensor(gold.targets)[allowed]
        return binary_cross_entropy_with_logits(logits, targets.float(), reduction="sum") / len(
            allowed
        )

    def decode(self, docs: Documents, tok2vec: Tensor | None = None) -> Scores:
        logits, parts = self(docs, tok2vec)
        chances = np.where(docs.allowed, logits.sigmoid().cpu().numpy(), -1)
        return Scores(chances, None if parts is None else parts.cpu().numpy())
