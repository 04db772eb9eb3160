"""Phrase labels from a few examples: each phrase takes the label of the nearest one."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from spacy.tokens import Doc, Span

from ..constituents import Node
from ..errors import StructError
from .marked import marked_phrase
from .phrases import PhraseCharts


class Labeller:
    def __init__(
        self,
        examples: Mapping[str, Sequence[str]],
        make_doc: Callable[[str], Doc],
        charts: PhraseCharts,
    ) -> None:
        if empty := [label for label in examples if not (label and examples[label])]:
            raise StructError(
                f"In label_examples, the label '{empty[0]}' is empty or has no phrase."
            )
        self.charts = charts
        self.labels = [label for label in examples for _ in examples[label]]
        spans = [marked_phrase(make_doc, text) for own in examples.values() for text in own]
        self._examples = [([token.text for token in s.doc], s.start, s.end) for s in spans]
        self._known: tuple[str | None, torch.Tensor] | None = None

    def _example_vectors(self, like: Doc) -> torch.Tensor:
        if self._known is None or self._known[0] != self.charts.fingerprint:
            docs = [(Doc(like.vocab, words=words), i, j) for words, i, j in self._examples]
            vectors = self.charts.encode_phrases([(doc[i:j], doc[:]) for doc, i, j in docs])
            self._known = self.charts.fingerprint, torch.from_numpy(vectors)
        return self._known[1]

    def __call__(self, docs: Sequence[Doc], parses: list[list[list[Node]]]) -> None:
        """Relabel the nodes of two words or more, in place."""
        phrases: list[tuple[Span, Span]] = []
        places: list[tuple[list[Node], int]] = []
        for doc, sentences in zip(docs, parses, strict=True):
            for nodes in sentences:
                sentence = doc[nodes[0][0] : nodes[0][1]]
                for index, (start, end, _, _) in enumerate(nodes):
                    if end - start > 1:
                        phrases.append((doc[start:end], sentence))
                        places.append((nodes, index))
        if not phrases:
            return
        known = self._example_vectors(docs[0])
        vectors = torch.from_numpy(self.charts.encode_phrases(phrases))
        inside = slice(known.shape[1] // 2)
        nearest: np.ndarray = (vectors[:, inside] @ known[:, inside].T).argmax(dim=1).numpy()
        for (nodes, index), example in zip(places, nearest.tolist(), strict=True):
            start, end, _, score = nodes[index]
            nodes[index] = start, end, self.labels[example], score
