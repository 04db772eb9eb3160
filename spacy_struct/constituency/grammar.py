"""A small probabilistic context-free grammar, fitted to text and steered by other models' trees.

DIORA has no categories, so it may bracket two phrases of one kind differently. A grammar with a few
dozen symbols can't, and so it mends the trees that steer it. Its rule probabilities come from
symbol embeddings, as in the neural PCFG of Kim, Dyer and Rush (ACL 2019).
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from ..runtime.layers import Module, segment_sum
from .grids import equal_lengths, flag_spans
from .requests import ParseRequest, TreeLesson
from .table import Table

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

    def _emissions(self, vectors: Tensor, forms: np.ndarray) -> Tensor:
        """log p(class | tag) - log p(class): (words, tags)."""
        logits = _SCALE * self.emission(self.classes)
        ratios = logits - (logits + self.class_logs[:, None]).logsumexp(dim=0)
        firsts = np.unique(forms, return_index=True)[1]
        return ratios[self._classify(vectors[self.tensor(firsts)])[self.tensor(forms)]]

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
        word_logs = emissions.detach().amax(dim=-1)
        words = (emissions - word_logs[..., None]).clamp(min=-20).exp()
        # A word's share of each rule does not depend on its sibling, so it is worked out once.
        word_first = torch.einsum("isl,plr->ispr", words, rules[:, tag, phrase])
        word_last = torch.einsum("isr,plr->ispl", words, rules[:, phrase, tag])
        two_words = torch.einsum("isl,plr->ispr", words[:-1], rules[:, tag, tag])
        two_phrases = rules[:, phrase, phrase].flatten(1).T
        # A cell's last value is its scale. Sizes fall in the second table, so siblings line up.
        by_start, by_end = (Table((n, n + 1, len(words[0]), phrases + 1), words) for _ in range(2))
        cells = words
        by_start[0, :n] = by_end[n - 1, 1:] = pad(word_logs[..., None], (phrases, 0))
        for size in range(2, n + 1):
            count = n - size + 1
            left, left_logs = by_start[: size - 1, :count].read().split([phrases, 1], dim=-1)
            right, right_logs = by_end[count:, size:].read().split([phrases, 1], dim=-1)
            splits = left_logs + right_logs
            scale = splits.detach().amax(dim=0)
            weights = (splits - scale).clamp(min=-20).exp()
            shorter = cells[:, :, None]
            if size == 2:
                total = (two_words * shorter[1:]).sum(dim=-1)
            else:
                total = weights[0] * (word_first[:count] * shorter[1:]).sum(dim=-1)
                total = total + weights[-1] * (word_last[-count:] * shorter[:count]).sum(dim=-1)
                pairs = torch.einsum("kisl,kisr->islr", left * weights, right)
                total = total + pairs.flatten(2) @ two_phrases
            peak = total.detach().amax(dim=-1, keepdim=True)
            cells = total / peak + _FLOOR
            logs = scale + peak.log() + bias[size - 1, :count, :, None]
            by_start[size - 1, :count] = by_end[n - size, size:] = torch.cat([cells, logs], dim=-1)
        return (cells[0] @ (_SCALE * self.root).softmax(dim=0)).log() + logs[0, :, 0]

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
        emissions, rules = self._emissions(vectors, lesson.sentences.forms), self.rule_chances()
        for group, rows in equal_lengths(lesson.sentences.lengths, _MAX_CELLS):
            bias = cost * (flag_spans([lesson.spans[i] for i in group], len(rows)) - 1)
            total = (
                total - self.inside(emissions[self.tensor(rows)], rules, self.tensor(bias)).sum()
            )
        return total / len(vectors)

    def decode(self, request: ParseRequest, vectors: Tensor) -> dict:
        """The trees with the most expected right spans."""
        results: dict = {}
        emissions, rules = self._emissions(vectors, request.sentences.forms), self.rule_chances()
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
