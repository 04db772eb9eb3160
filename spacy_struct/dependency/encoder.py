"""The parser's view of words: their embeddings, and where sentences start."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..runtime.batching import best_cuts, run_lengths
from ..runtime.layers import Module, embedding


class Words(NamedTuple):
    """A batch's words, end to end. Distinct spellings and feature sets are described once."""

    spellings: np.ndarray
    """(distinct, n): the row of the whole form, then those of its pieces."""
    spelling_index: np.ndarray
    tags: np.ndarray
    morphs: np.ndarray
    morph_index: np.ndarray
    doc_starts: np.ndarray
    sentence_starts: np.ndarray
    open_starts: np.ndarray
    """Flags the words whose entry in `sentence_starts` is only a guess."""


class WordEmbedding(Module):
    """Joins a vector for the spelling to one for the tag and morphological features.

    Training hides forms and tags at random, and hides all the tags or features of some sentences,
    so that the model also works on text that lacks them.
    """

    def __init__(
        self,
        *,
        n_pieces: int,
        n_tags: int,
        n_morphs: int,
        word_width: int,
        tag_width: int,
        tags: bool,
        morphology: bool,
        word_dropout: float,
        tag_dropout: float,
        morphology_dropout: float,
    ) -> None:
        super().__init__()
        self.pieces = embedding(n_pieces + 1, word_width)
        self.tags = embedding(n_tags + 1, tag_width, std=0.5) if tags else None
        self.morphs = embedding(n_morphs + 1, tag_width, std=0.3) if morphology else None
        self.width = word_width + (tag_width if tags or morphology else 0)
        self.word_dropout = word_dropout
        self.tag_dropout = tag_dropout
        self.morphology_dropout = morphology_dropout

    def _kept(self, rate: float, groups: np.ndarray) -> np.ndarray:
        return np.random.random(groups[-1] + 1)[groups] >= (rate if self.training else 0)

    def forward(self, words: Words) -> Tensor:
        each = np.arange(len(words.tags))
        sentences = np.cumsum(words.sentence_starts) - 1
        forms = words.spellings[words.spelling_index, 0] * self._kept(self.word_dropout, each)
        pieces = self.pieces(self.tensor(words.spellings[:, 1:])).sum(dim=1)
        pieces = pieces.index_select(0, self.tensor(words.spelling_index))
        parts = [self.pieces(self.tensor(forms)) + pieces]
        tagged = self._kept(self.tag_dropout, sentences) & self._kept(self.tag_dropout / 2, each)
        grammar = []
        if self.tags is not None:
            grammar.append(self.tags(self.tensor(words.tags * tagged)))
        if self.morphs is not None:
            shown = tagged & self._kept(self.morphology_dropout, sentences)
            morphs = self.morphs(self.tensor(words.morphs)).sum(dim=1)
            morphs = morphs.index_select(0, self.tensor(words.morph_index))
            grammar.append(morphs * self.tensor(shown[:, None]))
        if grammar:
            parts.append(sum(grammar[1:], grammar[0]))
        return torch.cat(parts, dim=1)


class SentenceFinder(Module):
    """Scores each word as the start of a sentence, from the few words on either side."""

    REACH = 3
    MAX_LENGTH = 200
    """Longer stretches are cut at their likeliest boundaries."""

    def __init__(self, *, input_width: int, width: int = 16) -> None:
        super().__init__()
        self.project = nn.Linear(input_width, width)
        self.score = nn.Sequential(
            nn.Linear(2 * self.REACH * width, 2 * width), nn.ReLU(), nn.Linear(2 * width, 1)
        )

    def forward(self, vectors: Tensor, doc_starts: np.ndarray) -> Tensor:
        # Rows of zeros between the Docs keep each window within its own.
        places = np.arange(len(vectors)) + self.REACH * np.cumsum(doc_starts)
        projected = self.project(vectors)
        spaced = projected.new_zeros(places[-1] + self.REACH, projected.shape[1])
        spaced = spaced.index_copy(0, self.tensor(places), projected)
        windows = self.tensor((places[:, None] + np.arange(-self.REACH, self.REACH)).ravel())
        return self.score(spaced.index_select(0, windows).view(len(vectors), -1))[:, 0]

    def loss(self, vectors: Tensor, words: Words) -> Tensor:
        known = self.tensor(~words.open_starts & ~words.doc_starts)
        gold = self.tensor(words.sentence_starts).float()
        scores = self(vectors, words.doc_starts)
        return nn.functional.binary_cross_entropy_with_logits(
            scores[known], gold[known], reduction="sum"
        )

    def decode(self, vectors: Tensor, words: Words) -> np.ndarray:
        scores = self(vectors, words.doc_starts).cpu().numpy()
        starts = np.where(words.open_starts, scores > 0, words.sentence_starts) | words.doc_starts
        firsts, lengths = np.flatnonzero(starts), run_lengths(starts)
        too_long = (lengths > self.MAX_LENGTH) & words.open_starts[firsts]
        for first, length in zip(firsts[too_long], lengths[too_long], strict=True):
            starts[first + np.array(best_cuts(scores[first : first + length], self.MAX_LENGTH))] = 1
        return starts
