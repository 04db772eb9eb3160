"""A Doc's mentions and relations as plain values, for the writers of standoff formats."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..relation import MENTIONS_KEY, NO_ID, Entity, Relation, get_relations, linked_id
from ..storage import get_doc_id
from .standoff import Mention, concept_ids, trim

_BREAKS = re.compile("[\0\t-\r\x1c-\x1e\x85\u2028\u2029]")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Link(NamedTuple):
    head: str
    tail: str
    relation: Relation


def one_line(text: str) -> str:
    """A space for each tab and line break, so that offsets still hold."""
    return _BREAKS.sub(" ", text)


def xml_text(text: str) -> str:
    """The same for the control characters that XML can't hold."""
    return _NOT_XML.sub(" ", text)


def named(docs: Iterable[Doc]) -> Iterator[tuple[str, Doc]]:
    """Each Doc with its id, or else its number."""
    for number, doc in enumerate(docs, start=1):
        yield one_line(get_doc_id(doc) or "").strip() or str(number), doc


def mention_of(span: Span) -> Mention:
    start, end = (span.start_char + offset for offset in trim(span.text, 0, len(span.text)))
    return Mention(start, end, span.label_, linked_id(span))


def all_mentions(doc: Doc, relations: list[Relation]) -> list[Mention]:
    """Those that the relation model would read, and any others that the relations name."""
    spans = [m for r in relations for entity in (r.head, r.tail) for m in entity.mentions]
    spans = [*doc.spans.get(MENTIONS_KEY, doc.ents), *spans]
    return list(dict.fromkeys(mention_of(span) for span in spans if span.text.strip()))


def linked_by_id(doc: Doc) -> tuple[list[Mention], list[Link]]:
    """For formats whose relations join concept ids, with all of a place's ids in one `kb_id`.

    An entity with no id is given its text as one, if it takes part in a relation.
    """
    relations = get_relations(doc)
    mentions = all_mentions(doc, relations)
    taken = {*NO_ID, *(_concept(mention.kb_id) for mention in mentions)}
    made_up: dict[tuple[str, str], str] = {}
    ids: dict[tuple[int, int, str], dict[str, None]] = {m[:3]: {} for m in mentions}
    for mention in mentions:
        if mention.kb_id:
            ids[mention[:3]][_concept(mention.kb_id)] = None

    def name(entity: Entity) -> str:
        concept, key = _concept(entity.id), (entity.id, entity.label)
        if entity.mentions and all(linked_id(m) != entity.id for m in entity.mentions):
            if key not in made_up:
                while concept in taken:
                    concept += "_"
                taken.add(made_up.setdefault(key, concept))
            concept = made_up[key]
        for span in entity.mentions:
            ids.get(mention_of(span)[:3], {})[concept] = None
        return concept

    links = [Link(name(relation.head), name(relation.tail), relation) for relation in relations]
    return [Mention(*place, _id_field(list(own))) for place, own in ids.items()], links


def _concept(name: str) -> str:
    return one_line(name).strip().replace(",", ";")


def _id_field(ids: list[str]) -> str:
    """The first spelling that reads back as these ids."""
    fields = ("|".join(ids), ",".join(ids), ",".join(ids) + ",")
    return next((field for field in fields if concept_ids(field) == ids), "-1")


def evidence_field(relation: Relation) -> str:
    return ",".join(f"{span.start_char}-{span.end_char}" for span in relation.evidence)
