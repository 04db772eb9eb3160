"""A constituency tree as SVG. A doubtful node has fainter, dashed branches."""

from spacy.tokens import Token

from ..tree import DOC_LABEL, UNLABELLED, Tree
from .arcs import draw_arcs
from .markup import ACCENT, Markup, svg, tag, text_width, word_size

_LEVEL = 40
_GAP = 16
_LABEL_SIZE = 12
_DOUBTFUL = 0.5


def draw_tree(tree: Tree) -> Markup:
    """A picture for each sentence. Dependency trees are drawn as arcs."""
    if tree.label == DOC_LABEL and tree.token is None:
        return tag("div", map(draw_tree, tree.children))
    return _constituents(tree) if tree.token is None else draw_arcs(tree.span)


def caption(node: Tree) -> str:
    """Its label if it has one, and the confidence of a phrase."""
    label = "" if node.label == UNLABELLED else node.label
    score = f"{node.score:.2f}" if node.score is not None and len(node.span) > 1 else ""
    return f"{label} {score}".strip()


def _constituents(tree: Tree) -> Markup:
    nodes, size = list(tree.walk()), word_size(tree.span.text)
    words = [token for token in tree.span if not token.is_space]
    widths = {token.i: text_width(token.text, size) for token in words}
    for node in nodes:
        if len(node.span) == 1 and node.span.start in widths:
            own = text_width(caption(node), _LABEL_SIZE)
            widths[node.span.start] = max(widths[node.span.start], own)
    places: dict[int, tuple[float, int]] = {}  # the x and the level of each word and node

    def key(part: Tree | Token) -> int:
        return id(part) if isinstance(part, Tree) else -part.i

    edge = float(_GAP)
    for token in words:
        places[key(token)] = edge + widths[token.i] / 2, 0
        edge += widths[token.i] + _GAP
    below: dict[int, list[Tree | Token]] = {}
    for node in reversed(nodes):
        if parts := [part for part in node.parts() if key(part) in places]:
            (left, _), (right, _) = places[key(parts[0])], places[key(parts[-1])]
            shown = len(parts) > 1 or bool(caption(node))
            level = max(places[key(part)][1] for part in parts) + shown
            places[key(node)] = (left + right) / 2, level
            below[key(node)] = parts if shown else []
    base = 18 + _LEVEL * max((level for _, level in places.values()), default=0)
    shapes = []
    for node in filter(lambda node: below.get(key(node)), nodes):
        x, level = places[key(node)]
        y, score = base - _LEVEL * level, 1.0 if node.score is None else node.score
        ends = (places[key(part)] for part in below[key(node)])
        branches = tag(
            "path",
            d="".join(
                f"M{x:.1f} {y + 5}L{to:.1f} {y + 16}V{base - _LEVEL * own - 13}" for to, own in ends
            ),
            fill="none",
            stroke=ACCENT,
            stroke_width=1.5,
            stroke_opacity=f"{0.3 + 0.7 * min(max(score, 0), 1):.2f}",
            stroke_dasharray="4 3" if score < _DOUBTFUL else None,
        )
        label = tag("text", caption(node) or "•", x=x, y=y, font_size=_LABEL_SIZE)
        shapes.append(tag("g", tag("title", node.span.text[:200]), branches, label, class_="node"))
    for token in words:
        x = places[key(token)][0]
        shapes.append(
            tag("text", token.text, x=x, y=base + size - 10, font_size=size, class_="word")
        )
    return svg(edge, base + 2 * size - 10, "Constituency tree", shapes)
