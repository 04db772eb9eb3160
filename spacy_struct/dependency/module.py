"""The whole parser as a torch module, after Kiperwasser and Goldberg (TACL 2016)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..runtime.batching import run_lengths
from ..runtime.layers import BiLSTM, Dropout, Module
from .attention import StateAttention
from .encoder import SentenceFinder, WordEmbedding, Words
from .state_model import Loss, StateModel, Tables


class GoldParse(NamedTuple):
    words: Words
    heads: np.ndarray
    """The word itself for a root, and -1 where unknown."""
    labels: np.ndarray


class ArcEagerParser(Module):
    def __init__(
        self,
        *,
        make_embedding: Callable[..., WordEmbedding],
        make_attention: Callable[..., StateAttention] | None,
        lstm_width: int,
        lstm_depth: int,
        hidden_width: int,
        child_labels: bool,
        loss: Loss,
        explore: float,
        n_pieces: int,
        n_tags: int,
        n_morphs: int,
        n_labels: int,
        finds_sentences: bool,
        tok2vec_width: int = 0,
        semantic_width: int = 0,
    ) -> None:
        super().__init__()
        self.loss_kind, self.explore = loss, explore
        self.embedding = make_embedding(n_pieces=n_pieces, n_tags=n_tags, n_morphs=n_morphs)
        width = self.embedding.width + tok2vec_width
        self.finder = SentenceFinder(input_width=width) if finds_sentences else None
        self.lstm = None
        if lstm_depth:
            self.lstm = BiLSTM(input_width=width, width=lstm_width, depth=lstm_depth)
        self.dropout = Dropout()
        self.states = StateModel(
            word_width=2 * lstm_width if lstm_depth else width,
            width=hidden_width,
            n_labels=n_labels,
            child_labels=child_labels,
            make_attention=make_attention
            and partial(make_attention, semantic_width=semantic_width),
        )

    def _embed(self, words: Words, tok2vec: Tensor | None) -> Tensor:
        vectors = self.embedding(words)
        return self.dropout(vectors if tok2vec is None else torch.cat([vectors, tok2vec], dim=1))

    def _encode(self, vectors: Tensor, lengths: np.ndarray, semantic: Tensor | None) -> Tables:
        if self.lstm is not None:
            vectors = self.dropout(self.lstm(vectors, lengths))
        return self.states.prepare(vectors, semantic)

    def loss(
        self, gold: GoldParse, tok2vec: Tensor | None = None, semantic: Tensor | None = None
    ) -> Tensor:
        """The loss per word."""
        vectors = self._embed(gold.words, tok2vec)
        lengths = run_lengths(gold.words.sentence_starts)
        tables = self._encode(vectors, lengths, semantic)
        loss = self.states.loss(
            tables, lengths, gold.heads, gold.labels, kind=self.loss_kind, explore=self.explore
        )
        if self.finder is not None:
            loss = loss + self.finder.loss(vectors, gold.words)
        return loss / len(vectors)

    def decode(
        self, words: Words, tok2vec: Tensor | None = None, semantic: Tensor | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each word's head and label, with one tree per sentence."""
        vectors = self._embed(words, tok2vec)
        starts = words.sentence_starts
        if self.finder is not None and words.open_starts.any():
            starts = self.finder.decode(vectors, words)
        lengths = run_lengths(starts)
        return self.states.parse(self._encode(vectors, lengths, semantic), lengths)
