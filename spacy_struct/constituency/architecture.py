"""DIORA's registered Thinc architecture."""

from functools import partial

from thinc.api import Model

from ..errors import StructError
from ..runtime.bridge import wrap_module
from ..runtime.hardware import Precision
from ..runtime.settings import Size, checked
from .compose import Composition
from .module import Diora, Loss


@checked
def build_diora_v1(
    *,
    vectors: Model,
    width: Size = 128,
    composition: Composition = "pooled_mlp",
    share: bool = True,
    loss: Loss = "softmax",
    negatives: Size = 100,
    precision: Precision = "auto",
) -> Model:
    """docs/constituency.md describes each setting."""
    if not vectors.attrs.get("context_free"):
        raise StructError(
            "DIORA needs context-free word vectors: from a listener or an encoder, each word leaks "
            "into the context that must predict it, and the trees are noise. Use "
            "spacy_struct.WordPieceVectors.v1, SpacyVectors.v1 or CountVectors.v1."
        )
    build = partial(
        Diora, width=width, composition=composition, share=share, loss=loss, precision=precision
    )
    model = wrap_module("diora", build, vectors=vectors)
    model.attrs["negatives"] = negatives
    return model
