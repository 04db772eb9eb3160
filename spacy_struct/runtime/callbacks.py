"""Callbacks for training configs."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from spacy.language import Language

from .hardware import autocast


def create_bfloat16_transformers_v1() -> Callable[[Language], Language]:
    """For `[initialize.after_init]`. spacy-transformers' own mixed precision needs a GPU."""

    def lower_precision(nlp: Language) -> Language:
        for name, pipe in nlp.pipeline:
            if nlp.get_pipe_meta(name).factory == "transformer":
                encoder = pipe.model.transformer  # type: ignore[attr-defined]
                encoder.forward = functools.partial(_forward, encoder)
        return nlp

    return lower_precision


def _forward(encoder: Any, *args: Any, **kwargs: Any) -> Any:
    with autocast("auto", encoder.device):
        output = type(encoder).forward(encoder, *args, **kwargs)
    for key, value in list(output.items()):
        if isinstance(value, torch.Tensor):
            output[key] = value.float()
    return output
