"""DIORA's chart, as a ratio to its equations applied once per split in float32, on one thread.

    python benchmarks/chart_speed.py

Parsing is the inside pass and CKY. A training step is both passes, the loss and its gradients. The
plain chart shares the weights, is batched over sentences, spans and splits, and is checked to give
the same loss. Systems are timed in turn, and each keeps its best round. Memory is how far one
training step raises the peak of a new process.
"""

import argparse
import time
from functools import partial

import numpy as np
import torch
from peer import in_new_process, peak_megabytes
from torch import Tensor
from torch.nn.functional import cross_entropy, linear, normalize

from spacy_struct.constituency.chart import Chart
from spacy_struct.constituency.cky import cky
from spacy_struct.runtime.hardware import autocast, has_fast_bfloat16

PLAIN = "plain equations"


def plain_cells(chart: Chart, pairs: list[tuple[tuple, tuple]]) -> tuple[tuple, Tensor]:
    """A level's (vectors, scores) and split scores, from its (first, second) cells per split."""
    a, a_scores, b, b_scores = (
        torch.stack([pair[side][part] for pair in pairs]) for side in (0, 1) for part in (0, 1)
    )
    mlp = chart.upward.compose
    weights = torch.cat([mlp.first.weight, mlp.second.weight], dim=1)
    composed = mlp.output(linear(torch.cat([a, b], dim=-1), weights, mlp.first.bias).relu())
    composed = composed if mlp.pooled else composed.relu()
    scores = (chart.upward.bilinear(a) * b).sum(dim=-1) + a_scores + b_scores
    p = scores.softmax(dim=0)
    return (
        normalize((p[..., None] * composed).sum(dim=0), dim=-1),
        (p * scores).sum(dim=0),
    ), scores


def plain_inside(chart: Chart, leaves: Tensor) -> tuple[dict, list[Tensor]]:
    n, splits = len(leaves), []
    levels = {1: (leaves, leaves.new_zeros(leaves.shape[:2]))}
    for size in range(2, n + 1):
        count = n - size + 1
        pairs = [
            (
                [part[:count] for part in levels[left]],
                [part[left : left + count] for part in levels[size - left]],
            )
            for left in range(1, size)
        ]
        levels[size], scores = plain_cells(chart, pairs)
        splits.append(scores)
    return levels, splits


def plain_outside(chart: Chart, inside: dict) -> Tensor:
    n, sentences, _ = inside[1][0].shape
    root = normalize(chart.root, dim=0).expand(1, sentences, -1)
    levels = {n: (root, root.new_zeros(1, sentences))}
    for size in range(n - 1, 0, -1):
        pairs = []
        # Of a level's spans, the first `reach` take a right sibling of one size, and the others a
        # left sibling of another. Over all values of `reach`, each span meets each sibling once.
        for reach in range(1, n - size + 1):
            right, left = n - size + 1 - reach, reach
            siblings = [
                torch.cat([after[size:], before[: n - size + 1 - reach]])
                for after, before in zip(inside[right], inside[left], strict=True)
            ]
            parents = map(torch.cat, zip(levels[size + right], levels[size + left], strict=True))
            pairs.append((siblings, list(parents)))
        levels[size], _ = plain_cells(chart, pairs)
    return levels[1][0]


def parse(system: str, chart: Chart, leaves: Tensor) -> None:
    with torch.inference_mode():
        if system == PLAIN:
            splits = plain_inside(chart, leaves)[1]
        else:
            with autocast(system, leaves.device):
                splits = chart.inside(leaves).splits
    n, sentences, _ = leaves.shape
    cky([(s - s.amax(dim=0)).numpy() for s in splits], np.zeros((n, n, sentences)))


def train(system: str, chart: Chart, leaves: Tensor) -> float:
    if system == PLAIN:
        contexts = plain_outside(chart, plain_inside(chart, leaves)[0])
    else:
        with autocast(system, leaves.device):
            contexts = chart.outside(chart.inside(leaves))[0].vectors
    words = leaves.flatten(0, 1)
    loss = cross_entropy(10 * contexts.flatten(0, 1) @ words.T, torch.arange(len(words)))
    loss.backward()
    return loss.item()


def setup(args: argparse.Namespace, composition: str) -> tuple[Chart, Tensor]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    leaves = normalize(torch.randn(args.length, args.batch, args.width), dim=-1)
    return Chart(width=args.width, composition=composition, share=True), leaves.requires_grad_()


def megabytes(args: argparse.Namespace, composition: str, system: str) -> float:
    chart, leaves = setup(args, composition)
    train(system, chart, leaves[:3, :2])
    before = peak_megabytes()
    train(system, chart, leaves)
    return peak_megabytes() - before


def seconds(run: partial) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def compare(args: argparse.Namespace, composition: str) -> None:
    systems = [PLAIN, "float32", *["bfloat16"] * has_fast_bfloat16("cpu")]
    memory = [in_new_process(megabytes, args, composition, system) for system in systems]
    inputs = setup(args, composition)
    np.testing.assert_allclose(train("float32", *inputs), train(PLAIN, *inputs), rtol=1e-5)
    times = [
        [[seconds(partial(job, system, *inputs)) for job in (parse, train)] for system in systems]
        for _ in range(args.rounds)
    ]
    best = np.min(times, axis=0)
    print(f"{composition:18}{'parse':>20}{'training step':>20}{'training memory':>20}")
    for system, taken, peak in zip(systems, best, memory, strict=True):
        cells = (
            f"{1000 * t:9,.0f} ms{ratio:6.1f} x"
            for t, ratio in zip(taken, best[0] / taken, strict=True)
        )
        print(f"{system:18}{''.join(cells)}{peak:9,.0f} MB{peak / max(1, memory[0]):8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"width": 400, "length": 20, "batch": 32, "rounds": 5}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--composition", nargs="+", default=["pooled_mlp", "mlp"])
    args = parser.parse_args()
    for composition in args.composition:
        compare(args, composition)


if __name__ == "__main__":
    main()
