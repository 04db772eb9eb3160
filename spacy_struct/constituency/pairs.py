"""The chart's work per split, with backward passes written by hand.

They keep no vector per split, but compute it again, and they add gradients straight into the
tables. So a training step's memory grows with the cells, which are far fewer than the splits.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from .table import View


def dot_products(one: View, other: View) -> Tensor:
    """`one . other`: (splits, ...)."""
    return _DotProducts.apply(one.clock, other.clock, one, other)


def pooled_relu(one: View, other: View, weights: Tensor) -> Tensor:
    """The sum over splits of `weights * relu(one + other)`: (..., width)."""
    return _PooledRelu.apply(one.clock, other.clock, weights, one, other)


def weighted_sum(vectors: Tensor, weights: Tensor) -> Tensor:
    """The sum over the first axis of `weights * vectors`."""
    weights = weights.to(vectors.dtype)
    if vectors.requires_grad:
        return (weights[..., None] * vectors).sum(dim=0)
    # An embedding bag multiplies and adds in one pass, but its own backward pass is slow.
    rows = torch.arange(weights.numel(), device=weights.device).view(len(weights), -1).T
    sums = embedding_bag(
        rows, vectors.flatten(0, -2), mode="sum", per_sample_weights=weights.detach().flatten(1).T
    )
    return sums.view(vectors.shape[1:])


class _DotProducts(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, clock: Tensor, other_clock: Tensor, one: View, other: View) -> Tensor:
        ctx.views = one, other
        return (one.values * other.values).sum(dim=-1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple:
        one, other = ctx.views
        gradient = gradient[..., None].to(one.values.dtype)
        one.gradient.addcmul_(other.values, gradient)
        other.gradient.addcmul_(one.values, gradient)
        return torch.zeros_like(one.clock), torch.zeros_like(other.clock), None, None


class _PooledRelu(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, clock: Tensor, other_clock: Tensor, weights: Tensor, one: View, other: View
    ) -> Tensor:
        ctx.views = one, other
        ctx.save_for_backward(weights)
        return weighted_sum((one.values + other.values).relu_(), weights)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple:
        (one, other), (weights,) = ctx.views, ctx.saved_tensors
        sums = one.values + other.values
        passed = torch.ops.aten.threshold_backward(gradient.expand_as(sums), sums, 0)
        d_weights = sums.mul_(passed).sum(dim=-1).to(weights.dtype)
        for view in (one, other):
            view.gradient.addcmul_(passed, weights[..., None].to(passed.dtype))
        return torch.zeros_like(one.clock), torch.zeros_like(other.clock), d_weights, None, None
