"""DHG's input and context layers: from words to vectors in their document."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..runtime.layers import BiLSTM, Dropout, Module, embedding, segment_mean
from .candidates import MentionPairs
from .graph import Layout

MAX_ENTITY_NUMBER = 64
"""Coreference ids wrap around after this many entities."""


class Documents(NamedTuple):
    layout: Layout
    word_forms: np.ndarray
    mention_type: np.ndarray
    entity_number: np.ndarray
    pairs: np.ndarray
    """(pairs, 2): the head and tail entities of each candidate."""
    allowed: np.ndarray
    """(pairs, labels)"""
    mention_salience: np.ndarray | None = None
    mention_pairs: MentionPairs | None = None


class ContextEncoder(Module):
    """[word vector; entity type; coreference id], then a BiLSTM and a linear map.

    In training, `name_dropout` hides the words of whole entities, so that a pair must be read from
    its context and can't be memorised.
    """

    def __init__(
        self,
        *,
        n_forms: int,
        n_types: int,
        upstream_width: int,
        word_width: int,
        type_width: int,
        coreference_width: int,
        lstm_width: int,
        lstm_depth: int,
        width: int,
        word_dropout: float,
        name_dropout: float,
    ) -> None:
        super().__init__()
        self.word_dropout, self.name_dropout = word_dropout, name_dropout
        self.forms = embedding(n_forms + 1, word_width) if word_width else None
        self.types = embedding(n_types + 1, type_width, std=1) if type_width else None
        self.numbers = (
            nn.Embedding(MAX_ENTITY_NUMBER, coreference_width) if coreference_width else None
        )
        inputs = upstream_width + word_width + type_width + coreference_width
        self.lstm = None
        if lstm_depth:
            self.lstm = BiLSTM(input_width=inputs, width=lstm_width, depth=lstm_depth)
        self.output = nn.Linear(2 * lstm_width if lstm_depth else inputs, width)
        self.dropout = Dropout()

    def forward(self, docs: Documents, upstream: Tensor | None) -> Tensor:
        layout, n_words = docs.layout, len(docs.word_forms)
        mentions, words = layout.mention_words()
        entities = layout.mention_entity[mentions]
        parts = [] if upstream is None else [upstream]
        if self.forms is not None:
            parts.append(self.forms(self.tensor(docs.word_forms)))
        if self.training:
            shown = np.random.random(n_words) >= self.word_dropout
            hidden = np.random.random(len(layout.entity_doc)) < self.name_dropout
            shown[words[hidden[entities]]] = False
            parts = [part * self.tensor(shown[:, None]) for part in parts]
        # A word in several mentions takes their mean, which doesn't depend on their order.
        for table, rows in (
            (self.types, docs.mention_type[mentions]),
            (self.numbers, docs.entity_number[entities] % MAX_ENTITY_NUMBER),
        ):
            if table is not None:
                parts.append(segment_mean(table(self.tensor(rows)), self.tensor(words), n_words))
        vectors = self.dropout(torch.cat(parts, dim=1))
        if self.lstm is not None:
            lengths = np.bincount(layout.sentence_doc[layout.word_sentence])
            vectors = self.dropout(self.lstm(vectors, lengths[lengths > 0]))
        return self.output(vectors)
