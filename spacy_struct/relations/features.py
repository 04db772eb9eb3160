"""From Docs and their entities to DHG's input arrays."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..relation import Entity
from ..runtime.lexicon import Lexicon, normal_form
from ..runtime.sentences import sentence_starts, starts_on_words, word_indices
from .candidates import all_pairs, near_pairs
from .encoder import Documents
from .entities import places_of
from .graph import Layout
from .salience import salience

AllowedTypes = Mapping[str, Sequence[Sequence[str]]]
"""For each label, its [head type, tail type] pairs."""
ANY_TYPE = "*"


class Passage(NamedTuple):
    """What the model reads as one document: a Doc, or in training also a sentence of one."""

    doc: Doc
    words: np.ndarray
    entities: list[Entity]

    @classmethod
    def whole(cls, doc: Doc, entities: list[Entity]) -> "Passage":
        return cls(doc, word_indices(doc), entities)


def _describe(text: str) -> list[str]:
    return [normal_form(text)]


class DocumentReader:
    """Entity types match without regard to case."""

    def __init__(self, cfg: dict[str, Any]) -> None:
        self.forms = Lexicon(cfg.get("forms", ()), _describe, 1)
        self.types = {name: row for row, name in enumerate(cfg.get("types", ()), start=1)}
        self.labels = cfg["labels"]

    def read(
        self, passages: Sequence[Passage], allowed_types: AllowedTypes, max_distance: int | None
    ) -> Documents:
        layouts, keys, saliences = [], [], []
        n_words = n_sentences = n_entities = 0
        for number, (doc, words, own) in enumerate(passages):
            layout = _layout(doc, words, own)
            shifts = (n_sentences, n_words, number, n_words, n_words, n_entities, number)
            layouts.append([array + shift for array, shift in zip(layout, shifts, strict=True)])
            keys.append(doc.to_array("ORTH")[words])
            sentences = layout.word_sentence[layout.mention_start]
            saliences.append(salience(own, sentences, len(layout.sentence_doc)))
            n_words += len(words)
            n_sentences += len(layout.sentence_doc)
            n_entities += len(own)
        layout = Layout(*map(np.concatenate, zip(*layouts, strict=True)))
        forms, index = self.forms.encode(np.concatenate(keys), passages[0].doc.vocab.strings)
        entities = [entity for passage in passages for entity in passage.entities]
        kinds, table = self._type_table(entities, allowed_types)
        possible = np.asarray(table.any(axis=2))
        if max_distance is None:
            pairs, mention_pairs = all_pairs(kinds, layout.entity_doc, possible), None
        else:
            pairs, mention_pairs = near_pairs(kinds, layout, possible, max_distance)
        return Documents(
            layout,
            forms[index, 0],
            _integers(
                [self.types.get(m.label_.casefold(), 0) for e in entities for m in e.mentions]
            ),
            _integers([number for p in passages for number in _entity_numbers(p.entities)]),
            pairs,
            table[kinds[pairs[:, 0]], kinds[pairs[:, 1]]],
            np.concatenate(saliences),
            mention_pairs,
        )

    def _type_table(
        self, entities: list[Entity], allowed_types: AllowedTypes
    ) -> tuple[np.ndarray, np.ndarray]:
        """A number for each entity's type, and (head type, tail type, label) flags."""
        names, kinds = np.unique([e.label.casefold() for e in entities], return_inverse=True)
        table = np.zeros((len(names), len(names), len(self.labels)), dtype=bool)
        rows: dict[str, Any] = {name: row for row, name in enumerate(names.tolist())}
        rows[ANY_TYPE] = slice(None)
        for number, label in enumerate(self.labels):
            for head, tail in allowed_types[label]:
                if head.casefold() in rows and tail.casefold() in rows:
                    table[rows[head.casefold()], rows[tail.casefold()], number] = True
        return kinds, table


def _integers(values: list[int]) -> np.ndarray:
    return np.array(values, dtype=np.int64)


def _layout(doc: Doc, words: np.ndarray, entities: list[Entity]) -> Layout:
    starts = starts_on_words(sentence_starts(doc), words)
    heads = words + doc.to_array("HEAD").astype(np.int64)[words]
    heads = np.where(np.isin(heads, words), np.searchsorted(words, heads), np.arange(len(words)))
    mentions = [(m.start, m.end, i) for i, entity in enumerate(entities) for m in entity.mentions]
    first, last, owners = np.array(mentions, dtype=np.int64).reshape(-1, 3).T
    return Layout(
        word_sentence=np.cumsum(starts) - 1,
        word_head=heads,
        sentence_doc=np.zeros(starts.sum(), dtype=np.int64),
        mention_start=np.searchsorted(words, first),
        mention_end=np.searchsorted(words, last),
        mention_entity=owners,
        entity_doc=np.zeros(len(entities), dtype=np.int64),
    )


def _entity_numbers(entities: list[Entity]) -> list[int]:
    """Entities with the same offsets share a number, so that their order tells nothing."""
    numbers: dict[tuple, int] = {}
    return [numbers.setdefault(places_of(entity), len(numbers)) for entity in entities]
