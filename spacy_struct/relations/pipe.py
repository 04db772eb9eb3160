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
from ..relation import MENTIONS_KEY, Entity, Relation, get_relations, has_relations, set_relations
from ..runtime.bridge import Batch, initialize_model
from ..runtime.lexicon import frequent, normal_form
from ..runtime.pipe import TorchPipe
from ..runtime.sentences import ensure_sentences, word_rows
from .entities import find_mentions, gold_mentions, group_mentions, match_entities, place_mentions
from .evidence import SentenceIndex
from .features import ANY_TYPE, AllowedTypes, DocumentReader
from .module import GoldRelations


class DhgPipe(TorchPipe):
    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "dhg_relations",
        *,
        spans_key: str = MENTIONS_KEY,
        threshold: float = 0.5,
        allowed_types: AllowedTypes | None = None,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        for label, pairs in (allowed_types or {}).items():
            if any(len(pair) != 2 for pair in pairs):
                raise StructError(
                    f"allowed_types['{label}'] is {pairs}, but it should list [head type, "
                    'tail type] pairs, as in [["Chemical", "Disease"]].'
                )
        self.spans_key = spans_key
        self.threshold = threshold
        self._type_overrides = allowed_types or {}

    def reset(self, **learned: Any) -> None:
        super().reset(**learned)
        self._reader = DocumentReader(self.cfg)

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
    ) -> None:
        examples = self.read_examples(get_examples)
        seen: dict[str, set[tuple[str, str]]] = {}
        types = set()
        for example in examples:
            entities = self._gold_entities(example)
            types |= {m.label_.casefold() for entity in entities for m in entity.mentions}
            for head, tail, label in _gold_triples(example.reference, entities):
                seen.setdefault(label, set()).add((entities[head].label, entities[tail].label))
        allowed = labels or {label: sorted(map(list, seen[label])) for label in seen}
        if not allowed:
            raise StructError(
                f"'{self.name}' found no relations in the training examples. Set doc._.relations "
                "on the reference Docs, and save them with DocBin(store_user_data=True)."
            )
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

    def training_batch(self, examples: Sequence[Example]) -> Batch:
        docs = [example.predicted for example in examples]
        entities = [self._gold_entities(example) for example in examples]
        arrays = self._reader.read(docs, entities, self.allowed_types)
        rows = {(head, tail): row for row, (head, tail) in enumerate(arrays.pairs.tolist())}
        targets = np.zeros_like(arrays.allowed)
        first = 0
        for example, own in zip(examples, entities, strict=True):
            for head, tail, label in _gold_triples(example.reference, own):
                if (pair := (first + head, first + tail)) in rows and label in self.labels:
                    targets[rows[pair], self.labels.index(label)] = True
            first += len(own)
        if self.model.attrs["reads_parses"] and any(map(_is_parsed, docs)):
            self.cfg["trained_with_parses"] = True
        return Batch(docs, word_rows(docs), GoldRelations(arrays, targets))

    def predict(self, docs: Sequence[Doc]) -> list[list[Relation]]:
        self.require_weights()
        relations: list[list[Relation]] = [[] for _ in docs]
        entities = [group_mentions(find_mentions(doc, self.spans_key)) for doc in docs]
        self._check_inputs(docs, entities)
        numbers = [number for number, own in enumerate(entities) if len(own) > 1]
        if not numbers:
            return relations
        chosen = [docs[number] for number in numbers]
        arrays = self._reader.read(chosen, [entities[n] for n in numbers], self.allowed_types)
        if not len(arrays.pairs):
            return relations
        scores = self.model.predict(Batch(chosen, word_rows(chosen), arrays))
        flat = [(number, entity) for number in numbers for entity in entities[number]]
        indexes = {number: SentenceIndex(docs[number]) for number in numbers}
        labels = self.labels
        for row, label in np.argwhere(scores >= self.threshold):
            (number, head), (_, tail) = (flat[i] for i in arrays.pairs[row])
            evidence = indexes[number].evidence(head, tail)
            relations[number].append(
                Relation(head, tail, labels[label], scores[row, label], evidence)
            )
        return relations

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


def _gold_triples(reference: Doc, entities: list[Entity]) -> list[tuple[int, int, str]]:
    """The gold relations whose two ends are among the entities, as indices into them."""
    relations = get_relations(reference)
    heads = match_entities((relation.head for relation in relations), entities)
    tails = match_entities((relation.tail for relation in relations), entities)
    return [
        (head, tail, relation.label)
        for head, tail, relation in zip(heads, tails, relations, strict=True)
        if head is not None and tail is not None
    ]
