import os
import sys
import warnings

import pytest
import spacy
import torch
from hypothesis import settings
from thinc.api import fix_random_seed

import spacy_struct
from spacy_struct.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)  # the models here are tiny, and threads only slow them down
os.environ.setdefault("OMP_NUM_THREADS", "1")  # in the commands that the tests start, too
spacy_struct.register_extensions()


@pytest.fixture(autouse=True)
def seed():
    fix_random_seed(0)


@pytest.fixture(scope="session")
def en():
    return spacy.blank("en")


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command, and return its exit status or error, and its output."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["spacy-struct", *map(str, args)])
        monkeypatch.setattr("warnings.formatwarning", warnings.formatwarning)
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr().out

    return run
