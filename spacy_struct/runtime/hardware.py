"""Choices that depend on the machine: numeric precision, and threads after a fork."""

import functools
import os
from typing import Literal

import torch

Precision = Literal["auto", "float32", "bfloat16"]


@functools.cache
def has_fast_bfloat16(device_type: str) -> bool:
    """Whether the hardware multiplies bfloat16 itself. Emulation is slower than float32."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device_type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


def autocast(precision: Precision, device: torch.device) -> torch.autocast:
    """A context in which matrix products run at the given precision."""
    low = precision == "bfloat16" or (precision == "auto" and has_fast_bfloat16(device.type))
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=low)


@functools.cache
def make_forking_safe() -> None:
    """A forked child inherits torch's thread pool without its threads, and would wait for them."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
