"""Phrases that users write down: "a sentence with a [phrase] in it", or a phrase alone."""

import re
from collections.abc import Callable

from spacy.tokens import Doc, Span

from ..errors import StructError
from ..runtime.tokens import span_at

_MARK = re.compile(r"(?<!\\)[\[\]]")
_ESCAPE = re.compile(r"\\(?=[\[\]])")


def marked_phrase(make_doc: Callable[[str], Doc], text: str) -> Span:
    """The phrase, in a Doc of the text without the marks. A backslash escapes a bracket."""
    marks = _MARK.findall(text)
    if marks not in ([], ["[", "]"]):
        raise StructError(
            f"Mark one phrase in {text!r}, as in 'The cat sat on [the mat].' "
            "Write any other square bracket as \\[ or \\]."
        )
    before, phrase, after = (
        _ESCAPE.sub("", part) for part in (_MARK.split(text) if marks else ("", text, ""))
    )
    if not phrase.strip():
        raise StructError(f"The phrase in {text!r} has no words.")
    start = len(before) + len(phrase) - len(phrase.lstrip())
    return span_at(make_doc(before + phrase + after), start, start + len(phrase.strip()))
