"""The `dhg_relations` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import StructError, warn
from ..relation import MENTIONS_KEY, Entity, Relation, has_relations, set_relations
from ..runtime.batching import consecutive_batches
from ..runtime.bridge import Batch, initialize_model
from ..runtime.lexicon import frequent, normal_form
from ..runtime.pipe import TorchPipe
from ..runtime.sentences import ensure_sentences, word_rows
from .architecture import build_dhg_v1
from .decoding import read_relations
from .encoder import Documents
from .entities import find_mentions, gold_mentions, group_mentions, place_mentions
from .features import ANY_TYPE, AllowedTypes, DocumentReader, Passage
from .lessons import Lesson, excerpts, gold_triples, targets_of
from .module import GoldRelations

_BATCH_WORDS = 10_000


class DhgPipe(TorchPipe):
    bundled = ("en_chem_disease", "dhg_relations", build_dhg_v1)

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "dhg_relations",
        *,
        spans_key: str = MENTIONS_KEY,
        threshold: float | None = None,
        allowed_types: AllowedTypes | None = None,
        scorer: Callable | None = None,
        symmetric: Sequence[str] = (),
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        for label, pairs in (allowed_types or {}).items():
            if any(len(pair) != 2 for pair in pairs):
                raise StructError(
                    f"allowed_types['{label}'] is {pairs}, but it should list [head type, "
                    'tail type] pairs, as in [["Chemical", "Disease"]].'
                )
        self.spans_key = spans_key
        self._threshold = threshold
        self.symmetric = symmetric
        self._type_overrides = allowed_types or {}

    def reset(self, **learned: Any) -> None:
        super().reset(**learned)
        self._reader = DocumentReader(self.cfg)

    @property
    def threshold(self) -> float:
        """The one that you set, or else the one that was tuned for the model, or else 0.5."""
        return self.cfg.get("threshold", 0.5) if self._threshold is None else self._threshold

    @threshold.setter
    def threshold(self, value: float | None) -> None:
        self._threshold = value

    @property
    def label_data(self) -> AllowedTypes:
        return self.cfg.get("allowed_types", {})

    @property
    def allowed_types(self) -> AllowedTypes:
        """Each label's [head type, tail type] pairs: those seen in training, unless overridden."""
        if unknown := sorted(set(self._type_overrides) - set(self.labels)):
            raise StructError(
                f"allowed_types names {unknown}, but the labels of '{self.name}' are "
                f"{list(self.labels)}."
            )
        return {**self.label_data, **self._type_overrides}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, list[list[str]]] | None = None,
        bundled: bool = False,
    ) -> None:
        if bundled:
            self.use_bundled_weights()
            return
        self.use_configured_model()
        examples = self.read_examples(get_examples)
        seen: dict[str, set[tuple[str, str]]] = {}
        types = set()
        for example in examples:
            entities = self._gold_entities(example)
            types |= {m.label_.casefold() for entity in entities for m in entity.mentions}
            for head, tail, label in gold_triples(example.reference, entities, self.symmetric):
                seen.setdefault(label, set()).add((entities[head].label, entities[tail].label))
        allowed = labels or {label: sorted(map(list, seen[label])) for label in seen}
        if not allowed:
            raise StructError(
                f"'{self.name}' found no relations in the training examples. Set doc._.relations "
                "on the reference Docs, and save them with DocBin(store_user_data=True)."
            )
        if unknown := sorted(set(self.symmetric) - set(allowed)):
            raise StructError(f"`symmetric` names {unknown}, but the labels are {sorted(allowed)}.")
        docs = [example.predicted for example in examples]
        forms = frequent((normal_form(token.text) for doc in docs for token in doc), min_count=3)
        self.reset(labels=sorted(allowed), allowed_types=allowed, types=sorted(types), forms=forms)
        sizes = {"n_forms": len(forms), "n_types": len(types), "n_labels": len(allowed)}
        initialize_model(self.model, docs, **sizes)

    def _gold_entities(self, example: Example) -> list[Entity]:
        if not has_relations(example.reference):
            return []
        mentions = gold_mentions(example.reference, self.spans_key)
        return group_mentions(place_mentions(example.predicted, mentions))

    def _read(self, passages: Sequence[Passage]) -> Documents:
        return self._reader.read(passages, self.allowed_types, self.model.attrs.get("max_distance"))

    def training_batch(self, examples: Sequence[Example]) -> Batch:
        docs = [example.predicted for example in examples]
        lessons, rows, offset = [], [], 0
        for example, doc in zip(examples, docs, strict=True):
            entities = self._gold_entities(example)
            triples = gold_triples(example.reference, entities, self.symmetric)
            whole = Lesson(Passage.whole(doc, entities), triples)
            for lesson in (whole, *excerpts(whole, self.model.attrs.get("excerpts", 0))):
                lessons.append(lesson)
                rows.append(offset + lesson.passage.words)
            offset += len(doc)
        arrays = self._read([lesson.passage for lesson in lessons])
        if self.model.attrs["reads_parses"] and any(map(_is_parsed, docs)):
            self.cfg["trained_with_parses"] = True
        gold = GoldRelations(arrays, targets_of(lessons, arrays.pairs, self.labels))
        return Batch(docs, np.concatenate(rows), gold)

    def predict(self, docs: Sequence[Doc]) -> list[list[Relation]]:
        self.require_weights()
        return [
            own for batch in consecutive_batches(docs, _BATCH_WORDS) for own in self._find(batch)
        ]

    def _find(self, docs: Sequence[Doc]) -> list[list[Relation]]:
        relations: list[list[Relation]] = [[] for _ in docs]
        entities = [group_mentions(find_mentions(doc, self.spans_key)) for doc in docs]
        self._check_inputs(docs, entities)
        numbers = [number for number, own in enumerate(entities) if len(own) > 1]
        if not numbers:
            return relations
        chosen = [docs[number] for number in numbers]
        passages = [Passage.whole(docs[number], entities[number]) for number in numbers]
        arrays = self._read(passages)
        if not len(arrays.pairs):
            return relations
        if self.model.attrs["reads_parses"] and not self.cfg.get("trained_with_parses"):
            alone = np.arange(len(arrays.word_forms))  # the WWD edges' weights are untrained
            arrays = arrays._replace(layout=arrays.layout._replace(word_head=alone))
        scores = self.model.predict(Batch(chosen, word_rows(chosen), arrays))
        found = read_relations(
            passages, arrays, scores, self.labels, self.symmetric, self.threshold
        )
        for position, relation in found:
            relations[numbers[position]].append(relation)
        return relations

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return dict(super().score(examples, **{"symmetric": self.symmetric, **kwargs}))

    def set_annotations(self, docs: Sequence[Doc], relations: list[list[Relation]]) -> None:
        for doc, own in zip(docs, relations, strict=True):
            ensure_sentences(doc)
            set_relations(doc, own)

    def _check_inputs(self, docs: Sequence[Doc], entities: list[list[Entity]]) -> None:
        known = {name for pairs in self.allowed_types.values() for pair in pairs for name in pair}
        folded = {name.casefold() for name in known}
        for doc, own in zip(docs, entities, strict=True):
            if len(doc) and self.spans_key not in doc.spans and not doc.has_annotation("ENT_IOB"):
                warn(
                    f"'{self.name}' has no mentions to relate. Put an entity recogniser before it, "
                    f"or set doc.ents or doc.spans['{self.spans_key}']."
                )
            if len(own) < 2:
                continue
            if ANY_TYPE not in known and not any(e.label.casefold() in folded for e in own):
                warn(f"No entity type fits '{self.name}', which knows: {', '.join(sorted(known))}.")
            if self.cfg.get("trained_with_parses") and not _is_parsed(doc):
                warn(
                    f"'{self.name}' was trained with dependency (WWD) edges, and this Doc has no "
                    "parse, so it will be less accurate. Put a parser before it in the pipeline."
                )


def _is_parsed(doc: Doc) -> bool:
    return len(doc) > 0 and doc.has_annotation("DEP")
