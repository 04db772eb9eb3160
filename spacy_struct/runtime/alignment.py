"""Matching the tokens of a predicted Doc with those of its reference."""

import numpy as np
from spacy.tokens import Doc

from .script import TSHEGS


def token_places(doc: Doc) -> list[tuple[int, int]]:
    """Each token's offsets, counted without white space or a closing Tibetan tsheg."""
    places, position = [], 0
    for token in doc:
        text = "".join(token.text.split())
        places.append((position, position + len(text.rstrip(TSHEGS) or text)))
        position += len(text)
    return places


def align_tokens(source: Doc, target: Doc) -> np.ndarray:
    """For each token of `source`, the token of `target` over the same text, or -1."""
    if np.array_equal(source.to_array("ORTH"), target.to_array("ORTH")):
        return np.arange(len(source))
    index = {place: i for i, place in enumerate(token_places(target)) if place[0] < place[1]}
    return np.array([index.get(place, -1) for place in token_places(source)], dtype=np.int64)
