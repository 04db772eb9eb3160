"""Wraps a torch module, and the Thinc layers that feed it, as one Thinc model.

The module has two methods, each taking a batch's arrays and one (words, width) tensor per input
layer: `loss` returns a scalar, and `decode` returns predictions.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from torch import Tensor, nn

from ..errors import StructError
from .shim import TorchShim

_SAMPLE_SIZE = 10


class Batch(NamedTuple):
    docs: Sequence[Doc]
    rows: np.ndarray
    """Which tokens of the Docs, laid end to end, the module sees."""
    arrays: Any


def wrap_module(name: str, build: Callable[..., nn.Module], **inputs: Model | None) -> Model:
    """`build` gets the sizes given to `initialize_model`, and each input's `<name>_width`."""
    layers = {key: layer for key, layer in inputs.items() if layer is not None}
    return Model(
        name,
        _forward,
        layers=list(layers.values()),
        refs=dict(layers),
        shims=[TorchShim(build)],
        attrs={"dropout_rate": 0.0},
    )


def get_shim(model: Model) -> TorchShim:
    shim = model.shims[0] if model.shims else None
    if not isinstance(shim, TorchShim):
        raise StructError(f"The model '{model.name}' is not a spacy_struct architecture.")
    return shim


def initialize_model(model: Model, docs: Sequence[Doc], **sizes: Any) -> None:
    """Give the model fresh weights."""
    sample = [doc for doc in docs if doc.text.strip()][:_SAMPLE_SIZE]
    for name in model.ref_names:
        layer = model.get_ref(name)
        layer.initialize(X=docs if layer.attrs.get("context_free") else sample)
        sizes[f"{name}_width"] = int(layer.predict(sample)[0].shape[1])
    get_shim(model).build(sizes)


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Any, Callable]:
    shim = get_shim(model)
    module = shim.module
    module.train(is_train)
    feeds = {
        name: _feed(model.get_ref(name), batch, module.device, is_train) for name in model.ref_names
    }
    inputs = {name: tensor for name, (tensor, _) in feeds.items()}
    if not is_train:
        with torch.inference_mode():
            return module.decode(batch.arrays, **inputs), lambda gradient: None
    shim.set_dropout(model.attrs["dropout_rate"])
    with torch.enable_grad():
        loss = module.loss(batch.arrays, **inputs)

    def backprop(d_loss: float) -> None:
        if loss.requires_grad:
            loss.backward(torch.full_like(loss, d_loss))
        for _, finish in feeds.values():
            finish()

    return loss.item(), backprop


def _feed(
    layer: Model, batch: Batch, device: torch.device, is_train: bool
) -> tuple[Tensor, Callable[[], None]]:
    """Run an input layer. The callback sends the tensor's gradient back through it."""
    docs = batch.docs
    if not is_train:
        # A transformer has no output for a Doc with no words, and its listener fails on that.
        docs = [doc for doc in docs if len(doc)]
        _check_upstream(layer, docs)
    outputs, backprop = layer(docs, is_train)
    tokens = xp2torch(layer.ops.xp.concatenate([out for out in outputs if out.size])).to(device)
    learns = is_train and not layer.attrs.get("context_free")
    tokens.requires_grad_(learns)

    def finish() -> None:
        if learns:
            gradient = torch.zeros_like(tokens) if tokens.grad is None else tokens.grad
            parts = gradient.split([len(out) if out.size else 0 for out in outputs])
            backprop([layer.ops.asarray(torch2xp(part)) for part in parts])

    with torch.set_grad_enabled(is_train):
        return tokens.index_select(0, torch.as_tensor(batch.rows, device=device)), finish


def _check_upstream(layer: Model, docs: Sequence[Doc]) -> None:
    """Listeners answer with zeros when the component that they listen to has not run."""
    names = {node.name for node in layer.walk()}
    if "transformer-listener" in names and any(doc._.trf_data is None for doc in docs):
        missing = "transformer"
    elif "tok2vec-listener" in names and any(doc.tensor.size == 0 for doc in docs):
        missing = "tok2vec"
    else:
        return
    raise StructError(
        f"This model listens to a {missing} component that has not run on the Doc. "
        "Enable it, and place it earlier in the pipeline."
    )
