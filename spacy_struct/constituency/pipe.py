"""The `diora_constituency` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from .. import phrase_vectors, storage
from ..constituents import KIND, Node, store_sentence
from ..errors import StructError
from ..runtime.batching import best_cuts
from ..runtime.bridge import Batch, get_shim, initialize_model
from ..runtime.pipe import TorchPipe
from ..runtime.sentences import ensure_sentences, sentence_bounds
from ..tree import UNLABELLED
from .module import ParseRequest, TrainingSentences
from .phrases import PhraseCharts
from .punctuation import body_length, is_separator
from .sampling import NegativeSampler, count_words


class Sentence(NamedTuple):
    start: int
    end: int
    tokens: list[int]
    """The indices of its words. White space is left out."""
    words: list[str]
    edges: list[int]
    """Where the words are cut into pieces that each get a chart. Trailing marks may be in none."""


class DioraPipe(TorchPipe):
    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "diora_constituency",
        *,
        decode: str = "inside",
        attach_trailing_punctuation: bool = True,
        punctuation_penalty: float = 10.0,
        max_length: int = 100,
        max_train_length: int = 20,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.decode = decode
        self.attach_trailing_punctuation = attach_trailing_punctuation
        self.punctuation_penalty = punctuation_penalty
        self.max_length = max_length
        self.max_train_length = max_train_length
        self.phrases = PhraseCharts(model, max_length, attach_trailing_punctuation)
        phrase_vectors.LOADED.add(self.phrases)

    def reset(self, **learned: Any) -> None:
        super().reset(**learned)
        self._sampler: NegativeSampler | None = None

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        docs = [example.predicted for example in self.read_examples(get_examples)]
        counts = count_words(docs)
        if not counts:
            raise StructError(f"'{self.name}' found no words in the training examples.")
        self.reset(word_counts=counts)
        initialize_model(self.model, docs)

    def _sentences(self, doc: Doc, max_length: int) -> list[Sentence]:
        sentences = []
        for start, end in sentence_bounds(doc):
            tokens = [token for token in doc[start:end] if not token.is_space]
            if words := [token.text for token in tokens]:
                length = body_length(words) if self.attach_trailing_punctuation else len(words)
                after_mark = np.array([False, *map(is_separator, words[: length - 1])])
                edges = [0, *best_cuts(after_mark, max_length), length]
                sentences.append(Sentence(start, end, [t.i for t in tokens], words, edges))
        return sentences

    def _pieces(
        self, docs: Sequence[Doc], sentences: list[list[Sentence]], min_length: int = 1
    ) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """The pieces' lengths, and their words' rows and texts."""
        lengths, rows, words, offset = [], [], [], 0
        for doc, own in zip(docs, sentences, strict=True):
            for sentence in own:
                for start, end in pairwise(sentence.edges):
                    if end - start >= min_length:
                        lengths.append(end - start)
                        rows += [offset + i for i in sentence.tokens[start:end]]
                        words += sentence.words[start:end]
            offset += len(doc)
        return np.array(lengths, dtype=np.int64), np.array(rows, dtype=np.int64), words

    def training_batch(self, examples: Sequence[Example]) -> Batch:
        docs = [example.predicted for example in examples]
        sentences = [self._sentences(doc, self.max_train_length) for doc in docs]
        lengths, rows, _ = self._pieces(docs, sentences, min_length=2)
        if self._sampler is None:
            vectors = self.model.get_ref("vectors")
            self._sampler = NegativeSampler(self.cfg["word_counts"], vectors, self.vocab)
        keys = np.concatenate([doc.to_array("LOWER") for doc in docs])[rows]
        samples = self._sampler.sample(self.model.attrs["negatives"], keys)
        return Batch(docs, rows, TrainingSentences(lengths, *samples))

    def predict(self, docs: Sequence[Doc]) -> list[list[list[Node]]]:
        """For each Doc, the nodes of each sentence."""
        self.require_weights()
        sentences = [self._sentences(doc, self.max_length) for doc in docs]
        lengths, rows, words = self._pieces(docs, sentences)
        request = ParseRequest(
            lengths,
            np.array([is_separator(word) for word in words]),
            float(self.punctuation_penalty),
            self.decode == "inside_outside",
        )
        parses = iter(self.model.predict(Batch(docs, rows, request)) if len(rows) else ())
        return [
            [_nodes(doc, s, [next(parses) for _ in s.edges[1:]]) for s in own]
            for doc, own in zip(docs, sentences, strict=True)
        ]

    def set_annotations(self, docs: Sequence[Doc], parses: list[list[list[Node]]]) -> None:
        fingerprint = get_shim(self.model).fingerprint
        for doc, sentences in zip(docs, parses, strict=True):
            ensure_sentences(doc)
            storage.clear(doc, KIND)
            for nodes in sentences:
                store_sentence(doc, nodes, fingerprint)


def _nodes(doc: Doc, sentence: Sentence, pieces: list[list[tuple[int, int]]]) -> list[Node]:
    """Join the pieces' trees, branching right, and then the trailing marks, one at a time."""
    tokens, edges = sentence.tokens, sentence.edges
    spans = {(i, i + 1) for i in range(len(tokens))}
    for first, piece in zip(edges, pieces, strict=False):
        spans.update((first + start, first + end) for start, end in piece)
        spans.add((first, edges[-1]))
    spans.update((0, end) for end in range(edges[-1], len(tokens) + 1))
    nodes: list[Node] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        token = doc[tokens[start]]
        label = (token.tag_ or token.pos_) if end - start == 1 else ""
        nodes.append((tokens[start], tokens[end - 1] + 1, label or UNLABELLED, None))
    # The root covers the whole sentence, with any white space at its ends.
    if nodes[0][:2] != (sentence.start, sentence.end):
        nodes[: int(len(nodes) > 1)] = [(sentence.start, sentence.end, UNLABELLED, None)]
    return nodes
