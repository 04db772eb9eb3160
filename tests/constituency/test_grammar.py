"""The grammar's fast inside pass, against a sum over every tree."""

import numpy as np
import pytest
import torch
from helpers import all_trees

from spacy_struct.constituency.grammar import _SCALE, Grammar

PHRASES, TAGS = 2, 3


def small_grammar():
    settings = {"classes": 4, "guidance": 0.1, "warmup_steps": 1, "vectors_width": 5}
    grammar = Grammar(phrases=PHRASES, tags=TAGS, **settings)
    torch.nn.init.normal_(grammar.root)
    return grammar


def tree_chance(grammar, emissions, tree):
    cells = {
        (i, i + 1): torch.cat([torch.zeros(PHRASES), e.exp()]) for i, e in enumerate(emissions)
    }
    for i, k, j in reversed(tree):
        phrases = grammar.rule_chances() @ cells[k, j] @ cells[i, k]
        cells[i, j] = torch.cat([phrases, torch.zeros(TAGS)])
    return cells[0, len(emissions)][:PHRASES] @ (_SCALE * grammar.root).softmax(dim=0)


@pytest.mark.parametrize("n", [2, 3, 4, 6])
def test_likelihood_and_its_gradients(n):
    grammar = small_grammar()
    emissions, bias = torch.randn(n, 1, TAGS, requires_grad=True), torch.randn(n, n, 1)
    fast = grammar.inside(emissions, grammar.rule_chances(), bias)[0]
    plain = sum(
        tree_chance(grammar, emissions[:, 0], tree)
        * sum(bias[j - i - 1, i, 0] for i, _, j in tree).exp()
        for tree in all_trees(0, n)
    ).log()
    torch.testing.assert_close(fast, plain)
    inputs = [emissions, grammar.root, grammar.symbols]
    torch.testing.assert_close(*(torch.autograd.grad(value, inputs) for value in (fast, plain)))


def test_span_chances_are_posteriors():
    grammar, emissions, expected = small_grammar(), torch.randn(5, 1, TAGS), torch.zeros(5, 5, 1)
    with torch.inference_mode():
        found = grammar.span_chances(emissions, grammar.rule_chances())
        for tree in all_trees(0, 5):
            for i, _, j in tree:
                expected[j - i - 1, i] += tree_chance(grammar, emissions[:, 0], tree)
    torch.testing.assert_close(found, expected / expected[-1, 0])


@pytest.mark.parametrize("words", [2, 4, 30])
def test_each_tag_emits_a_distribution_over_the_classes(words):
    grammar = small_grammar()
    torch.nn.init.normal_(grammar.emission.weight, std=0.2)
    grammar.learn_classes(np.random.randn(words, 5).astype("f"), np.arange(words, 0, -1))
    chances = (
        grammar._emissions(grammar.classes, np.arange(4)) + grammar.class_logs[:, None]
    ).exp()
    assert chances.sum(dim=0).tolist() == pytest.approx([1] * TAGS, abs=1e-4)
