"""The edges of DHG's two tiers, for a batch of documents laid end to end.

The paper names its edge types without defining them all. These definitions are reconstructed from
the names and from its discussion of the ablations.
"""

from typing import Literal, NamedTuple

import numpy as np

EdgeType = Literal[
    "WWA", "WWD", "SSA", "SSC", "word_sentence", "MMO", "MMR", "mention_entity", "EEC"
]
STRUCTURE_EDGES = ("WWA", "WWD", "SSA", "SSC", "word_sentence")
REASONING_EDGES = ("MMO", "MMR", "mention_entity", "EEC")
BRIDGE_EDGE = "word_mention"
"""Joins the tiers when they are merged into one graph."""


class Layout(NamedTuple):
    """Who belongs to whom. Each array is indexed by the first thing in its name."""

    word_sentence: np.ndarray
    word_head: np.ndarray
    """The word itself where it has no syntactic head."""
    sentence_doc: np.ndarray
    mention_start: np.ndarray
    mention_end: np.ndarray
    mention_entity: np.ndarray
    entity_doc: np.ndarray

    def mention_words(self) -> tuple[np.ndarray, np.ndarray]:
        """Every (mention, word) pair in which the mention covers the word."""
        sizes = self.mention_end - self.mention_start
        mentions = np.repeat(np.arange(len(sizes)), sizes)
        within = np.arange(len(mentions)) - (np.cumsum(sizes) - sizes)[mentions]
        return mentions, self.mention_start[mentions] + within


class Edges(NamedTuple):
    """The edges of one type, among `size` nodes that start at node `first`.

    Without `groups`, the listed edges are all there are. With it, every two nodes of a group are
    joined except as listed, so that a complete graph takes linear time and space.
    """

    first: int
    size: int
    sources: np.ndarray
    targets: np.ndarray
    groups: np.ndarray | None = None

    def degrees(self) -> np.ndarray:
        listed = np.bincount(self.targets, minlength=self.size)
        return listed if self.groups is None else np.bincount(self.groups)[self.groups] - 1 - listed


_NO_NODES = np.zeros(0, dtype=np.int64)


def _joining(first: int, size: int, one: np.ndarray, other: np.ndarray) -> Edges:
    return Edges(first, size, np.concatenate([one, other]), np.concatenate([other, one]))


def _adjacent(first: int, docs: np.ndarray) -> Edges:
    before = np.flatnonzero(docs[:-1] == docs[1:])
    return _joining(first, len(docs), before, before + 1)


def _complete(first: int, groups: np.ndarray) -> Edges:
    return Edges(first, len(groups), _NO_NODES, _NO_NODES, groups)


def _membership(first: int, owners: np.ndarray, n_owners: int) -> Edges:
    members = np.arange(len(owners))
    return _joining(first, len(owners) + n_owners, members, len(owners) + owners)


def structure_edges(layout: Layout) -> dict[str, Edges]:
    """Nodes: the words, then the sentences."""
    n_words = len(layout.word_sentence)
    dependents = np.flatnonzero(layout.word_head != np.arange(n_words))
    neighbours = _adjacent(n_words, layout.sentence_doc)
    return {
        "WWA": _adjacent(0, layout.sentence_doc[layout.word_sentence]),
        "WWD": _joining(0, n_words, dependents, layout.word_head[dependents]),
        "SSA": neighbours,
        "SSC": neighbours._replace(groups=layout.sentence_doc),
        "word_sentence": _membership(0, layout.word_sentence, len(layout.sentence_doc)),
    }


def reasoning_edges(layout: Layout, first: int = 0) -> dict[str, Edges]:
    """Nodes, counted from `first`: the mentions, then the entities."""
    return {
        "MMO": _complete(first, layout.word_sentence[layout.mention_start]),
        "MMR": _complete(first, layout.mention_entity),
        "mention_entity": _membership(first, layout.mention_entity, len(layout.entity_doc)),
        "EEC": _complete(first + len(layout.mention_entity), layout.entity_doc),
    }


def merged_edges(layout: Layout) -> dict[str, Edges]:
    """Nodes: the words, sentences, mentions and entities."""
    first = len(layout.word_sentence) + len(layout.sentence_doc)
    mentions, words = layout.mention_words()
    bridge = _joining(0, first + len(layout.mention_entity), words, first + mentions)
    return {**structure_edges(layout), **reasoning_edges(layout, first), BRIDGE_EDGE: bridge}
