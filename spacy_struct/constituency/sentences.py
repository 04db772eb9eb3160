"""From a Doc's sentences to the pieces that a model parses, and from their trees back to nodes."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..constituents import Node
from ..runtime.batching import best_cuts
from ..runtime.sentences import sentence_bounds
from ..tree import UNLABELLED
from .grids import Bounds
from .punctuation import body_length, is_separator
from .requests import ScoredSpan

_MAX_JOINS = 100
"""Further pieces and marks lie side by side, as readers of brackets limit their depth."""


class Sentence(NamedTuple):
    start: int
    end: int
    tokens: list[int]
    """The indices of its words. White space is left out."""
    words: list[str]
    edges: list[int]
    """Where the words are cut into pieces that each get a chart. Trailing marks may be in none."""
    spans: list[Bounds]
    """Given spans, counted in its words: constraints, or a tree to learn."""

    def pieces(self) -> Iterator[tuple[slice, list[Bounds]]]:
        """Each piece's words, and the parts of the given spans within it."""
        for first, last in pairwise(self.edges):
            clipped = ((max(i, first) - first, min(j, last) - first) for i, j in self.spans)
            yield slice(first, last), [(i, j) for i, j in clipped if j - i > 1]


def find_sentences(
    doc: Doc,
    max_length: int,
    skip_trailing: bool,
    *,
    constraints: Iterable[Span] = (),
    tree: Iterable[Bounds] = (),
) -> list[Sentence]:
    """The sentences that have words. Constraints are kept whole where the length allows."""
    texts = [token.text for token in doc]
    is_word = (doc.to_array("IS_SPACE") == 0).tolist()
    bounds = sentence_bounds(doc)
    kept = by_sentence([(span.start, span.end) for span in constraints], bounds)
    sentences = []
    for (start, end), whole, learned in zip(bounds, kept, by_sentence(tree, bounds), strict=True):
        if not (tokens := [i for i in range(start, end) if is_word[i]]):
            continue
        words = [texts[i] for i in tokens]
        whole, learned = _in_words(whole, tokens), _in_words(learned, tokens)
        length = body_length(words) if skip_trailing else len(words)
        length = max([length, *(j for i, j in whole if 0 < i < length)])
        cuts = _cuts(words[:length], whole, max_length) if length > max_length else []
        sentences.append(Sentence(start, end, tokens, words, [0, *cuts, length], whole + learned))
    return sentences


def by_sentence(spans: Iterable[Bounds], sentences: list[Bounds]) -> list[list[Bounds]]:
    """A span that runs over several sentences is listed under its first and its last."""
    starts = [start for start, _ in sentences]
    found: list[list[Bounds]] = [[] for _ in sentences]
    for i, j in spans:
        for number in {bisect_left(starts, i + 1) - 1, bisect_left(starts, j) - 1} if j > i else ():
            found[number].append((i, j))
    return found


def _in_words(spans: list[Bounds], tokens: list[int]) -> list[Bounds]:
    moved = {(bisect_left(tokens, i), bisect_left(tokens, j)) for i, j in spans}
    return sorted((i, j) for i, j in moved if j - i > 1)


def _cuts(words: list[str], whole: list[Bounds], max_length: int) -> list[int]:
    scores = np.array([0, *map(is_separator, words[:-1])])
    for i, j in whole:
        scores[i + 1 : j] -= 2
    return best_cuts(scores, max_length)


def _cross(one: Bounds, other: Bounds) -> bool:
    (a, b), (c, d) = one, other
    return a < c < b < d or c < a < d < b


def join_pieces(sentence: Sentence, trees: Sequence[Sequence[ScoredSpan]]) -> dict[Bounds, float]:
    """Join the pieces' trees, branching right, and then the trailing marks, one at a time.

    No model vouches for the joins, or for a piece as a whole, so their confidence is 0.
    """
    edges, length = sentence.edges, len(sentence.words)
    spans = {(first, edges[-1]): 0.0 for first in edges[:-1][:_MAX_JOINS]}
    for (first, last), tree in zip(pairwise(edges), trees, strict=True):
        spans |= {(first + i, first + j): round(min(score, 1.0), 3) for i, j, score in tree}
        spans[first, last] = 0.0
    spans |= {(0, end): 1.0 for end in (*range(edges[-1], length)[:_MAX_JOINS], length)}
    if sentence.spans:
        spans |= dict.fromkeys(sentence.spans, 1.0)
        # Only given spans can cross one another, and only joins can cross them.
        spans = {s: p for s, p in spans.items() if not any(_cross(s, c) for c in sentence.spans)}
    return spans


def make_nodes(
    sentence: Sentence, spans: dict[Bounds, float], tags: Sequence[str], threshold: float = 0.0
) -> list[Node]:
    """The sentence's nodes in pre-order. `tags` has a label for each token of the Doc."""
    tokens = sentence.tokens
    nodes: list[Node] = [(i, i + 1, tags[i], 1.0) for i in tokens]
    nodes += [
        (tokens[i], tokens[j - 1] + 1, UNLABELLED, score)
        for (i, j), score in spans.items()
        if j - i > 1 and score >= threshold
    ]
    nodes.sort(key=lambda node: (node[0], -node[1]))
    # The root covers the whole sentence, with any white space at its ends.
    if nodes[0][:2] != (sentence.start, sentence.end):
        nodes[: int(len(nodes) > 1)] = [(sentence.start, sentence.end, UNLABELLED, 1.0)]
    return nodes


def leaf_labels(doc: Doc) -> list[str]:
    if not (doc.has_annotation("TAG") or doc.has_annotation("POS")):
        return [UNLABELLED] * len(doc)
    return [token.tag_ or token.pos_ or UNLABELLED for token in doc]
