"""Unlabelled parsing F1 and recall per label, as the unsupervised parsing literature has them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Any, NamedTuple

from spacy.tokens import Token
from spacy.training import Example

from ..constituents import sentence_trees
from ..runtime.alignment import token_places
from ..runtime.metrics import prf
from ..tree import Tree
from .punctuation import is_punctuation

WORD_TAGS = {
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "LS", "MD", "NN", "NNS", "NNP"),
    *("NNPS", "PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB"),
    *("VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB"),
}
Spans = set[tuple[int, int]]
Baseline = Callable[[Sequence[str]], Spans]
_KEYS = ("f", "corpus_f", "f_10", "f_40", "binarised_f", "depth", "recall_per_type")


class Comparison(NamedTuple):
    """One sentence, with spans counted in scored words."""

    length: int
    predicted: Spans
    gold: set[tuple[int, int, str]]
    binarised: Spans


def make_tree_scorer() -> Callable:
    return score_trees


def score_trees(
    examples: Iterable[Example], *, baseline: Baseline | None = None, **kwargs: Any
) -> dict[str, Any]:
    """Score the predicted trees, or those that `baseline` makes of the gold sentences.

    Punctuation, one-word spans and whole-sentence spans are left out. `tree_f` is the mean over
    sentences, in which two empty sets of spans score 1.
    """
    examples = list(examples)
    tags = Counter(tag in WORD_TAGS for eg in examples for tag in (t.tag_ for t in eg.reference))
    penn = tags[True] > tags[False]

    def is_word(token: Token) -> bool:
        """With another tag set, or none, punctuation is known by its characters."""
        return (
            token.tag_ in WORD_TAGS if penn else not (token.is_space or is_punctuation(token.text))
        )

    rows = [row for example in examples for row in _compare(example, is_word, baseline)]
    if not rows:
        return {f"tree_{key}": None for key in _KEYS}
    golds = [{span[:2] for span in row.gold} for row in rows]
    scores = [_f1(row.predicted, gold) for row, gold in zip(rows, golds, strict=True)]
    correct = sum(len(row.predicted & gold) for row, gold in zip(rows, golds, strict=True))
    totals = Counter(label for row in rows for _, _, label in row.gold)
    found = Counter(span[2] for row in rows for span in row.gold if span[:2] in row.predicted)

    def up_to(limit: int) -> float | None:
        short = [score for row, score in zip(rows, scores, strict=True) if row.length <= limit]
        return fmean(short) if short else None

    values = (
        fmean(scores),
        prf(correct, sum(len(row.predicted) for row in rows), sum(map(len, golds)))["f"],
        up_to(10),
        up_to(40),
        fmean(_f1(row.predicted, row.binarised) for row in rows),
        fmean(map(_depth, rows)),
        {label: {"r": found[label] / n, "count": n} for label, n in totals.most_common()},
    )
    return {f"tree_{key}": value for key, value in zip(_KEYS, values, strict=True)}


def _compare(
    example: Example, is_word: Callable[[Token], bool], baseline: Baseline | None
) -> Iterator[Comparison]:
    gold_doc = example.reference
    before = [0, *accumulate(map(is_word, gold_doc))]  # scored words before each boundary
    predicted = [] if baseline else _predicted_spans(example)
    for tree in sentence_trees(gold_doc):
        first, last = before[tree.span.start], before[tree.span.end]
        if last - first < 2:
            continue
        if baseline:
            origin = tree.span.start
            predicted = [(origin + i, origin + j) for i, j in baseline([t.text for t in tree.span])]

        def scored(spans: Iterable[tuple], first: int = first, last: int = last) -> set:
            clipped = (
                (max(before[i], first), min(before[j], last), *rest) for i, j, *rest in spans
            )
            return {span for span in clipped if 1 < span[1] - span[0] < last - first}

        gold = scored((node.span.start, node.span.end, node.label) for node in tree.walk())
        yield Comparison(last - first, scored(predicted), gold, scored(_binarised(tree)))


def _predicted_spans(example: Example) -> list[tuple[int, int]]:
    """The predicted nodes, as ranges of the gold tokens that start within them."""
    starts = [start for start, _ in token_places(example.reference)]
    places = token_places(example.predicted)
    return [
        (
            bisect_left(starts, places[n.span.start][0]),
            bisect_left(starts, places[n.span.end - 1][1]),
        )
        for tree in sentence_trees(example.predicted)
        for n in tree.walk()
        if len(n.span) > 1
    ]


def _binarised(tree: Tree) -> Iterator[tuple[int, int]]:
    """The spans of the tree once each node's children are joined from the right."""
    for node in tree.walk():
        yield node.span.start, node.span.end
        yield from ((child.span.start, node.span.end) for child in node.children)


def _f1(predicted: Spans, gold: Spans) -> float:
    return 2 * len(predicted & gold) / (len(predicted) + len(gold)) if predicted or gold else 1.0


def _depth(row: Comparison) -> int:
    opened = Counter(start for start, _ in row.predicted)
    opened.subtract(end for _, end in row.predicted)
    return 1 + max(accumulate(opened[place] for place in sorted(opened)), default=0)
