"""A tokenizer that stops at syllables, for pipelines that start with the segmenter.

Any tokenizer will do there, but spaCy's own makes a token of each clause, and so adds every clause
that it ever sees to the vocabulary.
"""

import re
from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..runtime.script import STAGE
from ..runtime.tokens import doc_from_bounds
from ..storage import user_data
from .syllables import UNICODE_UNIT, foreign_tokens

_FOREIGN_STRETCH = re.compile(r"[^\s\u0f00-\u0fff]+")


class SyllableTokenizer(DummyTokenizer):
    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str, **kwargs: Any) -> Doc:
        bounds = [match.span() for match in UNICODE_UNIT.finditer(text)]
        if _FOREIGN_STRETCH.search(text):
            edges = [0, *(edge for unit in bounds for edge in unit), len(text)]
            for start, end in zip(edges[::2], edges[1::2], strict=True):
                bounds += foreign_tokens(text, start, end) if end > start else ()
            bounds.sort()
        doc = doc_from_bounds(self.vocab, text, bounds)
        user_data(doc)[STAGE] = "syllables"
        return doc


def create_syllable_tokenizer_v1() -> Callable[[Language], SyllableTokenizer]:
    return lambda nlp: SyllableTokenizer(nlp.vocab)
