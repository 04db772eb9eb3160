"""A sentence's dependency arcs as SVG. Tibetan words have their Wylie spelling beneath."""

from spacy.tokens import Span

from ..arcs import Arc, get_arcs
from ..runtime.script import has_tibetan, to_wylie
from .markup import ACCENT, Markup, svg, tag, text_width, word_size

_LEVEL = 26
_GAP = 22
_SMALL = 12


def draw_arcs(sentence: Span, arcs: list[Arc] | None = None) -> Markup:
    """By default, the arcs of `token.head`. A rule-made arc is dashed."""
    words, size = [token for token in sentence if not token.is_space], word_size(sentence.text)
    if arcs is None:
        arcs = [Arc(token.i, token.head.i, token.dep_) for token in words if token.dep]
    own = {token.i for token in words}
    arcs = [arc for arc in arcs if arc.head in own and arc.dependent in own]
    labels = {i: text_width(arc.label, _SMALL) for arc in arcs for i in [arc.dependent]}
    tibetan = has_tibetan(sentence.text)
    levels = _levels(arcs)
    base = 14 + _LEVEL * max(levels.values(), default=0)
    shapes, centres, edge = [], {}, float(_GAP)
    for token in words:
        notes = [to_wylie(token)] * tibetan + [token.pos_ or token.tag_]
        small = (text_width(note, _SMALL) for note in notes)
        width = max(text_width(token.text, size), labels.get(token.i, 0), *small)
        centres[token.i] = x = edge + width / 2
        edge += width + _GAP
        y = base + size + 4
        lang = "bo" if tibetan else None
        shapes.append(tag("text", token.text, x=x, y=y, font_size=size, lang=lang, class_="word"))
        for row, note in enumerate(notes):
            place = y + size + 4 + 16 * row
            shapes.append(tag("text", note, x=x, y=place, font_size=_SMALL, opacity="0.7"))
    for arc, level in levels.items():
        shapes.append(_arrow(arc, centres, base, base - _LEVEL * level))
    return svg(edge, base + 2 * size + 18 + 16 * tibetan, "Dependency tree", shapes)


def draw_doc_arcs(sentences: list[Span]) -> list[Markup]:
    """The Doc's stored arcs if it has some. Sentences that an arc joins are drawn together."""
    doc = sentences[0].doc
    arcs = get_arcs(doc)
    spanned = {i for arc in arcs for i in range(min(arc[:2]) + 1, max(arc[:2]) + 1)}
    starts = [sentence.start for sentence in sentences if sentence.start not in spanned]
    ends = [*starts[1:], len(doc)]
    return [draw_arcs(doc[start:end], arcs) for start, end in zip(starts, ends, strict=True)]


def _levels(arcs: list[Arc]) -> dict[Arc, int]:
    """Each arc passes over the shorter ones that it overlaps, and a root's arrow over all."""
    heights: dict[int, int] = {}  # over the gap after each token
    levels = {}
    for arc in sorted(arcs, key=lambda arc: abs(arc.head - arc.dependent)):
        if gaps := range(min(arc[:2]), max(arc[:2])):
            levels[arc] = 1 + max(heights.get(gap, 0) for gap in gaps)
            heights.update(dict.fromkeys(gaps, levels[arc]))
    top = max(levels.values(), default=0) + 1
    return levels | {arc: top for arc in arcs if arc.head == arc.dependent}


def _arrow(arc: Arc, centres: dict[int, float], base: int, top: int) -> Markup:
    end = centres[arc.dependent]
    side = (arc.dependent > arc.head) - (arc.dependent < arc.head)
    start, bend = centres[arc.head] + 6 * side, 8 * side
    path = (
        f"M{start:.1f} {base}V{top + 8}q0 -8 {bend} -8"
        f"H{end - bend:.1f}q{bend} 0 {bend} 8V{base - 5}"
        if side
        else f"M{end:.1f} {top}V{base - 5}"
    )
    dashes = "4 3" if arc.rule_made else None
    return tag(
        "g",
        tag("path", d=path, fill="none", stroke=ACCENT, stroke_width=1.4, stroke_dasharray=dashes),
        tag("path", d=f"M{end:.1f} {base}l-4 -8h8z", fill=ACCENT),
        tag("text", arc.label, x=(start + end) / 2, y=top - 4, font_size=_SMALL),
        class_="arc",
    )
