"""The registered Thinc architectures. docs/constituency.md describes each setting."""

from functools import partial

from thinc.api import Model

from ..errors import StructError
from ..runtime.bridge import get_shim, wrap_module
from ..runtime.hardware import Precision
from ..runtime.settings import Share, Size, Weight, checked
from .compose import Composition
from .distilled import DistilledDiora, SpanParser
from .grammar import Grammar
from .module import Diora, Loss
from .priors import Branching, Priors


def _require_context_free(vectors: Model) -> None:
    if not vectors.attrs.get("context_free"):
        raise StructError(
            "DIORA needs context-free word vectors: from a listener or an encoder, each word leaks "
            "into the context that must predict it, and the trees are noise. Use "
            "spacy_struct.WordVectors.v1."
        )


def _wrap_diora(vectors: Model, negatives: int, **settings: object) -> Model:
    _require_context_free(vectors)
    model = wrap_module("diora", partial(Diora, **settings), vectors=vectors)  # type: ignore[arg-type]
    model.attrs["negatives"] = negatives
    return model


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
    """The paper's chart."""
    settings = {"composition": composition, "share": share, "loss": loss, "precision": precision}
    return _wrap_diora(vectors, negatives, width=width, **settings)


@checked
def build_diora_v2(
    *,
    vectors: Model,
    width: Size = 128,
    composition: Composition = "pooled_mlp",
    share: bool = True,
    loss: Loss = "softmax",
    negatives: Size = 100,
    sampling_power: Share = 0.5,
    precision: Precision = "auto",
    punctuation_prior: Weight = 1.0,
    branching: Branching = "right",
    branching_bonus: Weight = 0.3,
) -> Model:
    """The same chart, with priors added to its spans' scores in training and in parsing."""
    settings = {"composition": composition, "share": share, "loss": loss, "precision": precision}
    priors = Priors(punctuation_prior, branching, branching_bonus)
    model = _wrap_diora(vectors, negatives, width=width, priors=priors, **settings)
    model.attrs["sampling_power"] = sampling_power
    return model


@checked
def build_grammar_v1(
    *,
    vectors: Model,
    phrases: Size = 24,
    tags: Size = 48,
    classes: Size = 3000,
    guidance: Weight = 0.15,
    warmup_steps: Size = 600,
) -> Model:
    _require_context_free(vectors)
    build = partial(
        Grammar,
        phrases=phrases,
        tags=tags,
        classes=classes,
        guidance=guidance,
        warmup_steps=warmup_steps,
    )
    return wrap_module("grammar", build, vectors=vectors)


@checked
def build_distilled_diora_v1(
    *,
    diora: Model,
    width: Size = 128,
    depth: Size = 2,
    span_width: Size = 64,
    word_dropout: Share = 0.1,
) -> Model:
    if diora.name != "diora":
        raise StructError("The setting 'diora' must be a spacy_struct.DIORA architecture.")
    parser = partial(
        SpanParser, width=width, depth=depth, span_width=span_width, word_dropout=word_dropout
    )
    build = partial(DistilledDiora, build_diora=get_shim(diora).builder, build_parser=parser)
    return wrap_module("distilled_diora", build, vectors=diora.get_ref("vectors"))
