"""Which pairs of entities are scored, and the pairs of mentions behind each."""

from typing import NamedTuple

import numpy as np

from .graph import Layout


class MentionPairs(NamedTuple):
    """Sorted by `pair`, the row of their entities' pair."""

    head: np.ndarray
    tail: np.ndarray
    pair: np.ndarray


def all_pairs(kinds: np.ndarray, entity_doc: np.ndarray, possible: np.ndarray) -> np.ndarray:
    """Every (head, tail) of one document whose kinds are flagged in `possible`."""
    heads, tails = _within_reach(entity_doc, 0)
    kept = (heads != tails) & possible[kinds[heads], kinds[tails]]
    return np.stack([heads[kept], tails[kept]], axis=1)


def near_pairs(
    kinds: np.ndarray, layout: Layout, possible: np.ndarray, max_distance: int
) -> tuple[np.ndarray, MentionPairs]:
    """The same, for the entities with mentions that start at most `max_distance` words apart."""
    owners = layout.mention_entity
    places = layout.mention_start + (max_distance + 1) * layout.entity_doc[owners]
    order = np.argsort(places, kind="stable")
    heads, tails = (order[side] for side in _within_reach(places[order], max_distance))
    kept = (owners[heads] != owners[tails]) & possible[kinds[owners[heads]], kinds[owners[tails]]]
    heads, tails = heads[kept], tails[kept]
    keys, rows = np.unique(owners[heads] * len(kinds) + owners[tails], return_inverse=True)
    order = np.argsort(rows, kind="stable")
    pairs = np.stack(np.divmod(keys, max(1, len(kinds))), axis=1)
    return pairs, MentionPairs(heads[order], tails[order], rows[order])


def _within_reach(places: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """Every ordered pair of indices whose sorted `places` differ by at most `reach`."""
    firsts = np.searchsorted(places, places - reach)
    counts = np.searchsorted(places, places + reach, side="right") - firsts
    ones = np.repeat(np.arange(len(places)), counts)
    return ones, np.arange(len(ones)) - (np.cumsum(counts) - counts - firsts)[ones]
