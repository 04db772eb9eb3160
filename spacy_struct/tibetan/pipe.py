"""The `tibetan_segmenter` component: words, parts of speech and features in one pass."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import StructError, warn
from ..runtime.batching import split_by_lengths
from ..runtime.bridge import Batch, initialize_model
from ..runtime.pipe import TorchPipe
from ..runtime.script import SHAD, has_tibetan, has_tibetan_words
from .architecture import build_tibetan_segmenter_v1
from .features import (
    MAX_STRETCH,
    SyllableReader,
    Text,
    learn_features,
    read_labels,
    tag_names,
    without_marks,
)
from .module import UNKNOWN, GoldSyllables, Labels
from .words import Words, annotate, find_words, rebuild

_UNTAGGED = "X|"
_SHARE_WITHOUT_MARKS = 0.1
_NO_ROWS = np.zeros(0, dtype=np.int64)


class SegmenterPipe(TorchPipe):
    """Returns a new Doc with the same text. A Doc that already has words keeps them."""

    bundled = ("bo_classical", "tibetan_segmenter", build_tibetan_segmenter_v1)

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "tibetan_segmenter",
        *,
        wylie: bool = False,
        set_tags: bool = True,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.wylie = wylie
        self.set_tags = set_tags

    def reset(self, **learned: Any) -> None:
        super().reset(**learned)
        self._reader = SyllableReader(self.cfg)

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
        docs = [example.reference for example in self.read_examples(get_examples)]
        reader = SyllableReader({})
        texts = [reader.cut(doc.text) for doc in docs]
        if not any(text.forms for text in texts):
            raise StructError(f"'{self.name}' found no Tibetan script in the training examples.")
        names = labels or sorted({name for doc in docs for name in tag_names(doc) if name})
        features = learn_features(texts)
        self.reset(labels=names, **features)
        sizes = {f"n_{name}": len(values) for name, values in features.items()}
        initialize_model(self.model, docs, n_tags=len(names) or 1, **sizes)

    def training_batch(self, examples: Sequence[Example]) -> Batch:
        numbers = {name: number for number, name in enumerate(self.labels)}
        labelled = []
        for gold in (example.reference for example in examples):
            text = self._reader.cut(gold.text)
            pair = text, read_labels(text, gold, (numbers.get(n, UNKNOWN) for n in tag_names(gold)))
            labelled.append(
                without_marks(*pair) if random.random() < _SHARE_WITHOUT_MARKS else pair
            )
        texts, labels = zip(*labelled, strict=True)
        syllables = self._reader.read(texts, random.randint(MAX_STRETCH // 2, MAX_STRETCH))
        joined = Labels(*map(np.concatenate, zip(*labels, strict=True)))
        return Batch([], _NO_ROWS, GoldSyllables(syllables, joined))

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]), doc)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            try:
                yield from self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)

    def predict(self, docs: Sequence[Doc]) -> list[tuple[str, Words, bool]]:
        """For each Doc: its text, its Tibetan words, and whether it had words already."""
        self.require_weights()
        settled = [has_tibetan_words(d) and (not self.wylie or has_tibetan(d.text)) for d in docs]
        texts = [self._cut(doc, keep) for doc, keep in zip(docs, settled, strict=True)]
        lengths = [len(text.units) for text in texts]
        labels = Labels(*[_NO_ROWS] * 4)
        if any(lengths):
            labels = self.model.predict(Batch([], _NO_ROWS, self._reader.read(texts)))
        parts = zip(*(split_by_lengths(array, lengths) for array in labels), strict=True)
        return [
            (text.text, find_words(text, Labels(*part), self.labels or [_UNTAGGED]), keep)
            for text, part, keep in zip(texts, parts, settled, strict=True)
        ]

    def set_annotations(
        self, docs: Sequence[Doc], found: list[tuple[str, Words, bool]]
    ) -> list[Doc]:
        results = []
        for doc, (text, words, settled) in zip(docs, found, strict=True):
            doc = doc if settled else rebuild(doc, text, words)
            annotate(
                doc, words, self.set_tags and bool(self.labels) and not doc.has_annotation("POS")
            )
            results.append(doc)
        return results

    def _cut(self, doc: Doc, keep_words: bool) -> Text:
        string = doc.text
        tibetan = has_tibetan(string)
        if (tibetan or not self.wylie) and self._reads_as_wylie(string):
            warn(
                "This text looks like Wylie transliteration, and is being read as foreign words. "
                f'To read it as Tibetan, set nlp.get_pipe("{self.name}").wylie = True, or '
                '"wylie": true in the component\'s config, and use no Tibetan letters.'
            )
        text = self._reader.cut(string, wylie=self.wylie and not tibetan)
        if keep_words and text.units:
            labels = read_labels(text, doc, [UNKNOWN] * len(doc))
            starts = np.where(np.arange(len(text.units)) == 0, 1, labels.starts)
            return text._replace(starts=starts, splits=labels.splits.astype(np.int64))
        return text

    def _reads_as_wylie(self, text: str) -> bool:
        forms = [form for form in self._reader.cut(text[:300], wylie=True).forms if form != SHAD]
        return len(forms) > 1 and sum(map(self._reader.is_known, forms)) >= 0.8 * len(forms)
