"""The fast chart against DIORA's equations, written one split at a time."""

import functools
import itertools

import numpy as np
import pytest
import torch
from helpers import all_trees
from torch.nn.functional import normalize

from spacy_struct.constituency.chart import Chart
from spacy_struct.constituency.cky import cky, span_chances
from spacy_struct.constituency.compose import TreeLSTM
from spacy_struct.runtime.hardware import autocast

WIDTH = 6
variants = pytest.mark.parametrize(
    ("composition", "share"),
    list(itertools.product(["mlp", "pooled_mlp", "tree_lstm"], [True, False])),
)


def compose(layer, first, second):
    (a, _, a_memory), (b, _, b_memory) = first, second
    both = torch.cat([layer.first.weight, layer.second.weight], dim=1) @ torch.cat([a, b])
    both = both + layer.first.bias
    if isinstance(layer, TreeLSTM):
        update, write, keep_a, keep_b, show = both.chunk(5)
        memory = write.sigmoid() * update.tanh()
        memory = memory + (keep_a + 1).sigmoid() * a_memory + (keep_b + 1).sigmoid() * b_memory
        return show.sigmoid() * memory.tanh(), memory
    output = layer.output(both.relu())
    return output if layer.pooled else output.relu(), a_memory


def cell(weights, pairs):
    scores = torch.stack([(weights.bilinear.weight @ a[0]) @ b[0] + a[1] + b[1] for a, b in pairs])
    p = scores.softmax(dim=0)
    vectors, memories = zip(*(compose(weights.compose, a, b) for a, b in pairs), strict=True)
    return normalize(p @ torch.stack(vectors), dim=0), p @ scores, p @ torch.stack(memories)


def plain_chart(chart, leaves, bias):
    """For one sentence, functions from a span to its (vector, score, memory)."""
    n, zero, empty = len(leaves), leaves.new_zeros(()), leaves.new_zeros(WIDTH)

    @functools.cache
    def inside(i, j):
        if j - i == 1:
            return leaves[i], zero, empty
        pairs = [(inside(i, k), inside(k, j)) for k in range(i + 1, j)]
        return biased(cell(chart.upward, pairs), i, j)

    def biased(own, i, j):
        return own[0], own[1] + bias[j - i - 1, i], own[2]

    @functools.cache
    def outside(i, j):
        if j - i == n:
            return normalize(chart.root, dim=0), zero, empty
        pairs = [(inside(k, i), biased(outside(k, j), k, j)) for k in range(i)]
        pairs += [(inside(j, k), biased(outside(i, k), i, k)) for k in range(j + 1, n + 1)]
        return cell(chart.downward or chart.upward, pairs)

    return inside, outside


@variants
@pytest.mark.parametrize(
    ("n", "priors"), [(1, False), (2, False), (3, False), (6, False), (5, True)]
)
def test_values_and_gradients_equal_the_plain_equations(composition, share, n, priors):
    chart = Chart(width=WIDTH, composition=composition, share=share).double()
    leaves = normalize(torch.randn(n, 2, WIDTH, dtype=torch.float64), dim=-1).requires_grad_()
    bias = torch.randn(n, n, 2, dtype=torch.float64) * priors
    inside = chart.inside(leaves, bias if priors else None)
    passes = inside.levels, chart.outside(inside)
    fast, plain = [], []
    for sentence in range(2):
        functions = plain_chart(chart, leaves[:, sentence], bias[..., sentence])
        for levels, at in zip(passes, functions, strict=True):
            for i, j in itertools.combinations(range(n + 1), 2):
                level = levels[j - i - 1]
                fast += [level.vectors[i, sentence], level.scores[i, sentence][None]]
                plain += [at(i, j)[0], at(i, j)[1][None]]
    fast, plain = torch.cat(fast), torch.cat(plain)
    torch.testing.assert_close(fast, plain)
    probe, inputs = torch.randn_like(fast), [leaves, *chart.parameters()]
    gradients = [
        torch.autograd.grad(v @ probe, inputs, materialize_grads=True) for v in (fast, plain)
    ]
    torch.testing.assert_close(*gradients)


@variants
def test_a_leafs_outside_vector_ignores_its_own_word(composition, share):
    chart = Chart(width=32, composition=composition, share=share).double()
    leaves = normalize(torch.randn(5, 1, 32, dtype=torch.float64), dim=-1)
    before = chart.outside(chart.inside(leaves))[0].vectors
    for i in range(5):
        changed = leaves.clone()
        changed[i] *= -1
        same = (chart.outside(chart.inside(changed))[0].vectors == before).all(dim=-1)
        assert same[:, 0].tolist() == [j == i for j in range(5)]


@variants
def test_bfloat16_is_close_and_keeps_scores_in_float32(composition, share):
    chart = Chart(width=32, composition=composition, share=share)
    leaves = normalize(torch.randn(6, 3, 32), dim=-1).requires_grad_()
    results = []
    for precision in ("float32", "bfloat16"):
        with autocast(precision, leaves.device):
            cells = chart.outside(chart.inside(leaves))[0]
        results.append(
            [cells.vectors, cells.scores, *torch.autograd.grad(cells.scores.sum(), leaves)]
        )
    assert not results[0][0].equal(results[1][0])
    for exact, rough in zip(*results, strict=True):
        assert rough.dtype == torch.float32
        assert (exact - rough).norm() < 0.1 * exact.norm()


@pytest.mark.parametrize("n", range(1, 8))
def test_cky_finds_the_best_of_all_trees(n):
    sentences = 10
    splits = [np.random.randn(size - 1, n - size + 1, sentences) for size in range(2, n + 1)]
    spans = np.random.randn(n, n, sentences)
    for s, found in enumerate(cky(splits, spans)):
        totals = {
            sum(
                splits[j - i - 2][k - i - 1, i, s] + spans[j - i - 1, i, s] for i, k, j in tree
            ): tree
            for tree in all_trees(0, n)
        }
        assert found == [(i, j) for i, _, j in totals[max(totals)]]


def test_cky_reads_short_sentences_from_a_padded_grid():
    spans, lengths = np.random.randn(7, 7, 7), np.arange(1, 8)
    alone = [cky(None, spans[:n, :n, n - 1 : n])[0] for n in lengths]
    assert cky(None, spans, lengths) == alone


@pytest.mark.parametrize("n", [2, 3, 6])
def test_span_chances_add_up_the_trees_that_hold_the_span(n):
    splits = [torch.randn(k - 1, n - k + 1, 1).softmax(dim=0).numpy() for k in range(2, n + 1)]
    expected = np.zeros((n, n, 1))
    expected[0] = 1
    for tree in all_trees(0, n):
        chance = np.prod([splits[j - i - 2][k - i - 1, i] for i, k, j in tree])
        for i, _, j in tree:
            expected[j - i - 1, i] += chance
    assert span_chances(splits, 1) == pytest.approx(expected, abs=1e-5)
