"""Word, part-of-speech and feature F1, matched by character offset."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..runtime.alignment import token_places
from ..runtime.metrics import prefixed, set_prf
from .syllables import UNICODE_UNIT

Item = tuple[int, tuple[int, int], str, str]
_KEYS = ("word_p", "word_r", "word_f", "pos_f", "features_f")


def make_segmentation_scorer() -> Callable:
    return score_segmentation


def score_segmentation(
    examples: Iterable[Example], *, baseline: Callable[[Doc], Doc] | None = None, **kwargs: Any
) -> dict[str, Any]:
    """Words are compared without their closing tsheg, and punctuation is left out.

    `pos_f` also needs the right part of speech, and `features_f` all the features besides.
    """
    predicted: list[Item] = []
    gold: list[Item] = []
    for number, example in enumerate(examples):
        if UNICODE_UNIT.search(example.reference.text):
            predicted += _items(
                number, baseline(example.reference) if baseline else example.predicted
            )
            gold += _items(number, example.reference)
    scores: dict[str, Any] = dict.fromkeys(_KEYS)
    if gold:
        scores |= prefixed("word", set_prf([i[:2] for i in predicted], [i[:2] for i in gold]))
    if any(item[2] for item in gold) and any(item[2] for item in predicted):
        scores["pos_f"] = set_prf([i[:3] for i in predicted], [i[:3] for i in gold])["f"]
        scores["features_f"] = set_prf(predicted, gold)["f"]
    return scores


def _items(number: int, doc: Doc) -> list[Item]:
    return [
        (number, place, token.pos_, str(token.morph))
        for token, place in zip(doc, token_places(doc), strict=True)
        if not (token.is_space or token.is_punct)
    ]
