"""Trees that need no model."""

from collections.abc import Sequence

from .punctuation import is_separator


def right_branching(words: Sequence[str]) -> set[tuple[int, int]]:
    return {(start, len(words)) for start in range(len(words))}


def right_branching_between_punctuation(words: Sequence[str]) -> set[tuple[int, int]]:
    """Each stretch between separators branches right, and so does the sequence of stretches."""
    spans = set()
    end = len(words)
    for start in reversed(range(len(words))):
        if is_separator(words[start]):
            end = start
            spans.add((start, len(words)))
        else:
            spans.add((start, end))
    return spans
