"""What the relation model is trained on: passages, and the relations that hold in each."""

import random
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..relation import Entity, get_relations
from ..runtime.sentences import sentence_bounds
from .entities import match_entities, places_of
from .features import Passage

Triple = tuple[int, int, str]
"""Head and tail, as indices into some entities, and a label."""


class Lesson(NamedTuple):
    passage: Passage
    triples: list[Triple]


def gold_triples(
    reference: Doc, entities: list[Entity], symmetric: Collection[str]
) -> list[Triple]:
    """The gold relations whose two ends are among the entities. Symmetric ones go both ways."""
    relations = get_relations(reference)
    heads = match_entities((relation.head for relation in relations), entities)
    tails = match_entities((relation.tail for relation in relations), entities)
    triples = [
        (head, tail, relation.label)
        for head, tail, relation in zip(heads, tails, relations, strict=True)
        if head is not None and tail is not None
    ]
    return triples + [(tail, head, label) for head, tail, label in triples if label in symmetric]


def excerpts(lesson: Lesson, count: int) -> list[Lesson]:
    """Up to `count` random sentences that name two entities, each as a document of its own.

    Nearly every whole document in a corpus states some relation. From those alone, a model learns
    that the only pair in a short text is related, whatever the text says.
    """
    doc, words, entities = lesson.passage
    bounds = sentence_bounds(doc) if count else []
    found: list[Lesson] = []
    for start, end in random.sample(bounds, len(bounds)):
        inside = ([m for m in e.mentions if start <= m.start and m.end <= end] for e in entities)
        kept = {i: Entity(entities[i].id, entities[i].label, m) for i, m in enumerate(inside) if m}
        if len({entity.label for entity in kept.values()}) < min(
            2, len({e.label for e in entities})
        ):
            continue
        order = sorted(kept, key=lambda i: places_of(kept[i]))
        if len(order) > 1:
            own = Passage(doc, words[(start <= words) & (words < end)], [kept[i] for i in order])
            triples = [
                (order.index(head), order.index(tail), label)
                for head, tail, label in lesson.triples
                if head in kept and tail in kept
            ]
            found.append(Lesson(own, triples))
        if len(found) == count:
            break
    return found


def targets_of(lessons: Sequence[Lesson], pairs: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    """(pairs, labels) flags. The lessons' entities are numbered end to end."""
    rows = {(head, tail): row for row, (head, tail) in enumerate(pairs.tolist())}
    targets = np.zeros((len(pairs), len(labels)), dtype=bool)
    first = 0
    for passage, triples in lessons:
        for head, tail, label in triples:
            if (pair := (first + head, first + tail)) in rows and label in labels:
                targets[rows[pair], labels.index(label)] = True
        first += len(passage.entities)
    return targets
