"""UAS and LAS by the rules of Universal Dependencies, and arc F1 for partial annotation."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..arcs import Arc, get_arcs
from ..runtime.alignment import token_places
from ..runtime.metrics import prefixed, prf_per_label, set_prf
from ..runtime.sentences import word_indices

Item = tuple[int, tuple[int, int], tuple[int, int], str]
"""The Doc's number, the dependent's and head's places, and the label."""


def make_dependency_scorer() -> Callable:
    return score_dependencies


def score_dependencies(
    examples: Iterable[Example],
    *,
    baseline: Callable[[Doc], list[Arc]] | None = None,
    **kwargs: Any,
) -> dict[str, Any]:
    """Score the predicted arcs, or those of `baseline`, against the gold arcs.

    Rule-made arcs are never gold. UAS and LAS cover the Docs in which every word has a gold arc.
    They count punctuation and ignore label subtypes. Arc F1 covers the Docs with any, and among
    the predicted arcs counts those whose label the gold data uses.
    """
    pairs = []
    for number, example in enumerate(examples):
        gold = [arc for arc in get_arcs(example.reference) if not arc.rule_made]
        if gold:
            complete = {arc.dependent for arc in gold} >= set(word_indices(example.reference))
            predicted = _items(number, example.predicted, (baseline or get_arcs)(example.predicted))
            pairs.append((predicted, _items(number, example.reference, gold), complete))
    scores: dict[str, Any] = dict.fromkeys(
        ["uas", "las", "arc_p", "arc_r", "arc_f", "arc_per_type"]
    )
    if pairs:
        gold_items = {item for _, items, _ in pairs for item in items}
        labels = {item[-1] for item in gold_items}
        found = {item for items, _, _ in pairs for item in items if item[-1] in labels}
        scores |= prefixed("arc", set_prf(found, gold_items))
        scores["arc_per_type"] = prf_per_label(found, gold_items)
    whole = [(found, gold) for found, gold, complete in pairs if complete]
    sides = [[item for pair in whole for item in pair[side]] for side in (0, 1)]
    if sides[1]:
        scores["uas"] = set_prf(*([item[:3] for item in side] for side in sides))["f"]
        universal = ([(*item[:3], item[3].split(":")[0]) for item in side] for side in sides)
        scores["las"] = set_prf(*universal)["f"]
    return scores


def _items(number: int, doc: Doc, arcs: list[Arc]) -> list[Item]:
    places = token_places(doc)
    return [
        (number, places[dependent], places[head], "root" if head == dependent else label)
        for dependent, head, label, _ in arcs
        if places[dependent][0] < places[dependent][1]
    ]
