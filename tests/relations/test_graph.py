"""The sparse graph convolution against dense adjacency matrices built from the definitions."""

import numpy as np
import pytest
import torch

from spacy_struct.relations.gcn import GraphLayer
from spacy_struct.relations.graph import Layout, merged_edges, reasoning_edges, structure_edges

LAYOUT = Layout(
    word_sentence=np.array([0, 0, 0, 1, 2, 2, 3, 4, 4]),
    word_head=np.array([2, 2, 2, 3, 4, 4, 6, 8, 8]),
    sentence_doc=np.array([0, 0, 0, 0, 1]),
    mention_start=np.array([0, 4, 1, 6, 2, 7, 8]),
    mention_end=np.array([2, 5, 2, 7, 3, 8, 9]),
    mention_entity=np.array([0, 0, 1, 1, 2, 3, 4]),
    entity_doc=np.array([0, 0, 0, 1, 1]),
)
COUNTS = {"word": 9, "sentence": 5, "mention": 7, "entity": 5}
sentence, head, doc, start, end, entity, entity_doc = LAYOUT
DEFINITIONS = {
    "WWA": ("word", "word", lambda a, b: b - a == 1 and doc[sentence[a]] == doc[sentence[b]]),
    "WWD": ("word", "word", lambda a, b: head[a] == b),
    "SSA": ("sentence", "sentence", lambda a, b: b - a == 1 and doc[a] == doc[b]),
    "SSC": ("sentence", "sentence", lambda a, b: b - a > 1 and doc[a] == doc[b]),
    "word_sentence": ("word", "sentence", lambda a, b: sentence[a] == b),
    "MMO": ("mention", "mention", lambda a, b: sentence[start[a]] == sentence[start[b]]),
    "MMR": ("mention", "mention", lambda a, b: entity[a] == entity[b]),
    "mention_entity": ("mention", "entity", lambda a, b: entity[a] == b),
    "EEC": ("entity", "entity", lambda a, b: entity_doc[a] == entity_doc[b]),
    "word_mention": ("word", "mention", lambda a, b: start[b] <= a < end[b]),
}


def adjacency(name, nodes):
    one, other, joined = DEFINITIONS[name]
    matrix = torch.tensor(
        [
            [p != q and (p[0], q[0]) == (one, other) and bool(joined(p[1], q[1])) for q in nodes]
            for p in nodes
        ]
    )
    return (matrix | matrix.T).double()


@pytest.mark.parametrize(
    ("edges", "kinds"),
    [
        (structure_edges, ["word", "sentence"]),
        (reasoning_edges, ["mention", "entity"]),
        (merged_edges, list(COUNTS)),
    ],
)
def test_layer_equals_the_dense_equations(edges, kinds):
    graph = edges(LAYOUT)
    nodes = [(kind, i) for kind in kinds for i in range(COUNTS[kind])]
    layer = GraphLayer(width=4, edge_types=list(graph), weighted=True).double().eval()
    layer.alpha.data.normal_()
    h = torch.randn(len(nodes), 4, dtype=torch.float64, requires_grad=True)
    u = layer.own(h)
    for alpha, name in zip(layer.alpha, graph, strict=True):
        matrix = adjacency(name, nodes)
        assert matrix.any()
        u = u + alpha / matrix.sum(1, keepdim=True).clamp(min=1) * (matrix @ layer.by_type[name](h))
    gate = layer.gate(torch.cat([u, h], dim=1)).sigmoid()
    outputs = layer(h, graph), gate * u.relu() + (1 - gate) * h
    torch.testing.assert_close(*outputs)
    probe, inputs = torch.randn_like(h), [h, *layer.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(out, inputs, probe) for out in outputs))
