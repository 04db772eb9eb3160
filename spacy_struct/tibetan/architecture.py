"""The segmenter's registered Thinc architecture."""

from functools import partial

from thinc.api import Model

from ..runtime.bridge import wrap_module
from ..runtime.settings import Share, Size, checked
from .module import Segmenter


@checked
def build_tibetan_segmenter_v1(
    *,
    syllable_width: Size = 64,
    pair_width: Size = 24,
    lstm_width: Size = 80,
    lstm_depth: Size = 2,
    syllable_dropout: Share = 0.1,
    pair_dropout: Share = 0.3,
) -> Model:
    """docs/tibetan.md describes each setting."""
    build = partial(
        Segmenter,
        syllable_width=syllable_width,
        pair_width=pair_width,
        lstm_width=lstm_width,
        lstm_depth=lstm_depth,
        syllable_dropout=syllable_dropout,
        pair_dropout=pair_dropout,
    )
    return wrap_module("tibetan_segmenter", build)
