"""One self-contained HTML page for some Docs."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files

from spacy.tokens import Doc

from ..arcs import get_arcs
from ..constituents import sentence_trees
from ..relation import MENTIONS_KEY, get_relations, has_relations
from ..runtime.sentences import sentence_bounds
from ..storage import get_doc_id
from .arcs import draw_doc_arcs
from .markup import FONTS, Markup, colours, tag
from .relations import draw_evidence, draw_graph, entity_name, marked_text, mentions_of
from .trees import draw_tree


def draw_page(docs: Iterable[Doc], title: str) -> str:
    """The page may run its own script, and may load nothing."""
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = tag(
        "head",
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
        tag("title", title),
        tag("style", Markup(f"{style}body {{ font-family: {FONTS}; }}")),
    )
    articles = (_article(get_doc_id(doc) or str(n), doc) for n, doc in enumerate(docs, start=1))
    body = tag("body", tag("h1", title), articles, tag("script", Markup(script)))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n"


def _article(name: str, doc: Doc) -> Markup:
    parts = []
    if has_relations(doc) or doc.spans.get(MENTIONS_KEY):
        parts.append(_relations(doc))
    if trees := sentence_trees(doc):
        scored = any(node.score is not None for node in trees[0].walk())
        title = "Constituents, each with its confidence" if scored else "Constituents"
        parts += [tag("h3", title), *map(draw_tree, trees)]
    if get_arcs(doc):
        sentences = [doc[start:end] for start, end in sentence_bounds(doc)]
        parts += [tag("h3", "Dependencies"), *draw_doc_arcs(sentences)]
    plain = tag("p", doc.text, class_="text", dir="auto")
    return tag("article", tag("h2", f"Document {name}"), parts or plain)


def _relations(doc: Doc) -> Markup:
    relations = sorted(get_relations(doc), key=lambda relation: -relation.score)
    mentions = [*doc.spans.get(MENTIONS_KEY, doc.ents), *mentions_of(relations)]
    tints = colours(mention.label_ for mention in mentions)
    legend = (tag("mark", label, style=f"background:{tint}") for label, tint in tints.items())
    text = tag("p", marked_text(doc[:], mentions, tints, relations), class_="text", dir="auto")
    choices = [
        (
            tag(
                "button",
                f"{entity_name(relation.head)} ",
                tag("b", relation.label),
                f" {entity_name(relation.tail)}",
                tag("small", f"{relation.score:.2f}"),
                data_relation=number,
                aria_expanded="false",
            ),
            tag(
                "blockquote",
                draw_evidence(relation, tints) or "No evidence is recorded.",
                data_evidence=number,
            ),
        )
        for number, relation in enumerate(relations)
    ]
    side = [draw_graph(relations, tints), choices] if relations else tag("p", "No relations.")
    return tag(
        "section",
        tag("div", tag("h3", "Mentions"), text, tag("p", legend, class_="legend")),
        tag("div", tag("h3", "Relations: choose one to see its evidence"), side),
        class_="relations",
    )
