"""Relations as HTML: a table with evidence, the text with its mentions, and the entity graph."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from spacy.tokens import Span

from ..relation import Entity, Relation
from .markup import ACCENT, Markup, colours, svg, tag, text_width

_ROW = 48
_SIZE = 13
_LONGEST_NAME = 28


def mentions_of(relations: Iterable[Relation]) -> list[Span]:
    return [m for relation in relations for end in _ends(relation) for m in end.mentions]


def _ends(relation: Relation) -> tuple[Entity, Entity]:
    return relation.head, relation.tail


def _numbers(numbers: Iterable[int]) -> str | None:
    return " ".join(map(str, sorted(numbers))) or None


def marked_text(
    span: Span, mentions: Sequence[Span], tints: dict[str, str], relations: Sequence[Relation] = ()
) -> list[Markup | str]:
    """The text in pieces, each of which lists the relations that it is evidence or an end of."""
    inside = range(span.start, span.end)
    names: dict[int, list[Span]] = {i: [] for i in inside}
    evidence: dict[int, set[int]] = {i: set() for i in inside}
    ends: dict[int, set[int]] = {i: set() for i in inside}
    for mention in mentions:
        for i in range(max(mention.start, span.start), min(mention.end, span.end)):
            names[i].append(mention)
    for number, relation in enumerate(relations):
        for table, spans in ((evidence, relation.evidence), (ends, mentions_of([relation]))):
            for i in (i for own in spans for i in range(own.start, own.end) if i in inside):
                table[i].add(number)
    changes = (i for i in inside[1:] if (names[i], evidence[i]) != (names[i - 1], evidence[i - 1]))
    pieces: list[Markup | str] = []
    for start, end in pairwise([span.start, *changes, span.end] if len(span) else []):
        piece = span.doc[start:end]
        content: list[str] = [piece.text, piece[-1].whitespace_]
        if own := names[start]:
            title = ", ".join(dict.fromkeys(f"{m.label_} {m.kb_id_}".strip() for m in own))
            style = f"background:{tints[own[0].label_]};color:#111;border-radius:3px;padding:0 2px"
            content[0] = tag(
                "mark", piece.text, title=title, style=style, data_end=_numbers(ends[start])
            )
        pieces.append(tag("span", content, data_evidence=_numbers(evidence[start])))
    return pieces


def draw_evidence(relation: Relation, tints: dict[str, str]) -> list[Markup]:
    mentions = mentions_of([relation])
    return [tag("div", marked_text(own, mentions, tints)) for own in relation.evidence]


def entity_name(entity: Entity) -> str:
    return entity.name if entity.name == entity.id else f"{entity.name} ({entity.id})"


def draw_relations(relations: Sequence[Relation]) -> Markup:
    """For a notebook, which runs no script: the graph, and a table with all the evidence."""
    if not relations:
        return tag("p", "No relations.")
    tints = colours(mention.label_ for mention in mentions_of(relations))
    rows = [["Head", "Relation", "Tail", "Score", "Evidence"]] + [
        [
            entity_name(r.head),
            r.label,
            entity_name(r.tail),
            f"{r.score:.2f}",
            draw_evidence(r, tints),
        ]
        for r in relations
    ]
    table = (
        tag("tr", (tag("td" if number else "th", cell, style="text-align:left") for cell in row))
        for number, row in enumerate(rows)
    )
    # Without these classes, a notebook would typeset the text between two dollar signs.
    plain = "tex2jax_ignore mathjax_ignore"
    return tag("div", draw_graph(relations, tints), tag("table", table), class_=plain)


def _short(entity: Entity) -> str:
    name = " ".join(entity.name.split())
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def draw_graph(relations: Sequence[Relation], tints: dict[str, str]) -> Markup:
    """Heads stand on the left and tails on the right. An entity that is both stands twice."""
    sides = [list(dict.fromkeys(_ends(r)[side] for r in relations)) for side in (0, 1)]
    widths = [24 + max(text_width(_short(entity), _SIZE) for entity in side) for side in sides]
    gap = 110 + max(text_width(relation.label, _SIZE - 2) for relation in relations)
    height = _ROW * max(map(len, sides)) + 8
    rows = [{e: height * (i + 0.5) / len(side) for i, e in enumerate(side)} for side in sides]
    left, right = 1 + widths[0], 1 + widths[0] + gap
    shapes, seen = [], Counter[tuple[Entity, Entity]]()
    for number, relation in enumerate(relations):
        one, other = rows[0][relation.head], rows[1][relation.tail]
        bow = 22 * ((seen[_ends(relation)] + 1) // 2) * (-1) ** seen[_ends(relation)]
        seen[_ends(relation)] += 1
        middle = (left + right) / 2
        path = (
            f"M{left:.1f} {one:.1f}C{middle:.1f} {one + bow:.1f} {middle:.1f} {other + bow:.1f} "
            f"{right - 8:.1f} {other:.1f}"
        )
        label_y = (one + other) / 2 + 0.75 * bow - 6
        shapes.append(
            tag(
                "g",
                tag("title", f"{relation.label}, {relation.score:.2f}"),
                tag("path", d=path, fill="none", stroke="transparent", stroke_width=14),
                tag("path", d=path, fill="none", stroke=ACCENT, stroke_width=1.6, class_="line"),
                tag("path", d=f"M{right:.1f} {other:.1f}l-9 -4v8z", fill=ACCENT),
                tag("text", relation.label, x=middle, y=label_y, font_size=_SIZE - 2),
                data_relation=number,
            )
        )
    for x, width, side in zip((1.0, right), widths, rows, strict=True):
        for entity, y in side.items():
            tint = tints.get(entity.label, "#ddd")
            shapes.append(
                tag(
                    "g",
                    tag("title", f"{entity.label}: {entity_name(entity)}"),
                    tag("rect", x=x, y=y - 14, width=width, height=28, rx=14, fill=tint),
                    tag(
                        "text",
                        _short(entity),
                        x=x + width / 2,
                        y=y + 4,
                        font_size=_SIZE,
                        fill="#111",
                    ),
                )
            )
    return svg(right + widths[1] + 1, height, "Entity graph", shapes)
