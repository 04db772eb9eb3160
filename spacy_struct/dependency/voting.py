"""Labelling text by a vote among parsers, for self-training."""

from collections import Counter
from collections.abc import Collection, Iterable

from ..arcs import Arc


def vote_on_arcs(
    parses: Iterable[list[Arc]], min_votes: int, labels: Collection[str] | None = None
) -> list[Arc]:
    """Each word's commonest arc, if enough parses give the word some arc with that head.

    With `labels`, only arcs with those labels take part. Ties go to the earlier parse.
    """
    proposals: dict[int, list[Arc]] = {}
    for arc in (arc for parse in parses for arc in parse if labels is None or arc.label in labels):
        proposals.setdefault(arc.dependent, []).append(arc)
    winners = []
    for dependent in sorted(proposals):
        ((head, votes),) = Counter(arc.head for arc in proposals[dependent]).most_common(1)
        if votes >= min_votes:
            winners.append(
                Counter(a for a in proposals[dependent] if a.head == head).most_common(1)[0][0]
            )
    return winners
