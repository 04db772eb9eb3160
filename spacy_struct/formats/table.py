"""Relations alone: as CSV with a row for each, and as one GraphML graph."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import StructError
from ..network import to_networkx
from ..relation import get_relations, has_relations
from .export import named, xml_text
from .output import binary_output, text_output

_COLUMNS = (
    *("doc_id", "head_id", "head_label", "head_text", "label"),
    *("tail_id", "tail_label", "tail_text", "score", "evidence"),
)
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def _cell(text: str) -> str:
    """An apostrophe in front makes a spreadsheet show the cell as text."""
    return "'" + text if _FORMULA.match(text) else text


def _annotated(docs: Iterable[Doc]) -> Iterator[Doc]:
    seen = annotated = False
    for doc in docs:
        seen |= len(doc) > 0
        annotated = annotated or has_relations(doc)
        yield doc
    if seen and not annotated:
        raise StructError("This format holds only relations, and these documents have none.")


def write_csv(docs: Iterable[Doc], path: Path) -> None:
    with text_output(path) as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        for name, doc in named(_annotated(docs)):
            for relation in get_relations(doc):
                head, tail = ((e.id, e.label, e.name) for e in (relation.head, relation.tail))
                cells = map(_cell, (name, *head, relation.label, *tail))
                evidence = _cell(" | ".join(span.text.strip() for span in relation.evidence))
                writer.writerow([*cells, f"{relation.score:.4f}", evidence])


def write_graphml(docs: Iterable[Doc], path: Path) -> None:
    import networkx

    graph = to_networkx(_annotated(docs))
    for *_, values in (*graph.nodes(data=True), *graph.edges(data=True)):
        if "evidence" in values:
            values["evidence"] = " | ".join(values["evidence"])
        values.update({k: xml_text(v) for k, v in values.items() if isinstance(v, str)})
    with binary_output(path) as file:
        networkx.write_graphml(networkx.relabel_nodes(graph, xml_text), file)
