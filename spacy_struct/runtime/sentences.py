"""Words and sentences as the models see them. White-space tokens are not words."""

import functools
from collections.abc import Sequence

import numpy as np
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from .script import SHADS


@functools.cache
def _sentencizer() -> Sentencizer:
    shads = [a + b for a in SHADS for b in ("", *SHADS)]
    return Sentencizer(punct_chars=[*Sentencizer.default_punct_chars, *shads])


def has_sentences(doc: Doc) -> bool:
    """Whether the Doc marks some sentence start, or says of every token that it starts none."""
    flags = doc.to_array("SENT_START")[1:]
    return bool((flags == 1).any() or flags.all())


def may_start(doc: Doc) -> np.ndarray:
    """Flags the tokens that have not been marked as starting no sentence."""
    return doc.to_array("SENT_START").astype(np.int64) >= 0


def sentence_starts(doc: Doc) -> np.ndarray:
    """A flag per token: the Doc's own boundaries, or where it has none, those of punctuation."""
    if not len(doc):
        return np.zeros(0, dtype=bool)
    if has_sentences(doc):
        starts = doc.to_array("SENT_START") == 1
    else:
        starts = np.array(_sentencizer().predict([doc])[0], dtype=bool)
        # White space stays with the sentence before it.
        for i in np.flatnonzero(doc.to_array("IS_SPACE")):
            if i and starts[i]:
                starts[i], starts[i + 1 : i + 2] = False, True
        starts &= may_start(doc)
    starts[0] = True
    return starts


def sentence_bounds(doc: Doc) -> list[tuple[int, int]]:
    starts = np.flatnonzero(sentence_starts(doc)).tolist()
    return list(zip(starts, [*starts[1:], len(doc)], strict=False))


def set_sentences(doc: Doc, starts: np.ndarray) -> None:
    if len(doc):
        doc.from_array(["SENT_START"], np.where(starts, 1, -1).astype(np.uint64))  # type: ignore[arg-type]


def ensure_sentences(doc: Doc) -> None:
    if not has_sentences(doc):
        set_sentences(doc, sentence_starts(doc))


def word_indices(doc: Doc) -> np.ndarray:
    """The indices of the tokens that are words."""
    return np.flatnonzero(doc.to_array("IS_SPACE") == 0)


def word_rows(docs: Sequence[Doc]) -> np.ndarray:
    """The same for Docs laid end to end."""
    return np.flatnonzero(np.concatenate([doc.to_array("IS_SPACE") for doc in docs]) == 0)


def starts_on_words(starts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Turn a flag per token into a flag per word, moving starts off white space."""
    return np.diff(np.cumsum(starts)[words], prepend=0) > 0
