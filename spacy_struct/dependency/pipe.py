"""The `tibetan_arc_eager` component. Despite its name, it parses any language it is trained on."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..arcs import ROOT_LABEL, UNSPECIFIED_LABEL, get_arcs, set_parse
from ..errors import StructError, warn
from ..runtime.batching import split_by_lengths
from ..runtime.bridge import Batch, initialize_model
from ..runtime.lexicon import UPOS
from ..runtime.pipe import TorchPipe
from ..runtime.script import has_tibetan, needs_segmenting
from ..runtime.sentences import has_sentences, sentence_starts, word_indices, word_rows
from .architecture import build_arc_eager_v1
from .features import WordReader, learn_features, read_gold_arcs
from .module import GoldParse

Parse = tuple[np.ndarray, np.ndarray]
"""For each word of a Doc, its head among the words and its label's number."""


class ArcEagerPipe(TorchPipe):
    bundled = ("bo_classical", "tibetan_arc_eager", build_arc_eager_v1)

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "tibetan_arc_eager",
        *,
        unannotated_label: str | None = None,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.unannotated_label = unannotated_label

    def reset(self, **learned: Any) -> None:
        super().reset(**learned)
        self._reader = WordReader(self.cfg)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        bundled: bool = False,
    ) -> None:
        if bundled:
            return self.use_bundled_weights()
        examples = self.read_examples(get_examples)
        docs = [example.reference for example in examples]
        if labels is None:
            labels = [a.label for doc in docs for a in get_arcs(doc) if a.head != a.dependent]
        if not labels:
            raise StructError(
                f"'{self.name}' found no arcs in the training examples. Give the reference Docs "
                "heads and deps, or doc._.arcs; save the latter with DocBin(store_user_data=True)."
            )
        names = sorted({*labels, *filter(None, [self.unannotated_label])})
        features = learn_features(docs)
        finds_sentences = any(has_sentences(doc) and sentence_starts(doc)[1:].any() for doc in docs)
        self.reset(labels=names, finds_sentences=finds_sentences, **features)
        initialize_model(
            self.model,
            [example.predicted for example in examples],
            n_pieces=len(features["pieces"]),
            n_tags=len(UPOS),
            n_morphs=len(features["morphs"]),
            n_labels=len(names),
            finds_sentences=finds_sentences,
        )

    def _require_words(self, docs: Sequence[Doc], fix: str) -> None:
        reader = self._reader
        if reader.reads_tibetan and any(needs_segmenting(doc, reader.knows) for doc in docs):
            raise StructError(
                f"'{self.name}' needs words, and this Tibetan text is not split into them. {fix}"
            )

    def training_batch(self, examples: Sequence[Example]) -> Batch:
        docs = [example.predicted for example in examples]
        self._require_words(
            docs,
            'Read the corpus with spacy_struct.Corpus.v1 and given = ["words"], or list '
            '"tibetan_segmenter" under annotating_components (`annotates` in nlp.update).',
        )
        words = self._reader.read_gold(examples)
        arcs = read_gold_arcs(examples, words, self.labels, self.unannotated_label)
        return Batch(docs, word_rows(docs), GoldParse(words, *arcs))

    def predict(self, docs: Sequence[Doc]) -> list[Parse | None]:
        """A Tibetan model passes over other text that has a parse, so as to share a pipeline."""
        self.require_weights()
        passed = [self._reader.reads_tibetan and _is_parsed_and_foreign(doc) for doc in docs]
        parses = iter(self._parse([d for d, own in zip(docs, passed, strict=True) if not own]))
        return [None if own else next(parses) for own in passed]

    def _parse(self, docs: Sequence[Doc]) -> list[Parse]:
        self._require_words(
            docs,
            f'Use spacy_struct.load("bo_classical"), or nlp.add_pipe("tibetan_segmenter", '
            f'before="{self.name}"), or make the Doc from a list of words.',
        )
        if self._reader.reads_tibetan and any(map(_is_other_script, docs)):
            warn(
                f"'{self.name}' was trained on the Tibetan script, and this text has none. For "
                'Wylie, put "tibetan_segmenter" before it, with its `wylie` setting on.'
            )
        lengths = [len(word_indices(doc)) for doc in docs]
        heads = labels = np.zeros(0, dtype=np.int64)
        if any(lengths):
            heads, labels = self.model.predict(
                Batch(docs, word_rows(docs), self._reader.read(docs))
            )
            heads = heads - np.repeat(np.cumsum(lengths) - lengths, lengths)
        parts = split_by_lengths(heads, lengths), split_by_lengths(labels, lengths)
        return list(zip(*parts, strict=True))

    def set_annotations(self, docs: Sequence[Doc], parses: Sequence[Parse | None]) -> None:
        names = np.array([*self.labels, UNSPECIFIED_LABEL, ROOT_LABEL], dtype=object)
        for doc, parse in zip(docs, parses, strict=True):
            if parse is None:
                continue
            word_heads, word_labels = parse
            words = word_indices(doc)
            heads = _white_space_heads(doc, words)
            heads[words] = words[word_heads]
            labels = np.full(len(doc), -2)
            labels[words] = word_labels
            labels[heads == np.arange(len(doc))] = -1
            set_parse(doc, heads, names[labels])


def _is_parsed_and_foreign(doc: Doc) -> bool:
    return doc.has_annotation("DEP") and not any(has_tibetan(token.norm_) for token in doc)


def _is_other_script(doc: Doc) -> bool:
    if doc.has_annotation("POS") or any(has_tibetan(token.norm_) for token in doc):
        return False
    return sum(token.is_alpha for token in doc) > 2


def _white_space_heads(doc: Doc, words: np.ndarray) -> np.ndarray:
    """White space hangs from the word before it, or at a sentence's start from the next one."""
    heads = np.arange(len(doc))
    if len(words) < len(doc):
        starts = sentence_starts(doc) if has_sentences(doc) else heads == 0
        sentences = np.cumsum(starts)
        firsts = np.flatnonzero(starts)
        for i in np.setdiff1d(heads, words):
            place = int(np.searchsorted(words, i))
            near = [w for w in words[max(place - 1, 0) : place + 1] if sentences[w] == sentences[i]]
            heads[i] = near[0] if near else firsts[sentences[i] - 1]
    return heads
