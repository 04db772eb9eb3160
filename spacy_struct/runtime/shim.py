"""The link between a torch module and Thinc's optimiser, devices and serialisation."""

import contextlib
import hashlib
from collections.abc import Callable, Iterator
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer, Shim, get_torch_default_device, torch2xp, xp2torch
from torch import nn


class TorchShim(Shim):
    """Holds a module whose sizes are known only once there is data.

    The sizes are saved beside the weights, so loading can build the module first. Weights are
    stored as safetensors, which cannot carry code.
    """

    def __init__(self, build: Callable[..., nn.Module]) -> None:
        super().__init__(None)
        self.builder = build
        self._fingerprint: str | None = None
        self.save_half = False
        """Whether to round the saved weights to float16, which halves the file."""
        self.rate_factor = 1.0
        """How many times the optimiser's learning rate this module gets."""

    @property
    def module(self) -> Any:
        return self._model

    @property
    def settings(self) -> str:
        """The settings that the module is built with, for comparison."""
        return repr(self.builder)

    def build(self, sizes: dict[str, Any]) -> None:
        self.cfg = sizes
        self._model = self.builder(**sizes).to(get_torch_default_device())
        self._fingerprint = None

    @property
    def fingerprint(self) -> str | None:
        """A digest of the current weights."""
        if self._fingerprint is None and self._model is not None:
            self._fingerprint = hashlib.sha256(self._weights()).hexdigest()[:16]
        return self._fingerprint

    def set_dropout(self, rate: float) -> None:
        for layer in self._model.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = rate

    def _parameters(self) -> dict[tuple[int, str], nn.Parameter]:
        named = self._model.named_parameters() if self._model is not None else ()
        return {(self.id, name): parameter for name, parameter in named}

    def finish_update(self, optimizer: Optimizer) -> None:
        touched = {key: p for key, p in self._parameters().items() if p.grad is not None}
        limit = optimizer.grad_clip
        if limit and touched:
            nn.utils.clip_grad_norm_(touched.values(), limit)
        # Thinc would clip again, tensor by tensor, through a second pool of BLAS threads.
        optimizer.grad_clip = 0.0
        try:
            for key, parameter in touched.items():
                assert parameter.grad is not None
                arrays = _flat(parameter.data), _flat(parameter.grad)
                updated, _ = optimizer(key, *arrays, lr_scale=self.rate_factor)
                parameter.data.copy_(xp2torch(updated).view_as(parameter))
                parameter.grad = None
        finally:
            optimizer.grad_clip = limit
        self._fingerprint = None

    @contextlib.contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        swapped = {key: p for key, p in self._parameters().items() if key in params}
        backup = {key: parameter.data.clone() for key, parameter in swapped.items()}
        for key, parameter in swapped.items():
            parameter.data.copy_(xp2torch(params[key]).view_as(parameter))
        self._fingerprint = None
        try:
            yield
        finally:
            for key, parameter in swapped.items():
                parameter.data.copy_(backup[key])
            self._fingerprint = None

    def to_device(self, device_type: str, device_id: int) -> None:
        if self._model is not None:
            self._model.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def _weights(self) -> bytes:
        state = {name: value.cpu().clone() for name, value in self._model.state_dict().items()}
        return safetensors.torch.save(
            {k: v.half() if self.save_half else v for k, v in state.items()}
        )

    def to_bytes(self) -> bytes:
        weights = None if self._model is None else self._weights()
        return srsly.msgpack_dumps({"sizes": self.cfg, "weights": weights})

    def from_bytes(self, data: bytes) -> "TorchShim":
        saved = srsly.msgpack_loads(data)
        self._model = self._fingerprint = None
        if saved["weights"] is not None:
            with torch.random.fork_rng(devices=[]):  # loading leaves the user's seed alone
                self.build(saved["sizes"])
            self._model.load_state_dict(safetensors.torch.load(saved["weights"]))
        return self


def _flat(tensor: torch.Tensor) -> Any:
    """Thinc's optimiser takes only float32 arrays with at least one axis."""
    return torch2xp(tensor.reshape(-1).float())
