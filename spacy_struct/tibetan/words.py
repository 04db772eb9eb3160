"""From labelled syllables to a Doc of words."""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc

from ..runtime.script import SHAD, STAGE, TSHEGS
from ..runtime.sentences import has_sentences, set_sentences
from ..runtime.tokens import copy_spans, doc_from_bounds
from ..storage import user_data
from .features import Text
from .module import Labels
from .syllables import Bounds, affix_of

_SOLID = re.compile(r"\S+")


class Words(NamedTuple):
    """The Tibetan words of a text."""

    bounds: list[Bounds]
    tags: list[str]
    spellings: list[str]
    """For Wylie input, each word in the Tibetan script."""


def find_words(text: Text, labels: Labels, tag_names: Sequence[str]) -> Words:
    bounds: list[Bounds] = []
    tags: list[str] = []
    spellings: list[str] = []
    columns = (array.tolist() for array in labels)
    rows = zip(text.units, text.forms, *columns, strict=True)
    for i, (unit, form, starts, splits, tag, affix_tag) in enumerate(rows):
        cut = text.affix_start(i) if splits else unit[1]
        stem_end = unit[0] + len(text.text[unit[0] : cut].rstrip()) if splits else cut
        if cut <= unit[0]:
            splits, stem_end = False, unit[1]
        if starts:
            bounds.append((unit[0], stem_end))
            tags.append("PUNCT|" if form == SHAD else tag_names[tag])
        else:
            bounds[-1] = (bounds[-1][0], stem_end)
        if splits:
            bounds.append((cut, unit[1]))
            tags.append(tag_names[affix_tag])
        if text.wylie:
            affix = affix_of(form) if splits else ""
            stem = form.removesuffix(affix)
            spellings.append(stem if starts else spellings.pop() + TSHEGS[0] + stem)
            spellings += [affix] * splits
    return Words(bounds, tags, spellings)


def rebuild(doc: Doc, text: str, words: Words) -> Doc:
    """A Doc with these words. Between them the old tokens stay, and what lies on spans is kept."""
    edges = [0, *(edge for word in words.bounds for edge in word), len(text)]
    gaps = [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if text[a:b].strip()]
    bounds = list(words.bounds)
    if gaps:
        offsets = doc.to_array("IDX").astype(np.int64)
        for start, end in gaps:
            inner = offsets[np.searchsorted(offsets, start + 1) : np.searchsorted(offsets, end)]
            cuts = [start, *inner.tolist(), end]
            for a, b in itertools.pairwise(cuts):
                bounds += (match.span() for match in _SOLID.finditer(text, a, b))
        bounds.sort()
    new = doc_from_bounds(doc.vocab, text, bounds)
    new.user_data = {key: value for key, value in doc.user_data.items() if key != STAGE}
    for name in ("cats", "user_hooks", "user_span_hooks", "user_token_hooks", "_context"):
        setattr(new, name, getattr(doc, name))  # `_context` is what `pipe(as_tuples=True)` carries
    copy_spans(doc, new)
    if len(doc) > 1 and has_sentences(doc):
        set_sentences(new, np.isin(new.to_array("IDX"), [s.start_char for s in doc.sents]))
    return new


def annotate(doc: Doc, words: Words, set_tags: bool) -> None:
    """Give the tokens that start where the words do their tags, and their Tibetan spellings."""
    firsts = [start for start, _ in words.bounds]
    if words.spellings:
        spelled = dict(zip(firsts, words.spellings, strict=True))
        for token in doc:
            token.norm_ = spelled.get(token.idx, token.norm_)
    if not set_tags and not doc.has_annotation("POS"):
        user_data(doc)[STAGE] = "words"  # otherwise the tags say so
    elif set_tags and len(doc):
        tag_at = dict(zip(firsts, words.tags, strict=True))
        offsets = doc.to_array("IDX").tolist()
        names = [
            tag_at.get(offset) or _tag_by_spelling(doc[i].text) for i, offset in enumerate(offsets)
        ]
        codes = {}
        for name in set(names):
            tag, features = name.split("|", 1)
            codes[name] = (POS_IDS[tag], doc.vocab.morphology.add(features))
        columns: Any = np.array([codes[name] for name in names], dtype=np.uint64)
        doc.from_array(["POS", "MORPH"], columns)


def _tag_by_spelling(text: str) -> str:
    """For tokens that are not Tibetan."""
    kind = unicodedata.category(text[0])[0]
    return "SPACE|" if text.isspace() else {"N": "NUM|", "P": "PUNCT|", "S": "SYM|"}.get(kind, "X|")
