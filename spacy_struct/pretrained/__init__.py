"""Loading pipelines, among them those that are bundled in this folder."""

from collections.abc import Iterable
from glob import glob
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import StructError
from ..runtime.bridge import get_shim
from ..runtime.pipe import BUNDLED_FOLDER, TorchPipe


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED_FOLDER.glob("*/config.cfg"))


def load(name: str | Path, **kwargs: Any) -> Language:
    """Load a bundled pipeline, an installed one or a folder, with the options of `spacy.load`."""
    if name in bundled_names():
        return spacy.load(BUNDLED_FOLDER / name, **kwargs)
    if not (spacy.util.is_package(str(name)) or Path(name, "config.cfg").is_file()):
        raise StructError(
            f"'{name}' is not a pipeline folder, an installed pipeline or a bundled one "
            f"({', '.join(bundled_names()) or 'none'})."
        )
    return spacy.load(name, **kwargs)


def expand(patterns: Iterable[str]) -> list[str]:
    """Replace each glob pattern with the folders that it matches."""
    return [
        name
        for pattern in patterns
        for name in ([pattern] if Path(pattern).exists() else sorted(glob(pattern)) or [pattern])
    ]


def slim_copy(nlp: Language) -> Language:
    """The same pipeline with a fresh vocabulary and no paths or scores, set to save as float16."""
    copy = spacy.util.load_model_from_config(nlp.config.copy())
    copy.vocab.lookups = nlp.vocab.lookups
    if nlp.vocab.vectors.size:  # they bring all their strings along
        copy.vocab.vectors = nlp.vocab.vectors
    copy.from_bytes(nlp.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    copy.config["paths"] = dict.fromkeys(copy.config["paths"])
    copy.meta.pop("performance", None)  # those scores assume the training config's gold inputs
    for _, pipe in copy.pipeline:
        if isinstance(pipe, TorchPipe):
            get_shim(pipe.model).save_half = True
    return copy
