"""Phrase similarity: how often a gold span's nearest neighbours carry its label."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..constituents import sentence_trees
from ..errors import StructError
from ..phrase_vectors import find_encoder
from ..relation import MENTIONS_KEY

KS = (1, 10, 100)
_BLOCK = 1024


def make_phrase_similarity_scorer() -> Callable:
    return score_phrase_similarity


def score_phrase_similarity(
    examples: Iterable[Example], *, base_only: bool = False, **kwargs: Any
) -> dict[str, Any]:
    """`phrase_p@K` for the model's vectors, and `mean_vector_p@K` for the mean of its inputs.

    The spans are the gold tree's phrases of two words or more; without a tree, the gold mentions.
    `base_only` keeps the phrases that hold no other phrase, which are much like chunks.
    """
    phrases, labels, encoder = [], [], None
    for example in examples:
        for gold, label in _labelled_spans(example.reference, base_only):
            span = example.predicted.char_span(gold.start_char, gold.end_char)
            if span is not None:
                try:
                    encoder, sentence = find_encoder(span)
                except StructError:  # it crosses a predicted sentence boundary
                    continue
                phrases.append((span, sentence))
                labels.append(label)
    if encoder is None:
        return {f"{name}_p@{k}": None for name in ("phrase", "mean_vector") for k in KS}
    vectors = {
        "phrase": encoder.encode_phrases(phrases),
        "mean_vector": encoder.mean_word_vectors([span for span, _ in phrases]),
    }
    return {
        f"{name}_p@{k}": value
        for name in vectors
        for k, value in precision_at(vectors[name], labels, KS).items()
    }


def precision_at(
    vectors: np.ndarray, labels: Sequence[str], ks: Sequence[int]
) -> dict[int, float | None]:
    """The mean share of each item's K nearest others, by cosine, that have its label."""
    units = torch.nn.functional.normalize(torch.from_numpy(vectors))
    classes = torch.from_numpy(np.unique(labels, return_inverse=True)[1])
    reach = min(max(ks), len(units) - 1)
    hits = torch.zeros(reach, dtype=torch.int64)
    for rows in torch.arange(len(units)).split(_BLOCK):
        cosines = units[rows] @ units.T
        cosines[torch.arange(len(rows)), rows] = -torch.inf
        hits += (classes[cosines.topk(reach).indices] == classes[rows, None]).sum(dim=0)
    return {k: int(hits[:k].sum()) / (k * len(units)) if k <= reach else None for k in ks}


def _labelled_spans(doc: Doc, base_only: bool) -> Iterator[tuple[Span, str]]:
    """Each span once, under its highest label."""
    trees = sentence_trees(doc)
    nodes = [node for tree in trees for node in tree.walk()]
    if base_only:
        nodes = [node for node in nodes if not any(child.children for child in node.children)]
    spans = [(node.span, node.label) for node in nodes]
    if not trees:
        spans = [(span, span.label_) for span in doc.spans.get(MENTIONS_KEY, doc.ents)]
    seen = set()
    for span, label in spans:
        if len(span) > 1 and (span.start, span.end) not in seen:
            seen.add((span.start, span.end))
            yield span, label
