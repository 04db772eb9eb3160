"""Torch layers that the models share. Sequences lie end to end in one array, with no padding."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from .batching import length_buckets


class Module(nn.Module):
    """A torch module that is fed numpy arrays, on whichever device it lives."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)


class Dropout(nn.Dropout):
    """The same as `nn.Dropout`, with a mask that is several times quicker to draw on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p:
            return input
        return input * torch.rand_like(input).ge_(self.p).div_(max(1 - self.p, 1e-6))


def embedding(rows: int, width: int, std: float = 0.1) -> nn.Embedding:
    """A table whose row 0 means "unknown" and stays zero."""
    table = nn.Embedding(rows, width, padding_idx=0)
    table.weight.data.mul_(std)
    return table


def segment_sum(values: Tensor, segments: Tensor, count: int) -> Tensor:
    """Add the rows of `values` (n, width) into `count` rows, as `segments` (n,) directs."""
    return values.new_zeros(count, values.shape[1]).index_add_(0, segments, values)


def segment_mean(values: Tensor, segments: Tensor, count: int) -> Tensor:
    sizes = torch.bincount(segments, minlength=count).clamp(min=1)
    return segment_sum(values, segments, count) / sizes[:, None]


def segment_max(values: Tensor, segments: Tensor, count: int) -> Tensor:
    index = segments[:, None].expand_as(values)
    empty = values.new_zeros(count, values.shape[1])
    return empty.scatter_reduce(0, index, values, "amax", include_self=False)


class BiLSTM(Module):
    """A BiLSTM from (words, input_width) to (words, 2 * width).

    Torch's packed sequences miss its fused CPU kernel. Here each direction is a padded LSTM of its
    own, and the backward one reads reversed sequences, so padding never reaches a word.
    """

    def __init__(self, *, input_width: int, width: int, depth: int) -> None:
        super().__init__()
        widths = [input_width] + [2 * width] * (depth - 1)
        self.forwards = nn.ModuleList(self._lstm(n, width) for n in widths)
        self.backwards = nn.ModuleList(self._lstm(n, width) for n in widths)
        self.dropout = Dropout()

    @staticmethod
    def _lstm(input_width: int, width: int) -> nn.LSTM:
        lstm = nn.LSTM(input_width, width)
        for name, weights in lstm.named_parameters():
            if name.startswith("weight"):
                for gate in weights.data.chunk(4):
                    nn.init.xavier_uniform_(gate)
        return lstm

    def forward(self, words: Tensor, lengths: np.ndarray) -> Tensor:
        grids = list(self._grids(lengths))
        directions = [self._layout([grid[way] for grid in grids], len(words)) for way in (0, 1)]
        for layer, lstms in enumerate(zip(self.forwards, self.backwards, strict=True)):
            words = self.dropout(words) if layer else words
            halves = []
            for lstm, (rows, shapes, back) in zip(lstms, directions, strict=True):
                blocks = words.index_select(0, rows).split([steps * n for steps, n in shapes])
                outputs = [
                    lstm(block.view(*shape, -1))[0].flatten(0, 1)  # (steps * sequences, width)
                    for block, shape in zip(blocks, shapes, strict=True)
                ]
                halves.append(torch.cat(outputs).index_select(0, back))
            words = torch.cat(halves, dim=1)
        return words

    @staticmethod
    def _grids(lengths: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each bucket, the word at each (step, sequence) in both directions; -1 pads."""
        ends = np.cumsum(lengths)
        for bucket in length_buckets(lengths):
            steps = np.arange(lengths[bucket].max())[:, None]
            real = steps < lengths[bucket]
            forward = ends[bucket] - lengths[bucket] + steps
            yield np.where(real, forward, -1), np.where(real, ends[bucket] - 1 - steps, -1)

    def _layout(self, grids: list[np.ndarray], n_words: int) -> tuple[Tensor, list, Tensor]:
        rows = np.concatenate([grid.ravel() for grid in grids])
        back = np.empty(n_words, dtype=np.int64)
        back[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        return self.tensor(rows.clip(0)), [grid.shape for grid in grids], self.tensor(back)
