"""The `diora_constituency` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from .. import storage
from ..constituents import KIND, Node, phrase_bounds, store_sentences
from ..errors import StructError, warn
from ..runtime.batching import consecutive_batches
from ..runtime.bridge import Batch, get_shim, initialize_model
from ..runtime.pipe import TorchPipe
from ..runtime.sentences import ensure_sentences
from ..runtime.vectors import build_count_vectors_v1
from .architecture import build_diora_v1
from .grids import Bounds
from .labels import Labeller
from .phrases import PhraseCharts
from .requests import ParseRequest, Sentences, TextLesson, TreeLesson
from .sampling import NegativeSampler, count_words, vectors_of
from .sentences import Sentence, find_sentences, join_pieces, leaf_labels, make_nodes

_BATCH_WORDS = 20_000


def _default_model() -> Model:
    return build_diora_v1(vectors=build_count_vectors_v1())


class DioraPipe(TorchPipe):
    bundled = ("en_trees", "diora_constituency", _default_model)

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
        use_chart: bool = False,
        threshold: float = 0.0,
        constraints: Sequence[str] = (),
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.decode = decode
        self.attach_trailing_punctuation = attach_trailing_punctuation
        self.punctuation_penalty = punctuation_penalty
        self.max_length = max_length
        self.max_train_length = max_train_length
        self.use_chart = use_chart
        self.threshold = threshold
        self.constraints = constraints
        self.phrases = PhraseCharts(self._current_model, max_length, attach_trailing_punctuation)
        self._labeller: Labeller | None = None

    def _current_model(self) -> Model:
        return self.model

    def set_label_examples(
        self, examples: Mapping[str, Sequence[str]] | None, make_doc: Callable[[str], Doc]
    ) -> None:
        self._labeller = Labeller(examples, make_doc, self.phrases) if examples else None

    def reset(self, **learned: Any) -> None:
        super().reset(**learned)
        self._sampler: NegativeSampler | None = None

    @property
    def has_phrase_vectors(self) -> bool:
        return self.model.name != "grammar"

    @property
    def _learns_from_trees(self) -> bool:
        return self.model.name != "diora"

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        bundled: bool = False,
        diora: str | None = None,
    ) -> None:
        """`diora` is the trained pipeline whose chart and vectors a distilled model keeps."""
        if bundled:
            self.use_bundled_weights()
            return
        self.use_configured_model()
        examples = self.read_examples(get_examples)
        docs = [example.predicted for example in examples]
        counts = count_words(docs)
        if not counts:
            raise StructError(f"'{self.name}' found no words in the training examples.")
        if self._learns_from_trees and not any(storage.has(eg.reference, KIND) for eg in examples):
            raise StructError(
                f"'{self.name}' found no trees in the training examples, and this architecture "
                "learns from them. Make them with `spacy-struct vote`."
            )
        if self.model.name == "distilled_diora":
            self.reset()
            self._adopt_diora(diora)
            return
        self.reset(word_counts=counts)
        initialize_model(self.model, docs)
        if self.model.name == "grammar":
            vectors = vectors_of(counts, self.model.get_ref("vectors"), self.vocab)
            get_shim(self.model).module.learn_classes(vectors, np.array(list(counts.values())))

    def _adopt_diora(self, path: str | None) -> None:
        pipes = spacy.load(path).pipeline if path and Path(path, "config.cfg").is_file() else []
        models = [p.model for _, p in pipes if isinstance(p, DioraPipe) and p.cfg["trained"]]
        if not models or models[0].name != "diora":
            raise StructError(
                f"A distilled model needs a trained DIORA pipeline's folder, and got {path!r}. "
                f"Set `diora` under [initialize.components.{self.name}]."
            )
        shim, source = get_shim(self.model), get_shim(models[0])
        vectors, own_vectors = models[0].get_ref("vectors"), self.model.get_ref("vectors")
        own = shim.builder.keywords["build_diora"]  # type: ignore[attr-defined]
        if (repr(own), own_vectors.name) != (source.settings, vectors.name):
            raise StructError(f"The settings under `model.diora` are not those of {path}.")
        own_vectors.from_bytes(vectors.to_bytes())
        shim.build(source.cfg)
        shim.module.diora.load_state_dict(source.module.state_dict())

    def _constraints(self, doc: Doc) -> list[Span]:
        groups = (doc.ents if key == "ents" else doc.spans.get(key, ()) for key in self.constraints)
        return [span for group in groups for span in group]

    def _pieces(
        self, docs: Sequence[Doc], sentences: list[list[Sentence]], min_length: int = 1
    ) -> tuple[np.ndarray, Sentences, list[list[Bounds]]]:
        """The pieces' rows among the Docs' tokens, the pieces, and each one's given spans."""
        rows, pieces, spans, offset = [], [], [], 0
        for doc, own in zip(docs, sentences, strict=True):
            for sentence in own:
                for part, given in sentence.pieces():
                    if part.stop - part.start >= min_length:
                        rows += [offset + i for i in sentence.tokens[part]]
                        pieces.append(sentence.words[part])
                        spans.append(given)
            offset += len(doc)
        return np.array(rows, dtype=np.int64), Sentences.of(pieces), spans

    def training_batch(self, examples: Sequence[Example]) -> Batch:
        if self._learns_from_trees:
            return self._tree_batch([example.reference for example in examples])
        docs = [example.predicted for example in examples]
        limits = self.max_train_length, self.attach_trailing_punctuation
        rows, pieces, _ = self._pieces(docs, [find_sentences(doc, *limits) for doc in docs], 2)
        if self._sampler is None:
            vectors, power = (
                self.model.get_ref("vectors"),
                self.model.attrs.get("sampling_power", 0.75),
            )
            self._sampler = NegativeSampler(self.cfg["word_counts"], vectors, self.vocab, power)
        keys = np.concatenate([doc.to_array("LOWER") for doc in docs])[rows]
        samples = self._sampler.sample(self.model.attrs["negatives"], keys)
        return Batch(docs, rows, TextLesson(pieces, *samples))

    def _tree_batch(self, docs: list[Doc]) -> Batch:
        """The word vectors are context-free, so they can be read from the Docs with the trees."""
        if not any(storage.has(doc, KIND) for doc in docs):
            warn(
                f"'{self.name}' holds a model that learns from trees, and these examples have "
                "none. To train DIORA on raw text, call nlp.initialize(get_examples) first."
            )
        limits = self.max_length, self.attach_trailing_punctuation
        sentences = [
            [s for s in find_sentences(doc, *limits, tree=phrase_bounds(doc)) if s.spans]
            for doc in docs
        ]
        rows, pieces, spans = self._pieces(docs, sentences, 2)
        return Batch(docs, rows, TreeLesson(pieces, spans))

    def predict(self, docs: Sequence[Doc]) -> list[list[list[Node]]]:
        """For each Doc, the nodes of each sentence."""
        self.require_weights()
        parses = []
        for batch in consecutive_batches(docs, _BATCH_WORDS):
            parses += self._parse(batch)
        return parses

    def _parse(self, docs: Sequence[Doc]) -> list[list[list[Node]]]:
        limits = self.max_length, self.attach_trailing_punctuation
        sentences = [find_sentences(d, *limits, constraints=self._constraints(d)) for d in docs]
        rows, pieces, constraints = self._pieces(docs, sentences)
        request = ParseRequest(
            pieces,
            constraints,
            self.use_chart,
            float(self.punctuation_penalty),
            self.decode == "inside_outside",
        )
        found = self.model.predict(Batch(docs, rows, request)) if len(rows) else {}
        trees = (found[number] for number in range(len(found)))
        parses = [
            [
                make_nodes(
                    s, join_pieces(s, [next(trees) for _ in s.edges[1:]]), tags, self.threshold
                )
                for s in own
            ]
            for own, tags in zip(sentences, map(leaf_labels, docs), strict=True)
        ]
        if self._labeller:
            self._labeller(docs, parses)
        return parses

    def set_annotations(self, docs: Sequence[Doc], parses: list[list[list[Node]]]) -> None:
        fingerprint = self.phrases.fingerprint
        for doc, sentences in zip(docs, parses, strict=True):
            ensure_sentences(doc)
            storage.clear(doc, KIND)
            store_sentences(doc, sentences, fingerprint)
