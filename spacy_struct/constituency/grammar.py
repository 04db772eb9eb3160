"""A small probabilistic context-free grammar, fitted to text and steered by other models' trees.

DIORA has no categories, so it may bracket two phrases of one kind differently. A grammar with a few
dozen symbols can't, and so it mends the trees that steer it. Its rule probabilities come from
symbol embeddings, as in the neural PCFG of Kim, Dyer and Rush (ACL 2019).
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ..runtime.layers import Module, segment_sum
from .grids import equal_lengths, flag_spans
from .requests import ParseRequest, TreeLesson

_SYMBOL_WIDTH = 128
_SCALE = (
    3.0  # of the logits that come straight from weights, so that they learn as fast as the rules
)
_FIRST_GUIDANCE = 3.0
_MAX_CELLS = 20_000
_FLOOR = 1e-9  # keeps products clear of subnormal floats, which are very slow


class Grammar(Module):
    classes: Tensor
    class_logs: Tensor
    steps: Tensor

    def __init__(
        self,
        *,
        phrases: int,
        tags: int,
        classes: int,
        guidance: float,
        warmup_steps: int,
        vectors_width: int,
    ) -> None:
        super().__init__()
        self.guidance, self.warmup_steps = guidance, warmup_steps
        self.root = nn.Parameter(torch.zeros(phrases))
        self.symbols = nn.Parameter(0.5 * torch.randn(phrases, _SYMBOL_WIDTH))
        self.rules = nn.Linear(_SYMBOL_WIDTH, (phrases + tags) ** 2)
        nn.init.xavier_uniform_(self.rules.weight)
        self.emission = nn.Linear(vectors_width, tags, bias=False)
        nn.init.normal_(self.emission.weight, std=0.01)
        self.register_buffer("classes", torch.zeros(classes, vectors_width))
        self.register_buffer("class_logs", torch.zeros(classes))
        self.register_buffer("steps", torch.zeros(()))

    def learn_classes(self, vectors: np.ndarray, counts: np.ndarray) -> None:
        """Group words, given commonest first, so that any word has a class that tags can emit.

        The commonest words found a third of the classes, and a sample of the others the rest.
        """
        words, weights = self.tensor(vectors), self.tensor(counts).float()
        odds = weights.sqrt()
        odds[: len(self.classes) // 3] = 1e12
        founders = torch.multinomial(odds, min(len(words), len(self.classes)))
        self.classes[: len(founders)] = words[founders]
        nearest = self._classify(words)
        totals = segment_sum(weights[:, None], nearest, len(self.classes)) + _FLOOR
        self.classes = segment_sum(words * weights[:, None], nearest, len(self.classes)) / totals
        self.class_logs = (totals[:, 0] / totals.sum()).log()

    def _classify(self, vectors: Tensor) -> Tensor:
        units = normalize(self.classes).T
        return torch.cat([(block @ units).argmax(dim=1) for block in vectors.split(2048)])

    def _emissions(self, vectors: Tensor) -> Tensor:
        """log p(class | tag) - log p(class): (words, tags)."""
        logits = _SCALE * self.emission(self.classes)
        ratios = logits - (logits + self.class_logs[:, None]).logsumexp(dim=0)
        return ratios[self._classify(vectors)]

    def rule_chances(self) -> Tensor:
        """p(left, right | parent), as (parent, left, right). Phrases come before tags."""
        chances = self.rules(self.symbols).softmax(dim=-1) + _FLOOR
        return chances.unflatten(1, (len(self.root) + self.emission.out_features, -1))

    def inside(self, emissions: Tensor, rules: Tensor, bias: Tensor) -> Tensor:
        """Each sentence's log-likelihood, where a tree gains the `bias` grid's value for each span.

        `emissions` is (n, sentences, tags), with n of 2 or more. Cells hold chances that are scaled
        to at most 1, and their scales as logs.
        """
        n, phrases = len(emissions), len(self.root)
        phrase, tag = slice(phrases), slice(phrases, None)
        logs = {1: emissions.detach().amax(dim=-1)}
        cells = {1: (emissions - logs[1][..., None]).clamp(min=-20).exp()}
        # A word's share of each rule does not depend on its sibling, so it is worked out once.
        word_first = torch.einsum("isl,plr->ispr", cells[1], rules[:, tag, phrase])
        word_last = torch.einsum("isr,plr->ispl", cells[1], rules[:, phrase, tag])
        two_words = torch.einsum("isl,plr->ispr", cells[1][:-1], rules[:, tag, tag])
        two_phrases = rules[:, phrase, phrase].flatten(1).T
        for size in range(2, n + 1):
            count = n - size + 1
            splits = torch.stack([logs[k][:count] + logs[size - k][k:] for k in range(1, size)])
            scale = splits.detach().amax(dim=0)
            weights = (splits - scale).clamp(min=-20).exp()[..., None]
            if size == 2:
                total = (two_words * cells[1][1:, :, None]).sum(dim=-1)
            else:
                shorter = cells[size - 1][:, :, None]
                total = weights[0] * (word_first[:count] * shorter[1:]).sum(dim=-1)
                total = total + weights[-1] * (word_last[-count:] * shorter[:count]).sum(dim=-1)
            if inner := range(2, size - 1):
                left = torch.stack([cells[k][:count] for k in inner]) * weights[1:-1]
                right = torch.stack([cells[size - k][k:] for k in inner])
                total = (
                    total + torch.einsum("kisl,kisr->islr", left, right).flatten(2) @ two_phrases
                )
            peak = total.detach().amax(dim=-1)
            cells[size] = total / peak[..., None] + _FLOOR
            logs[size] = scale + peak.log() + bias[size - 1, :count]
        return (cells[n][0] @ (_SCALE * self.root).softmax(dim=0)).log() + logs[n][0]

    def loss(self, lesson: TreeLesson, vectors: Tensor) -> Tensor:
        """The negative log-likelihood per word, less a unigram model's.

        A tree pays for each span that the given tree lacks: much at first, and `guidance` later.
        """
        total = vectors.new_zeros(())
        if not len(vectors):
            return total
        early = np.clip(2 - 2 * self.steps.item() / self.warmup_steps, 0, 1)
        cost = self.guidance + float(early) * max(0, _FIRST_GUIDANCE - self.guidance)
        self.steps += 1
        emissions, rules = self._emissions(vectors), self.rule_chances()
        for group, rows in equal_lengths(lesson.sentences.lengths, _MAX_CELLS):
            bias = cost * (flag_spans([lesson.spans[i] for i in group], len(rows)) - 1)
            total = (
                total - self.inside(emissions[self.tensor(rows)], rules, self.tensor(bias)).sum()
            )
        return total / len(vectors)

    def decode(self, request: ParseRequest, vectors: Tensor) -> dict:
        """The trees with the most expected right spans."""
        results: dict = {}
        emissions, rules = self._emissions(vectors), self.rule_chances()
        for group, rows in equal_lengths(request.sentences.lengths, _MAX_CELLS):
            chances = self.span_chances(emissions[self.tensor(rows)], rules).cpu().numpy()
            results |= request.best_trees(group, chances, chances)
        return results

    def span_chances(self, emissions: Tensor, rules: Tensor) -> Tensor:
        """The grid of posteriors, which is the gradient of the log-likelihood."""
        n, sentences, _ = emissions.shape
        with torch.inference_mode(False), torch.enable_grad():
            bias = torch.zeros(n, n, sentences, device=self.device, requires_grad=True)
            if n == 1:
                return bias.detach()
            likelihood = self.inside(emissions.detach().clone(), rules.detach().clone(), bias)
            return torch.autograd.grad(likelihood.sum(), bias)[0]
