"""Cutting text into syllables, in the Tibetan script or in Wylie transliteration."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterator

from ..runtime.lexicon import CACHED_WORDS, normal_form
from ..runtime.script import LETTERS, SHAD, TSHEGS, wylie_converter

AFFIXES = {"འི": "'i", "ར": "r", "ས": "s", "འོ": "'o", "འང": "'ang", "འམ": "'am"}
"""The words that can start inside a syllable, with their Wylie spellings."""

# One line break, with the indentation around it. A blank line is a real boundary.
BREAK = r"[ \t]*(?:\r\n|\r(?!\n)|\n)[ \t]*"
_PART = f"[{LETTERS}\u200b-\u200d\u00ad]"
_MARKS = "\u0f01-\u0f17\u0f1a-\u0f1f\u0f34\u0f36\u0f38\u0f3a-\u0f3d\u0f7f\u0f85\u0fbe-\u0fda"
_CLOSE = f"(?:(?:{BREAK})?[{TSHEGS}]+)?"
UNICODE_UNIT = re.compile(
    f"[{LETTERS}]{_PART}*(?:{BREAK}[{LETTERS}]{_PART}*)*\u0f7f?{_CLOSE}"
    f"|[\u0f20-\u0f33]+{_CLOSE}|[{_MARKS}]"
)
WYLIE_UNIT = re.compile(r"[A-Za-z'’‘](?:[A-Za-z'’‘+~^]|[.-](?=[A-Za-z]))*|\d+|[/|;:!=@#]")
_LINE = re.compile(r"\S+")
_WORD = r"(?:[^\W\d_][\u0300-\u036f]*)+"  # with the accents of decomposed letters
_FOREIGN = re.compile(rf"\d+(?:[.,:]\d+)*|{_WORD}(?:['’]{_WORD})*|\S")

Bounds = tuple[int, int]


@functools.lru_cache(maxsize=CACHED_WORDS)
def unicode_form(unit: str) -> str:
    """A unit as the model sees it. Every mark of punctuation counts as a shad."""
    form = normal_form(re.sub("[\u200b-\u200d\u00ad]", "", unit))
    return form if unicodedata.category(form[0])[0] in "LMN" else SHAD


@functools.lru_cache(maxsize=CACHED_WORDS)
def wylie_form(unit: str) -> str:
    return unicode_form(wylie_converter().toUnicode(re.sub("[’‘]", "'", unit)) or unit)


def unicode_units(text: str, is_known: Callable[[str], bool]) -> list[Bounds]:
    """The syllables, numbers and marks of the Tibetan in a text. Syllables keep their tsheg.

    A line break between two letters lies inside a syllable, unless the lines' own halves make
    better sense: a clause that ends in ཀ or ག has no shad.
    """
    units = [match.span() for match in UNICODE_UNIT.finditer(text)]
    if "\n" not in text and "\r" not in text:
        return units
    return [part for unit in units for part in _split_at_breaks(text, unit, is_known)]


def _split_at_breaks(text: str, unit: Bounds, is_known: Callable[[str], bool]) -> list[Bounds]:
    lines = [match.span() for match in _LINE.finditer(text, *unit)]
    if len(lines) == 1 or is_known(unicode_form(text[slice(*unit)])):
        return [unit]
    starts_syllable = all(unicodedata.category(text[start]) == "Lo" for start, _ in lines)
    return lines if starts_syllable else [unit]


def wylie_units(text: str) -> list[Bounds]:
    return [match.span() for match in WYLIE_UNIT.finditer(text)]


def affix_of(form: str) -> str:
    """The affix that the syllable may end in, or ""."""
    return next((a for a in AFFIXES if form.endswith(a) and len(form) > len(a)), "")


def affix_start(text: str, unit: Bounds, affix: str, wylie: bool) -> int:
    """Where a syllable's affix starts in the text; before the syllable if it is spelled oddly."""
    piece = text[slice(*unit)]
    if wylie:
        return unit[0] + re.sub("[’‘]", "'", piece).rfind(AFFIXES[affix])
    return unit[0] + piece.rfind(affix[0])


def foreign_tokens(text: str, start: int, end: int) -> Iterator[Bounds]:
    """Numbers, runs of letters and single marks, in a stretch that is not Tibetan."""
    return (match.span() for match in _FOREIGN.finditer(text, start, end))
