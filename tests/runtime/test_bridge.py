"""The traps of wrapping torch in Thinc."""

import numpy as np
import pytest
import spacy
import torch
from helpers import DIORA, PARSER
from thinc.api import SGD, Adam, set_dropout_rate

from spacy_struct.errors import StructError
from spacy_struct.runtime import hardware
from spacy_struct.runtime.bridge import Batch, get_shim, initialize_model, wrap_module
from spacy_struct.runtime.layers import Dropout, Module

BATCH = Batch([], np.zeros(0, dtype=int), np.arange(1000))


class Toy(Module):
    def __init__(self, size):
        super().__init__()
        self.vector = torch.nn.Parameter(torch.zeros(size))
        self.scalar = torch.nn.Parameter(torch.tensor(0.0, dtype=torch.float64))
        self.dropout = Dropout()

    def loss(self, integers):
        self.kept = self.dropout(torch.ones(len(integers)))
        return 3 * self.vector[self.tensor(integers[:1])].sum() + 4 * self.scalar

    def decode(self, integers):
        return self.dropout(torch.ones(len(integers)))


@pytest.fixture
def model():
    model = wrap_module("toy", Toy)
    initialize_model(model, [], size=2)
    return model


def step(model, optimizer):
    model.begin_update(BATCH)[1](1.0)
    model.finish_update(optimizer)
    return get_shim(model).module


def test_dropout_reaches_torch_in_training_only(model):
    set_dropout_rate(model, 0.5)
    kept = step(model, SGD(0.0)).kept
    assert set(kept.tolist()) == {0, 2}
    assert 400 < kept.count_nonzero() < 600
    assert model.predict(BATCH).eq(1).all()
    assert not get_shim(model).module.training


def test_clipping_is_global_and_takes_scalar_and_double_parameters(model):
    optimizer = SGD(1.0, grad_clip=1.0)
    module = step(model, optimizer)
    assert (module.vector[0].item(), module.scalar.item()) == pytest.approx((-0.6, -0.8), abs=1e-5)
    assert optimizer.grad_clip == 1.0


def test_averages_are_used_and_then_put_back(model):
    optimizer = Adam(0.1, use_averages=True)
    for _ in range(5):
        module = step(model, optimizer)
    last, fingerprint = module.scalar.item(), get_shim(model).fingerprint
    with model.use_params(optimizer.averages):
        assert last < module.scalar.item() < 0
        assert get_shim(model).fingerprint != fingerprint
    assert (module.scalar.item(), get_shim(model).fingerprint) == (last, fingerprint)


def test_an_unbuilt_model_loads(model):
    module = step(model, SGD(1.0))
    loaded = wrap_module("toy", Toy).from_bytes(model.to_bytes())
    assert get_shim(loaded).module.vector.equal(module.vector)


def test_modules_are_built_on_thincs_device(monkeypatch):
    monkeypatch.setattr("spacy_struct.runtime.shim.get_torch_default_device", lambda: "meta")
    model = wrap_module("toy", Toy)
    initialize_model(model, [], size=2)
    assert get_shim(model).module.tensor(np.arange(2)).device.type == "meta"


@pytest.mark.parametrize(
    ("factory", "config", "message"),
    [
        (PARSER, {"model": {"lstm_depth": "3"}}, "'lstm_depth' is '3'.*integer"),
        (PARSER, {"model": {"explore": 2.0}}, "'explore' is 2.0.*equal to 1"),
        (DIORA, {"max_length": "3"}, "'max_length' is '3'"),
    ],
)
def test_settings_are_checked_strictly(factory, config, message):
    with pytest.raises(StructError, match=message):
        spacy.blank("en").add_pipe(factory, config=config)


@pytest.mark.parametrize("fast", [True, False])
def test_bfloat16_follows_the_hardware(monkeypatch, fast):
    monkeypatch.setattr(hardware, "has_fast_bfloat16", lambda device: fast)
    with hardware.autocast("auto", torch.device("cpu")):
        assert ((torch.ones(2, 2) @ torch.ones(2, 2)).dtype == torch.bfloat16) == fast
