"""Relations that need no model."""

from spacy.training import Example

from ..relation import Relation
from .entities import find_mentions, group_mentions
from .evidence import SentenceIndex
from .features import ANY_TYPE, AllowedTypes


def every_pair(
    example: Example, *, allowed_types: AllowedTypes, spans_key: str, same_sentence: bool
) -> list[Relation]:
    """Every allowed label for every pair of entities, or for those that share a sentence."""
    entities = group_mentions(find_mentions(example.predicted, spans_key))
    index = SentenceIndex(example.predicted)

    def of_type(name: str) -> list:
        return [e for e in entities if name == ANY_TYPE or name.casefold() == e.label.casefold()]

    return [
        Relation(head, tail, label)
        for label, pairs in allowed_types.items()
        for head_type, tail_type in pairs
        for head in of_type(head_type)
        for tail in of_type(tail_type)
        if head is not tail and (not same_sentence or index.share_a_sentence(head, tail))
    ]
