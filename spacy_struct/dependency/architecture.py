"""The parser's registered Thinc architecture."""

from functools import partial

from thinc.api import Model

from ..errors import StructError
from ..runtime.bridge import wrap_module
from ..runtime.settings import Count, Share, Size, checked
from .attention import StateAttention
from .encoder import WordEmbedding
from .module import ArcEagerParser
from .state_model import Loss


@checked
def build_arc_eager_v1(
    *,
    tok2vec: Model | None = None,
    word_width: Size = 64,
    tag_width: Size = 24,
    tags: bool = True,
    morphology: bool = True,
    lstm_width: Size = 80,
    lstm_depth: Count = 2,
    hidden_width: Size = 128,
    child_labels: bool = True,
    attend_separate: bool = False,
    attend_crossed: bool = False,
    attend_popped: bool = False,
    attend_history: bool = False,
    attend_semantic: bool = False,
    semantic: Model | None = None,
    attention_width: Size = 32,
    attention_heads: Size = 2,
    attention_depth: Size = 1,
    attention_window: Size = 5,
    loss: Loss = "softmax",
    explore: Share = 0.1,
    word_dropout: Share = 0.15,
    tag_dropout: Share = 0.05,
    morphology_dropout: Share = 0.4,
) -> Model:
    """docs/dependency.md describes each setting."""
    if attention_width % attention_heads:
        raise StructError(
            f"attention_width ({attention_width}) must be a multiple of attention_heads "
            f"({attention_heads})."
        )
    if attend_semantic and semantic is None:
        raise StructError(
            "attend_semantic needs a `semantic` layer of word vectors, such as "
            "spacy_struct.CountVectors.v1 or spacy_struct.SpacyVectors.v1."
        )
    switches = {
        "separate": attend_separate,
        "crossed": attend_crossed,
        "popped": attend_popped,
        "history": attend_history,
        "semantic": attend_semantic,
    }
    additions: list = [name for name, on in switches.items() if on]
    make_attention = partial(
        StateAttention,
        additions=additions,
        width=attention_width,
        heads=attention_heads,
        depth=attention_depth,
        window=attention_window,
    )
    make_embedding = partial(
        WordEmbedding,
        word_width=word_width,
        tag_width=tag_width,
        tags=tags,
        morphology=morphology,
        word_dropout=word_dropout,
        tag_dropout=tag_dropout,
        morphology_dropout=morphology_dropout,
    )
    build = partial(
        ArcEagerParser,
        make_embedding=make_embedding,
        make_attention=make_attention if additions else None,
        lstm_width=lstm_width,
        lstm_depth=lstm_depth,
        hidden_width=hidden_width,
        child_labels=child_labels,
        loss=loss,
        explore=explore,
    )
    semantic = semantic if attend_semantic else None
    return wrap_module("arc_eager", build, tok2vec=tok2vec, semantic=semantic)
