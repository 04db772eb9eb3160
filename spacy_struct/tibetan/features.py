"""From text to the segmenter's input arrays, and from gold words to its targets."""

import functools
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..runtime.batching import best_cuts
from ..runtime.lexicon import CACHED_WORDS, Lexicon, frequent
from ..runtime.script import SHAD
from .module import UNKNOWN, Labels, Syllables
from .syllables import (
    BREAK,
    Bounds,
    affix_of,
    affix_start,
    unicode_form,
    unicode_units,
    wylie_form,
    wylie_units,
)

MAX_STRETCH = 64
_WYLIE_TSHEG = re.compile(f" |{BREAK}")
_LINE_BREAK = re.compile(BREAK)
_affix_of = functools.lru_cache(maxsize=CACHED_WORDS)(affix_of)


class Text(NamedTuple):
    """A text's syllables, and what their spelling and spacing already settle."""

    text: str
    wylie: bool
    units: list[Bounds]
    forms: list[str]
    starts: np.ndarray
    splits: np.ndarray

    def affix_start(self, i: int) -> int:
        return affix_start(self.text, self.units[i], _affix_of(self.forms[i]), self.wylie)


def describe_syllable(form: str) -> list[str]:
    """The form, then pieces that carry over to unseen syllables."""
    stem = _stem(form)
    sanskrit = re.search("[\u0f71\u0f7e\u0f83\u0f4a-\u0f4e\u0f65\u0fb5\u0fb7]", form) is not None
    kind = f"#{sanskrit:d}{form.isnumeric():d}{min(len(form), 6)}"
    return [f"={form}", f"~{stem}", f"<{form[:2]}", f"1{form[-1:]}", f"2{form[-2:]}", kind]


@functools.lru_cache(maxsize=CACHED_WORDS)
def _stem(form: str) -> str:
    return form.removesuffix(_affix_of(form))


def _pairs(forms: Sequence[str]) -> list[str]:
    """The second syllable stands without a possible affix, which a word's identity ignores."""
    return [f"{first} {_stem(second)}" for first, second in pairwise(forms)]


def learn_features(texts: Sequence[Text]) -> dict[str, list[str]]:
    describe = functools.cache(describe_syllable)
    pieces = (piece for text in texts for form in text.forms for piece in describe(form))
    pairs = (pair for text in texts for pair in _pairs(text.forms))
    return {"pieces": frequent(pieces, min_count=2), "pairs": frequent(pairs, min_count=2)}


class SyllableReader:
    def __init__(self, cfg: dict[str, Any]) -> None:
        self.spellings = Lexicon(
            cfg.get("pieces", ()), describe_syllable, len(describe_syllable("a"))
        )
        self.pairs = {pair: row for row, pair in enumerate(cfg.get("pairs", ()), start=1)}

    def is_known(self, form: str) -> bool:
        return self.spellings.rows(form)[0] > 0

    def cut(self, text: str, wylie: bool = False) -> Text:
        units = wylie_units(text) if wylie else unicode_units(text, self.is_known)
        to_form = wylie_form if wylie else unicode_form
        forms = [to_form(text[start:end]) for start, end in units]
        starts = np.full(len(units), UNKNOWN)
        splits = np.array([UNKNOWN if _affix_of(form) else 0 for form in forms], dtype=np.int64)
        if units:
            edges = np.array(units)
            marks = np.array([form == SHAD for form in forms])
            starts[0] = 1
            starts[1:][marks[1:] | marks[:-1]] = 1
            joiner = _WYLIE_TSHEG if wylie else _LINE_BREAK
            for i in np.flatnonzero(
                (edges[1:, 0] > edges[:-1, 1]) & (starts[1:] == UNKNOWN)
            ).tolist():
                if not joiner.fullmatch(text, units[i][1], units[i + 1][0]):
                    starts[i + 1] = 1
        return Text(text, wylie, units, forms, starts, splits)

    def read(self, texts: Sequence[Text], max_stretch: int = MAX_STRETCH) -> Syllables:
        index: dict[str, int] = {}
        spelling_index, pairs, lengths = [], [], []
        for text in (text for text in texts if text.forms):
            spelling_index += [index.setdefault(form, len(index)) for form in text.forms]
            rows = [0, *(self.pairs.get(pair, 0) for pair in _pairs(text.forms)), 0]
            pairs.append(np.stack([rows[:-1], rows[1:]], axis=1))
            marks = np.array([form == SHAD for form in text.forms])
            after_marks = np.append(False, marks[:-1] & ~marks[1:])
            lengths += np.diff([0, *best_cuts(after_marks, max_stretch), len(marks)]).tolist()
        return Syllables(
            self.spellings.table(index),
            np.array(spelling_index, dtype=np.int64),
            np.concatenate(pairs or [np.zeros((0, 2), dtype=np.int64)]),
            np.array(lengths, dtype=np.int64),
            np.concatenate([text.starts for text in texts]),
            np.concatenate([text.splits for text in texts]),
        )


def tag_names(doc: Doc) -> list[str]:
    """Each token's part of speech and features as one label, such as "ADP|Case=Gen"."""
    return [f"{token.pos_}|{token.morph}" if token.pos else "" for token in doc]


def read_labels(text: Text, doc: Doc, tags: Iterable[int]) -> Labels:
    """Label the syllables of a Doc's text from the Doc's tokens and their tag numbers."""
    offsets = doc.to_array("IDX").astype(np.int64)
    numbers = np.fromiter(tags, dtype=np.int64, count=len(doc))
    firsts = np.array([start for start, _ in text.units], dtype=np.int64)
    owners = np.searchsorted(offsets, firsts, side="right") - 1
    token_at = {offset: i for i, offset in enumerate(offsets.tolist())}
    affixes = np.full(len(firsts), -1)
    for i in np.flatnonzero(text.splits == UNKNOWN).tolist():
        start = text.affix_start(i)
        affixes[i] = token_at.get(start, -1) if start > firsts[i] else -1
    splits = affixes >= 0
    affix_tags = np.where(splits, numbers[affixes], UNKNOWN)
    return Labels(offsets[owners] == firsts, splits, numbers[owners], affix_tags)


def without_marks(text: Text, labels: Labels) -> tuple[Text, Labels]:
    """The same words as an edition with no shad would have them."""
    keep = np.flatnonzero([form != SHAD for form in text.forms])
    starts = np.where(np.arange(len(keep)) == 0, 1, UNKNOWN)
    units, forms = [text.units[i] for i in keep], [text.forms[i] for i in keep]
    bare = Text(text.text, text.wylie, units, forms, starts, text.splits[keep])
    return bare, Labels(*(array[keep] for array in labels))
