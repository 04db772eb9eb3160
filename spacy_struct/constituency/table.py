"""Chart storage that autograd can read and write without copying.

Ordinary autograd answers every slice of a chart with a zero-filled gradient of the whole chart,
and stacking the cells instead copies each once per split. A `Table` hands out views, and gathers
their gradients in one shared buffer.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

Index = tuple[int | slice, ...]


class _Gradient:
    """The gradient of a whole table, allocated when the backward pass first needs it."""

    def __init__(self, values: Tensor) -> None:
        self.values = values
        self.buffer: Tensor | None = None

    def at(self, index: Index) -> Tensor:
        if self.buffer is None:
            self.buffer = torch.zeros_like(self.values)
        return self.buffer[index]


class _Write(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, clock: Tensor, cells: Tensor, shared: _Gradient, index: Index) -> Tensor:
        ctx.shared, ctx.index = shared, index
        # `.data` keeps earlier views, whose cells don't change, valid for the backward pass.
        shared.values.data[index] = cells
        return clock.clone()

    @staticmethod
    def backward(ctx: Any, tick: Tensor) -> tuple:
        gradient = ctx.shared.at(ctx.index)
        cells = gradient.clone()
        gradient.zero_()
        return tick, cells, None, None


class View(NamedTuple):
    """Some of a table's cells. A function of them must take `clock` as an input."""

    clock: Tensor
    shared: _Gradient
    where: Index

    @property
    def values(self) -> Tensor:
        return self.shared.values.data[self.where]

    @property
    def gradient(self) -> Tensor:
        """Where a backward pass adds the cells' gradient, in place."""
        return self.shared.at(self.where)

    def read(self) -> Tensor:
        """The cells, for ordinary autograd."""
        return _Read.apply(self.clock, self)


class _Read(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, clock: Tensor, view: View) -> Tensor:
        ctx.view = view
        return view.values

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple:
        ctx.view.gradient.add_(gradient)
        return torch.zeros_like(ctx.view.clock), None


class Table:
    """A tensor whose cells are each written once, before they are read."""

    def __init__(self, shape: tuple[int, ...], like: Tensor) -> None:
        self._values = like.new_empty(shape)
        self._gradient = _Gradient(self._values)
        # Every read depends on the clock, and every write advances it. So the backward pass reaches
        # a write only after all the reads that followed it.
        self._clock = like.new_zeros((), dtype=torch.float32)

    def __setitem__(self, index: Index, cells: Tensor) -> None:
        if cells.requires_grad:
            self._clock = _Write.apply(self._clock, cells, self._gradient, index)
        else:
            self._values.data[index] = cells

    def __getitem__(self, index: Index) -> View:
        return View(self._clock, self._gradient, index)
