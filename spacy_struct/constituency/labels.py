"""Phrase labels from a few examples: each phrase takes the label of the nearest one."""

from collections.abc import Callable, Mapping, Sequence

import torch
from spacy.tokens import Doc, Span
from torch.nn.functional import normalize

from ..constituents import Node
from ..errors import StructError
from .marked import marked_phrase
from .phrases import PhraseCharts

# Of the outside vector, beside the inside one. With more, an example that is given alone, and so
# has a sentence's outside, attracts only sentences.
_CONTEXT_WEIGHT = 0.3


def _nearest(phrases: torch.Tensor, examples: torch.Tensor) -> list[int]:
    """By cosine, once what all the examples share is taken away."""
    weights = torch.tensor([1, _CONTEXT_WEIGHT]).repeat_interleave(examples.shape[1] // 2)
    phrases, examples = ((own - examples.mean(dim=0)) * weights for own in (phrases, examples))
    return (phrases @ normalize(examples, dim=1).T).argmax(dim=1).tolist()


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
        for (nodes, index), example in zip(places, _nearest(vectors, known), strict=True):
            start, end, _, score = nodes[index]
            nodes[index] = start, end, self.labels[example], score
