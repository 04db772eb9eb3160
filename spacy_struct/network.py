"""Relations as a NetworkX graph."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc

from .relation import get_relations
from .storage import get_doc_id


def to_networkx(docs: Doc | Iterable[Doc]) -> Any:
    """A `MultiDiGraph` with a node for each entity id, and an edge for each relation.

    Nodes have a `label` and a `name`. Edges have a `label`, a `score`, their `evidence` as strings,
    and `doc`: their Doc's id, or else its number from 1.
    """
    import networkx

    graph = networkx.MultiDiGraph()
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, start=1):
        for relation in get_relations(doc):
            for entity in (relation.head, relation.tail):
                if entity.id not in graph:
                    graph.add_node(entity.id, label=entity.label, name=entity.name)
            graph.add_edge(
                relation.head.id,
                relation.tail.id,
                label=relation.label,
                score=relation.score,
                evidence=[sentence.text for sentence in relation.evidence],
                doc=get_doc_id(doc) or str(number),
            )
    return graph
