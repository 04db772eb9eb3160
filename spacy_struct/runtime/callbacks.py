"""Callbacks for training configs."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch
from spacy.language import Language
from torch import Tensor
from torch.nn.functional import pad

from .hardware import autocast

_LEAST_FILL = 0.75


def create_fast_transformers_v1() -> Callable[[Language], Language]:
    """For `[initialize.after_init]`. On a CPU, spacy-transformers has no mixed precision, and half
    of its time can go on padding."""

    def speed_up(nlp: Language) -> Language:
        for name, pipe in nlp.pipeline:
            if nlp.get_pipe_meta(name).factory == "transformer":
                encoder = pipe.model.transformer  # type: ignore[attr-defined]
                encoder.forward = functools.partial(_forward, encoder)
        return nlp

    return speed_up


def _like_lengths(lengths: Tensor) -> Iterator[Tensor]:
    """Groups of rows, none much shorter than its group's longest."""
    rows = lengths.argsort(descending=True, stable=True)
    while len(rows):
        count = int((lengths[rows] >= _LEAST_FILL * lengths[rows[0]]).sum())
        yield rows[:count]
        rows = rows[count:]


def _forward(encoder: Any, **inputs: Tensor) -> Any:
    """Only the last hidden state is kept, which is all that a listener reads."""
    mask = inputs["attention_mask"] > 0
    lengths = mask.shape[1] - mask.flip(1).int().argmax(dim=1)
    groups = list(_like_lengths(lengths))
    if encoder.device.type != "cpu":
        groups = [torch.cat(groups)]
    states = []
    for rows in groups:
        length = int(lengths[rows[0]])
        with autocast("auto", encoder.device):
            own = {key: value[rows, :length] for key, value in inputs.items()}
            output = type(encoder).forward(encoder, **own)
        states.append(pad(output.last_hidden_state.float(), (0, 0, 0, mask.shape[1] - length)))
    return type(output)(last_hidden_state=torch.cat(states)[torch.cat(groups).argsort()])
