"""What punctuation says about constituents, with no model."""

import functools
import unicodedata
from collections.abc import Sequence

_SEPARATORS = set(',;:–—―"“”„«»‹›()[]{}、，；：（）「」『』،؛།༎༑༔')
_DIGRAPHS = ("--", "---", "``", "''")
_SYMBOLS = set("%#&@*§‰")  # Unicode calls these punctuation, but they are read as words


def is_separator(word: str) -> bool:
    """Commas, colons, dashes, quotes and brackets. Hyphens and apostrophes join words instead."""
    return word in _SEPARATORS or word in _DIGRAPHS


@functools.lru_cache(maxsize=50_000)
def is_punctuation(word: str) -> bool:
    marks = (unicodedata.category(char)[0] == "P" and char not in _SYMBOLS for char in word)
    return is_separator(word) or all(marks)


def body_length(words: Sequence[str]) -> int:
    """The number of words before the trailing punctuation, and at least one."""
    length = len(words)
    while length > 1 and is_punctuation(words[length - 1]):
        length -= 1
    return length
