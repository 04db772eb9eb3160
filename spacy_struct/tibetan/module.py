"""The segmenter as a torch module: a BiLSTM that labels syllables."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..runtime.layers import BiLSTM, Dropout, Module, embedding, segment_sum

UNKNOWN = -1


class Syllables(NamedTuple):
    """A batch's syllables, end to end."""

    spellings: np.ndarray
    """(distinct, n): the row of the whole syllable, then those of its pieces."""
    spelling_index: np.ndarray
    pairs: np.ndarray
    """(syllables, 2): the rows of the pairs that it makes with the one before and after."""
    lengths: np.ndarray
    """Of the stretches that the BiLSTM reads."""
    starts: np.ndarray
    """1 if a word starts here, 0 if not, UNKNOWN if the model decides."""
    splits: np.ndarray
    """The same for an affix inside the syllable."""


class Labels(NamedTuple):
    starts: np.ndarray
    splits: np.ndarray
    tags: np.ndarray
    """The tag of the word that the syllable's beginning belongs to."""
    affix_tags: np.ndarray


class GoldSyllables(NamedTuple):
    syllables: Syllables
    labels: Labels


class Segmenter(Module):
    def __init__(
        self,
        *,
        syllable_width: int,
        pair_width: int,
        lstm_width: int,
        lstm_depth: int,
        syllable_dropout: float,
        pair_dropout: float,
        n_pieces: int,
        n_pairs: int,
        n_tags: int,
    ) -> None:
        super().__init__()
        self.syllable_dropout, self.pair_dropout = syllable_dropout, pair_dropout
        self.pieces = embedding(n_pieces + 1, syllable_width)
        self.pairs = embedding(n_pairs + 1, pair_width)
        width = syllable_width + 2 * pair_width
        self.lstm = BiLSTM(input_width=width, width=lstm_width, depth=lstm_depth)
        self.dropout = Dropout()
        self.boundaries = nn.Linear(2 * lstm_width, 2)
        self.tags = nn.Linear(2 * lstm_width, n_tags)
        self.affix_tags = nn.Linear(2 * lstm_width, n_tags)

    def forward(self, syllables: Syllables) -> Tensor:
        forms, pairs = syllables.spellings[syllables.spelling_index, 0], syllables.pairs
        if self.training:
            forms = forms * (np.random.random(len(forms)) >= self.syllable_dropout)
            kept = np.random.random(len(forms) + 1) >= self.pair_dropout  # each pair shows twice
            pairs = pairs * np.stack([kept[:-1], kept[1:]], axis=1)
        pieces = self.pieces(self.tensor(syllables.spellings[:, 1:])).sum(dim=1)
        pieces = pieces.index_select(0, self.tensor(syllables.spelling_index))
        parts = self.pieces(self.tensor(forms)) + pieces, self.pairs(self.tensor(pairs)).flatten(1)
        return self.dropout(self.lstm(self.dropout(torch.cat(parts, dim=1)), syllables.lengths))

    def loss(self, gold: GoldSyllables) -> Tensor:
        """The loss per syllable."""
        syllables, labels = gold
        if not len(syllables.starts):
            return torch.zeros(())
        vectors = self(syllables)
        undecided = self.tensor(np.stack([syllables.starts, syllables.splits], axis=1) == UNKNOWN)
        targets = self.tensor(np.stack([labels.starts, labels.splits], axis=1)).float()
        logits = self.boundaries(vectors)
        loss = 2 * binary_cross_entropy_with_logits(
            logits[undecided], targets[undecided], reduction="sum"
        )
        for layer, tags in ((self.tags, labels.tags), (self.affix_tags, labels.affix_tags)):
            rows = self.tensor(np.flatnonzero(tags != UNKNOWN))
            scores = layer(vectors.index_select(0, rows))
            loss = loss + cross_entropy(scores, self.tensor(tags)[rows], reduction="sum")
        return loss / len(vectors)

    def decode(self, syllables: Syllables) -> Labels:
        """A word takes the tag that its syllables, added up, like best."""
        vectors = self(syllables)
        likely = (self.boundaries(vectors) > 0).cpu().numpy()
        splits = np.where(syllables.splits == UNKNOWN, likely[:, 1], syllables.splits == 1)
        starts = np.where(syllables.starts == UNKNOWN, likely[:, 0], syllables.starts == 1)
        starts[1:] |= splits[:-1] & (syllables.starts[1:] == UNKNOWN)  # an affix ends its word
        words = np.cumsum(starts) - 1
        pooled = segment_sum(vectors, self.tensor(words), int(words[-1]) + 1)
        pooled /= self.tensor(np.bincount(words)[:, None])
        affix_tags = np.full(len(starts), UNKNOWN)
        affix_tags[splits] = (
            self.affix_tags(vectors[self.tensor(splits)]).argmax(dim=1).cpu().numpy()
        )
        return Labels(
            starts, splits, self.tags(pooled).argmax(dim=1).cpu().numpy()[words], affix_tags
        )
