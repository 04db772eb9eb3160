"""Scoring each pair of mentions, and pooling those scores for their entities (log-sum-exp)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..runtime.layers import Dropout, Module, segment_max, segment_sum
from .encoder import Documents

_WORD_EDGES = np.array([1, 2, 3, 4, 6, 9, 14, 22, 40, 80, 160])
_SENTENCE_EDGES = np.array([1, 2, 3, 5])
_BLOCK = 32_768


def signed_buckets(gaps: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """From 0 to 2 * len(edges), with no gap in the middle."""
    return len(edges) + np.sign(gaps) * np.searchsorted(edges, abs(gaps), side="right")


class MentionPairScorer(Module):
    """An MLP over both mentions, their product, their distance and the words between them."""

    def __init__(self, *, width: int, n_labels: int) -> None:
        super().__init__()
        self.heads, self.tails = nn.Linear(2 * width, 2 * width), nn.Linear(2 * width, 2 * width)
        self.between = nn.Linear(width, width, bias=False)
        self.word_gaps = nn.Embedding(2 * len(_WORD_EDGES) + 1, width)
        self.sentence_gaps = nn.Embedding(2 * len(_SENTENCE_EDGES) + 1, width)
        for table in (self.word_gaps, self.sentence_gaps):
            table.weight.data.mul_(0.2)
        self.output = nn.Linear(width, n_labels)
        self.dropout = Dropout()

    def forward(self, docs: Documents, words: Tensor, mentions: Tensor) -> Tensor:
        """(mention pairs, labels) logits. `mentions` holds [mention node; its entity's node]."""
        assert docs.mention_pairs is not None
        layout, mentions = docs.layout, self.dropout(mentions)
        starts, ends = layout.mention_start, layout.mention_end
        heads, tails = self.heads(mentions), self.tails(mentions)
        totals = pad(self.between(words).cumsum(dim=0), (0, 0, 1, 0))
        sentences, logits = layout.word_sentence[starts], []
        for first in range(0, len(docs.mention_pairs.pair), _BLOCK):
            head, tail = (side[first : first + _BLOCK] for side in docs.mention_pairs[:2])
            after = np.minimum(ends[head], ends[tail])
            before = np.maximum(after, np.maximum(starts[head], starts[tail]))
            gaps = np.sign(starts[tail] - starts[head]) * (before - after + 1)
            between = self._rows(totals, before) - self._rows(totals, after)
            one, one_factor = self._rows(heads, head).chunk(2, dim=1)
            other, other_factor = self._rows(tails, tail).chunk(2, dim=1)
            hidden = (
                (one + other + one_factor * other_factor)
                + between / self.tensor(before - after + 1)[:, None]
                + self.word_gaps(self.tensor(signed_buckets(gaps, _WORD_EDGES)))
                + self.sentence_gaps(
                    self.tensor(signed_buckets(sentences[tail] - sentences[head], _SENTENCE_EDGES))
                )
            )
            logits.append(self.output(self.dropout(hidden.relu())))
        return torch.cat(logits)

    def _rows(self, table: Tensor, rows: np.ndarray) -> Tensor:
        return table.index_select(0, self.tensor(rows))


def log_sum_exp(values: Tensor, segments: Tensor, count: int) -> Tensor:
    peaks = segment_max(values.detach(), segments, count)
    return peaks + segment_sum((values - peaks[segments]).exp(), segments, count).log()
