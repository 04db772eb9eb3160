"""Loading pipelines, among them those that are bundled in this folder."""

from collections.abc import Iterable
from glob import glob
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import StructError, require_extra
from ..runtime.bridge import get_shim
from ..runtime.pipe import BUNDLED_FOLDER, TorchPipe

BLANK = "blank:"


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED_FOLDER.glob("*/config.cfg"))


def folder_of(name: str | Path) -> Path:
    """Where a pipeline's files are."""
    if name in bundled_names():
        return BUNDLED_FOLDER / name
    if isinstance(name, str) and name and spacy.util.is_package(name):
        return spacy.util.get_package_path(name.replace("-", "_"))
    if Path(name, "config.cfg").is_file():
        return Path(name)
    raise StructError(
        f"'{name}' is not a pipeline folder, an installed pipeline or a bundled one "
        f"({', '.join(bundled_names()) or 'none'})."
    )


def load(name: str | Path, **kwargs: Any) -> Language:
    """Load a bundled pipeline, an installed one or a folder, with the options of `spacy.load`."""
    if str(name).startswith(BLANK):
        try:
            return spacy.blank(str(name).removeprefix(BLANK))
        except ImportError as error:
            raise StructError(f"spaCy can't load the language of '{name}': {error}") from None
    folder = folder_of(name)
    configs = [*folder.glob("config.cfg"), *folder.glob("*/config.cfg")]  # a package's is deeper
    if any(b'"spacy-transformers.' in path.read_bytes() for path in configs[:1]):
        require_extra("spacy_transformers", "transformers", f"The pipeline '{name}'")
    try:
        return spacy.load(folder if name in bundled_names() else name, **kwargs)
    except StructError:
        raise
    except Exception as error:
        if kwargs:  # the fault may be in those, and spaCy's own error says more
            raise
        cause = " ".join(str(error).split()) or type(error).__name__
        raise StructError(f"Can't load '{name}', which may be damaged: {cause}") from error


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
