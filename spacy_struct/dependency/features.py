"""From Docs to the parser's input arrays, and from gold annotation to its targets."""

import random
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.lang.lex_attrs import word_shape
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc
from spacy.training import Example

from ..arcs import get_arcs
from ..runtime.alignment import align_tokens
from ..runtime.lexicon import UPOS, Lexicon, frequent, normal_form
from ..runtime.script import has_tibetan, tibetan_root
from ..runtime.sentences import (
    has_sentences,
    may_start,
    sentence_starts,
    starts_on_words,
    word_indices,
)
from .encoder import Words
from .transitions import NO_HEAD

_TAG_ROWS = np.zeros(max(POS_IDS.values()) + 1, dtype=np.int64)
_TAG_ROWS[[POS_IDS[tag] for tag in UPOS]] = np.arange(1, len(UPOS) + 1)
_MAX_MORPHS = 10
_NOMINAL_SUFFIXES = ("པ", "བ", "པོ", "བོ", "མ", "མོ")


def describe_word(text: str) -> list[str]:
    """The form, then pieces that carry over to unseen words."""
    form = normal_form(text)
    syllables = re.split("[་-]", form)
    tibetan = has_tibetan(form)
    if tibetan or len(syllables) > 1:
        first, last = syllables[0], syllables[-1]
    else:
        first, last = form[:4], form[-4:]
    # Only case is taken from the text as written: the rest of its shape varies between editions.
    cased = text if text.lower() != text else form
    shape = f"{word_shape(cased)[:2]}{min(len(syllables), 4)}"
    pieces = [
        f"={form}",
        f"<{first}",
        f">{last}",
        f"#{shape}",
        *(f"{n}{form[-n:]}" for n in (1, 2, 3)),
    ]
    if tibetan:
        core = syllables[-2] if len(syllables) > 1 and last in _NOMINAL_SUFFIXES else last
        pieces += [f"@{core}", f"√{tibetan_root(first)}"]
    return pieces


def describe_morph(text: str) -> list[str]:
    return text.split("|") if "=" in text else []


def learn_features(docs: Sequence[Doc]) -> dict[str, list[str]]:
    """The word pieces and morphological features that get a row of their own."""
    described = {text: describe_word(text) for text in {t.text for doc in docs for t in doc}}
    pieces = (piece for doc in docs for token in doc for piece in described[token.text])
    morphs = (feature for doc in docs for token in doc for feature in token.morph)
    return {"pieces": frequent(pieces, min_count=2), "morphs": frequent(morphs)}


def _columns(doc: Doc) -> np.ndarray:
    """Each token's spelling, tag and features. Transliterated Tibetan is read from its norm."""
    columns = doc.to_array(["ORTH", "POS", "MORPH", "NORM", "LOWER"])
    for i in np.flatnonzero(columns[:, 3] != columns[:, 4]).tolist():
        if "\u0f00" <= doc[i].norm_[:1] <= "\u0fff":
            columns[i, 0] = columns[i, 3]
    return columns[:, :3]


class WordReader:
    def __init__(self, cfg: dict[str, Any]) -> None:
        self.spellings = Lexicon(cfg.get("pieces", ()), describe_word, len(describe_word("ཀ")))
        self.morphs = Lexicon(cfg.get("morphs", ()), describe_morph, _MAX_MORPHS)
        self.finds_sentences = cfg.get("finds_sentences", False)
        common = cfg.get("pieces", ())[:1000]
        self.reads_tibetan = sum(map(has_tibetan, common)) > len(common) / 2

    def knows(self, word: str) -> bool:
        return self.spellings.rows(word)[0] > 0

    def read(self, docs: Sequence[Doc]) -> Words:
        parts = []
        for doc in docs:
            known = has_sentences(doc)
            guess = known or not self.finds_sentences
            starts = sentence_starts(doc) if guess else np.arange(len(doc)) == 0
            parts.append((doc, _columns(doc), starts, known))
        return self._join(parts)

    def read_gold(self, examples: Sequence[Example]) -> Words:
        """The predicted Docs' words, with gold sentences.

        A Doc with no tags takes the gold ones. One with a tagger's keeps them half of the time, so
        that the parser learns to work from both.
        """
        parts = []
        for example in examples:
            doc, gold = example.predicted, example.reference
            columns = _columns(doc)
            source = align_tokens(doc, gold)
            found = source >= 0
            if not doc.has_annotation("POS") or (
                gold.has_annotation("POS") and random.random() < 0.5
            ):
                columns[found, 1:] = _columns(gold)[source[found], 1:]
            starts = sentence_starts(doc)
            if len(doc) and has_sentences(gold):
                numbers = np.zeros(len(doc), dtype=np.int64)
                numbers[found] = np.cumsum(sentence_starts(gold))[source[found]]
                starts = np.diff(np.maximum.accumulate(numbers.clip(1)), prepend=0) > 0
            parts.append((doc, columns, starts, has_sentences(gold)))
        return self._join(parts)

    def _join(self, parts: list[tuple[Doc, np.ndarray, np.ndarray, bool]]) -> Words:
        rows = []
        for doc, columns, starts, known in parts:
            words = word_indices(doc)
            firsts = np.arange(len(words)) == 0
            open_starts = may_start(doc)[words] & (not known)
            rows.append((columns[words], firsts, starts_on_words(starts, words), open_starts))
        columns, *flags = (np.concatenate(column) for column in zip(*rows, strict=True))
        strings = parts[0][0].vocab.strings
        return Words(
            *self.spellings.encode(columns[:, 0], strings),
            _TAG_ROWS[columns[:, 1]],
            *self.morphs.encode(columns[:, 2], strings),
            *flags,
        )


def read_gold_arcs(
    examples: Sequence[Example], words: Words, labels: Sequence[str], unannotated_label: str | None
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's gold head and label number, or -1. Of two heads, the nearer is kept."""
    numbers = {label: number for number, label in enumerate(labels)}
    heads = np.full(len(words.tags), NO_HEAD)
    arc_labels = np.full(len(words.tags), -1)
    sentences = np.cumsum(words.sentence_starts).tolist()
    first = 0
    for example in examples:
        own = word_indices(example.predicted)
        positions = np.full(len(example.predicted) + 1, -1)  # the last serves unaligned tokens
        positions[own] = first + np.arange(len(own))
        aligned = positions[align_tokens(example.reference, example.predicted)]
        arcs = get_arcs(example.reference)
        if arcs and unannotated_label:
            arc_labels[aligned[aligned >= 0]] = numbers[unannotated_label]
        place = aligned.tolist()
        for arc in sorted(arcs, key=lambda arc: -abs(arc.head - arc.dependent)):
            dependent, head = place[arc.dependent], place[arc.head]
            if dependent >= 0:
                arc_labels[dependent] = numbers.get(arc.label, -1)
                if head >= 0 and sentences[head] == sentences[dependent]:
                    heads[dependent] = head
        first += len(own)
    return heads, arc_labels
