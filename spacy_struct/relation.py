"""Entities and the relations between them, and their record on a Doc."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from . import storage
from .errors import StructError

KIND = "relations"
MENTIONS_KEY = "mentions"
NO_ID = ("", "NIL", "-", "-1")
"""What spaCy's entity linker and PubTator write for a mention that they can't link."""


def linked_id(mention: Span) -> str:
    return "" if mention.kb_id_ in NO_ID else mention.kb_id_


@dataclass(frozen=True)
class Entity:
    """Mentions that name one thing. `id` is their `kb_id_`, or without one the first's text."""

    id: str
    label: str
    mentions: Sequence[Span] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "mentions", list(self.mentions))

    def __hash__(self) -> int:
        return hash((self.id, self.label))

    @property
    def name(self) -> str:
        """Its first mention's text, or else its id."""
        return self.mentions[0].text if self.mentions else self.id

    @classmethod
    def from_mention(cls, mention: Span) -> "Entity":
        return cls(linked_id(mention) or mention.text, mention.label_, [mention])


@dataclass(frozen=True, init=False)
class Relation:
    """A labelled link from `head` to `tail`. Either may be given as one of its mentions."""

    head: Entity
    tail: Entity
    label: str
    score: float
    evidence: list[Span]

    def __init__(
        self,
        head: Entity | Span,
        tail: Entity | Span,
        label: str,
        score: float = 1.0,
        evidence: Iterable[Span] = (),
    ) -> None:
        vars(self).update(
            head=_as_entity(head),
            tail=_as_entity(tail),
            label=label,
            score=float(score),
            evidence=list(evidence),
        )

    def __hash__(self) -> int:
        return hash((self.head, self.tail, self.label))

    def __repr__(self) -> str:
        return f"Relation({self.head.id!r}, {self.tail.id!r}, {self.label!r}, {self.score:.2f})"

    def _repr_html_(self) -> str:
        return Relations([self])._repr_html_()


class Relations(list[Relation]):
    """A list that draws itself in a notebook."""

    def _repr_html_(self) -> str:
        from .drawing.relations import draw_relations

        return str(draw_relations(self))


def _as_entity(value: Entity | Span) -> Entity:
    if isinstance(value, Span):
        return Entity.from_mention(value)
    if not isinstance(value, Entity):
        raise StructError(f"A relation joins Entities or Spans, not {value!r}.")
    return value


def has_relations(doc: Doc) -> bool:
    """Whether relations were set, even to an empty list: only then is a missing one a negative."""
    return bool(storage.read(doc, KIND))


def get_relations(doc: Doc) -> list[Relation]:
    relations = Relations()
    for record in storage.read(doc, KIND):
        entities = [_build_entity(record, *stored) for stored in record.data["entities"]]
        for head, tail, label, score, sentences in record.data["relations"]:
            evidence = [record.resolve(*bounds) for bounds in sentences]
            found = [span for span in evidence if span is not None]
            if entities[head] is None or entities[tail] is None or len(found) < len(evidence):
                storage.warn_dropped(KIND)
            if (first := entities[head]) and (second := entities[tail]):
                relations.append(Relation(first, second, label, score, found))
    return relations


def set_relations(doc: Doc, relations: Iterable[Relation] | None) -> None:
    whole, text = doc[:], doc.text

    def place(span: Span) -> list[int]:
        if span.doc is not doc and text[span.start_char : span.end_char] != span.text:
            raise StructError(f"The span {span.text!r} belongs to a Doc with another text.")
        return storage.offsets(span, whole)

    numbers: dict[Entity, int] = {}
    stored = []
    for relation in relations or ():
        if not isinstance(relation, Relation):
            raise StructError(f"Expected a spacy_struct.Relation, not {relation!r}.")
        pair = [numbers.setdefault(e, len(numbers)) for e in (relation.head, relation.tail)]
        evidence = [place(sentence) for sentence in relation.evidence]
        stored.append([*pair, relation.label, relation.score, evidence])
    entities = [
        [entity.id, entity.label, [[*place(m), m.label_, m.kb_id_] for m in entity.mentions]]
        for entity in numbers
    ]
    storage.clear(doc, KIND)
    if relations is not None:
        storage.write(whole, KIND, {"entities": entities, "relations": stored})


def get_span_relations(span: Span) -> list[Relation]:
    """The relations of the entity that this span mentions."""
    place = (span.start, span.end)

    def names(entity: Entity) -> bool:
        if linked_id(span):
            return span.kb_id_ == entity.id
        return any((mention.start, mention.end) == place for mention in entity.mentions)

    return Relations(r for r in get_relations(span.doc) if names(r.head) or names(r.tail))


def _build_entity(record: storage.Record, name: str, label: str, stored: Any) -> Entity | None:
    mentions = [span for mention in stored if (span := record.resolve(*mention)) is not None]
    return Entity(name, label, mentions) if len(mentions) == len(stored) else None
