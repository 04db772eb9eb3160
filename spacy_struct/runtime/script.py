"""The facts of the Tibetan script that more than one component needs."""

import functools
import itertools
import re
from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc, Token

from ..storage import user_data

TSHEGS = "་༌"
SHAD = "།"
SHADS = "།༎༏༐༑༒༔༈"
LETTERS = "\u0f00\u0f18\u0f19\u0f35\u0f37\u0f39\u0f3e-\u0f7e\u0f80-\u0f84\u0f86-\u0fbc\u0fc6"
"""As a character class: consonants, vowels and the signs that combine with them."""
STAGE = ("._.", "spacy_struct.tokens", None, None)
"""The `user_data` key under which a Doc may say that its tokens are "syllables" or "words"."""

_LETTER = re.compile(f"[{LETTERS}]")
_TIBETAN_BLOCK = re.compile("[\u0f00-\u0fff]")
_CLAUSE = re.compile(f"[{LETTERS}][{TSHEGS}]?[{SHADS}]|[{SHADS}][{LETTERS}]")
_INNER_TSHEG = re.compile(f"[{TSHEGS}][{LETTERS}]")
_FOLDS = str.maketrans(
    {"\u0f80": "\u0f72", "\u0f35": None, "\u0f37": None, **dict.fromkeys(SHADS, SHAD)}
)
_VOWELS = re.compile("[\u0f71-\u0f84]")
_PREFIX = re.compile("^[གདབམའ](?=[\u0f40-\u0f6c].)")
_PLAIN_STOPS = str.maketrans("ཁགཆཇཐདཕབཚཛ", "ཀཀཅཅཏཏཔཔཙཙ")


def has_tibetan(text: str) -> bool:
    return _LETTER.search(text) is not None


@functools.cache
def wylie_converter() -> Any:
    import pyewts

    return pyewts.pyewts()


def to_wylie(token: Token) -> str:
    """For display. Other scripts give nothing."""
    if not _TIBETAN_BLOCK.search(token.text):
        return ""
    wylie = wylie_converter().toWylie(token.text).strip()
    # An affix closes the syllable before it, and has no vowel of its own.
    affixed = token.i and has_tibetan(token.nbor(-1).text_with_ws[-1])
    return wylie[0] if affixed and wylie in ("sa", "ra") else wylie


def fold_tibetan(text: str) -> str:
    """Drop the closing tsheg and emphasis marks, and fold the reversed i and the kinds of shad."""
    return text.translate(_FOLDS).rstrip(TSHEGS) or text


def tibetan_root(syllable: str) -> str:
    """Roughly what a verb's stems share: no prefix, vowel, past suffix, voicing or aspiration."""
    consonants = _PREFIX.sub("", _VOWELS.sub("", syllable))
    if len(consonants) > 2 and consonants[-1] in "སད":
        consonants = consonants[:-1]
    return consonants.translate(_PLAIN_STOPS)


def has_tibetan_words(doc: Doc) -> bool:
    """Whether someone has already split the Doc's Tibetan into words.

    Tags, a Doc made from a list of words, or two words with no space between them all say so,
    unless many tokens still hold a shad among their letters.
    """
    if STAGE in user_data(doc):
        return user_data(doc)[STAGE] == "words"
    tokens = [token for token in doc if has_tibetan(token.text)]
    touching = any(a.idx + len(a) == b.idx for a, b in itertools.pairwise(tokens))
    claimed = touching or doc.has_unknown_spaces or doc.has_annotation("POS")
    return claimed and not _holds_clauses([token.text for token in tokens])


def needs_segmenting(doc: Doc, is_word: Callable[[str], bool]) -> bool:
    """Whether the Doc's Tibetan tokens are syllables or clauses, rather than words.

    Text with a space after each word is fine, and is known by its tokens being mostly short or
    familiar.
    """
    if STAGE in user_data(doc):
        return not has_tibetan_words(doc) and has_tibetan(doc.text)
    if doc.has_annotation("POS"):
        return False
    texts = [token.text for token in doc if has_tibetan(token.text)]
    strange = sum(bool(_INNER_TSHEG.search(text)) and not is_word(text) for text in texts)
    return (strange > 0.3 * len(texts) or _holds_clauses(texts)) and not has_tibetan_words(doc)


def _holds_clauses(texts: list[str]) -> bool:
    return sum(_CLAUSE.search(text) is not None for text in texts) > 0.2 * len(texts)
