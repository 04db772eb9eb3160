"""Precision, recall and F1 over sets."""

from collections.abc import Collection, Iterable
from typing import Any


def prf(correct: int, predicted: int, gold: int) -> dict[str, float]:
    return {
        "p": correct / predicted if predicted else 0.0,
        "r": correct / gold if gold else 0.0,
        "f": 2 * correct / (predicted + gold) if correct else 0.0,
    }


def set_prf(predicted: Collection, gold: Collection) -> dict[str, float]:
    return prf(len(set(predicted) & set(gold)), len(predicted), len(gold))


def prf_per_label(predicted: Iterable[tuple], gold: Iterable[tuple]) -> dict[str, dict[str, float]]:
    """Scores for each label, which is the last member of each item."""
    groups: dict[str, tuple[list, list]] = {}
    for side, items in enumerate((predicted, gold)):
        for item in items:
            groups.setdefault(item[-1], ([], []))[side].append(item)
    return {label: set_prf(*groups[label]) for label in sorted(groups)}


def prefixed(prefix: str, scores: dict[str, Any]) -> dict[str, Any]:
    return {f"{prefix}_{name}": value for name, value in scores.items()}
