"""Phrase vectors on demand: a Doc names the model that parsed it, and that model is looked up."""

from collections.abc import Iterable, Sequence
from typing import Protocol
from weakref import WeakSet

import numpy as np
from spacy.tokens import Span

from . import constituents, storage
from .errors import StructError


class PhraseEncoder(Protocol):
    @property
    def fingerprint(self) -> str | None: ...

    def encode_phrases(self, phrases: Sequence[tuple[Span, Span]]) -> np.ndarray: ...

    def mean_word_vectors(self, spans: Sequence[Span]) -> np.ndarray: ...


LOADED: "WeakSet[PhraseEncoder]" = WeakSet()


def find_encoder(span: Span) -> tuple[PhraseEncoder, Span]:
    """The loaded component that parsed this span, and the span's sentence."""
    record = next(iter(storage.read(span.doc, constituents.KIND, covering=span)), None)
    if record is None or record.data["model"] is None:
        raise StructError(
            f"{span.text!r} has no phrase vector: it must lie within one sentence that "
            "diora_constituency has parsed."
        )
    wanted = record.data["model"]
    # The same weights will do, though the same settings too are better.
    for encoder in sorted(LOADED, key=lambda encoder: encoder.fingerprint != wanted):
        if (encoder.fingerprint or "").partition("/")[0] == wanted.partition("/")[0]:
            return encoder, record.span
    raise StructError(
        "Phrase vectors are computed on demand, and the diora_constituency model that parsed this "
        f"Doc (fingerprint {record.data['model']}) is not loaded. Load that pipeline with "
        "spacy.load() and keep a reference to it, or parse the Doc again."
    )


def get_phrase_vector(span: Span) -> np.ndarray:
    encoder, sentence = find_encoder(span)
    return encoder.encode_phrases([(span, sentence)])[0]


def get_phrase_vectors(spans: Iterable[Span]) -> np.ndarray:
    """The vectors of many spans, from any Docs that one model parsed: (spans, width).

    Their sentences' charts are computed in batches, and each only once.
    """
    phrases: list[tuple[Span, Span]] = []
    encoder = sentence = None
    for span in spans:
        if sentence is None or not _holds(sentence, span):
            found, sentence = find_encoder(span)
            if encoder is not None and found is not encoder:
                raise StructError("These spans were parsed by different models.")
            encoder = found
        phrases.append((span, sentence))
    return encoder.encode_phrases(phrases) if encoder else np.zeros((0, 0), dtype=np.float32)


def _holds(sentence: Span, span: Span) -> bool:
    return sentence.doc is span.doc and sentence.start <= span.start and span.end <= sentence.end
