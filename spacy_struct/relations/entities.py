"""Grouping a Doc's mentions into entities."""

import re
from collections import Counter
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ..relation import Entity, get_relations, linked_id
from ..runtime.tokens import span_at


def find_mentions(doc: Doc, key: str) -> list[Span]:
    """`doc.spans[key]` where that key exists, and otherwise `doc.ents`."""
    return place_mentions(doc, doc.spans.get(key, doc.ents))


def gold_mentions(doc: Doc, key: str) -> list[Span]:
    """The same for a reference Doc, whose relations may be all that names its mentions."""
    found = find_mentions(doc, key)
    places = {(mention.start, mention.end) for mention in found}
    named = (m for r in get_relations(doc) for e in (r.head, r.tail) for m in e.mentions)
    return place_mentions(doc, [*found, *(m for m in named if (m.start, m.end) not in places)])


def place_mentions(doc: Doc, spans: Iterable[Span]) -> list[Span]:
    """The distinct spans on this Doc's tokens, in text order, less those with no word.

    They are found by character offset: retokenising leaves token indices in `doc.spans` stale.
    """
    places = sorted({(s.start_char, s.end_char, s.label_, s.kb_id_) for s in spans})
    placed = (span_at(doc, *place) for place in places if place[0] < place[1])
    return [span for span in placed if span.text.strip()]


def group_mentions(mentions: list[Span]) -> list[Entity]:
    """Entities in the order of their mentions' offsets, which no id or input order can change.

    Mentions with one `kb_id_` are one entity. The rest are grouped by type and normalised text,
    and an abbreviation joins the mention that defines it.
    """
    long_forms = _abbreviations(mentions)
    groups: dict[tuple[str, ...], list[Span]] = {}
    for mention in mentions:
        name = _name(mention)
        key = (mention.kb_id_,) if linked_id(mention) else long_forms.get(name, name)
        groups.setdefault(key, []).append(mention)
    entities = [
        Entity(linked_id(spans[0]) or spans[0].text, _commonest_label(spans), spans)
        for spans in groups.values()
    ]
    return sorted(entities, key=lambda entity: (places_of(entity), entity.label))


def places_of(entity: Entity) -> tuple[tuple[int, int], ...]:
    return tuple((mention.start_char, mention.end_char) for mention in entity.mentions)


def match_entities(entities: Iterable[Entity], candidates: list[Entity]) -> list[int | None]:
    """For each entity, the candidate with the same `kb_id_`, or else with a mention in common.

    Two different knowledge-base ids never match.
    """
    by_id = {entity.id: i for i, entity in enumerate(candidates) if is_linked(entity)}
    by_place: dict[tuple[int, int], list[int]] = {}
    for i, candidate in enumerate(candidates):
        for place in places_of(candidate):
            by_place.setdefault(place, []).append(i)

    def match(entity: Entity) -> int | None:
        if entity.id in by_id:
            return by_id[entity.id]
        sharing = [i for place in places_of(entity) for i in by_place.get(place, ())]
        if is_linked(entity):
            sharing = [i for i in sharing if not is_linked(candidates[i])]
        return min(sharing, key=lambda i: candidates[i].label != entity.label, default=None)

    return [match(entity) for entity in entities]


def is_linked(entity: Entity) -> bool:
    return not entity.mentions or bool(linked_id(entity.mentions[0]))


def _name(mention: Span) -> tuple[str, str]:
    text = mention.text.casefold()
    return mention.label_.casefold(), re.sub(r"[\s\-‐–]+", " ", text).strip() or text


def _commonest_label(mentions: list[Span]) -> str:
    return Counter(mention.label_ for mention in mentions).most_common(1)[0][0]


def _abbreviations(mentions: list[Span]) -> dict[tuple[str, str], tuple[str, str]]:
    """Find "long form (LF)": two mentions of a type, the second's letters in order in the first."""
    ending_at = {mention.end: mention for mention in reversed(mentions)}
    long_forms: dict[tuple[str, str], tuple[str, str]] = {}
    for short in mentions:
        long = ending_at.get(short.start - 1)
        if long is None or short.doc[short.start - 1].text not in ("(", "["):
            continue
        (short_type, short_text), (long_type, long_text) = _name(short), _name(long)
        letters = iter(long_text)
        if (
            short_type == long_type
            and len(short_text) < len(long_text)
            and all(char in letters for char in short_text if char.isalpha())
        ):
            long_forms.setdefault(_name(short), _name(long))
    return long_forms
