"""Micro precision, recall and F1 over all gold relations, candidates or not."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

from spacy.training import Example

from ..errors import warn
from ..relation import MENTIONS_KEY, Relation, get_relations, has_relations
from ..runtime.metrics import prefixed, prf_per_label, set_prf
from ..runtime.settings import checked
from ..storage import get_doc_id
from .entities import find_mentions, gold_mentions, group_mentions, is_linked, match_entities
from .evidence import SentenceIndex

_KEYS = [f"rel_{part}{measure}" for part in ("", "intra_", "inter_") for measure in "prf"]


@checked
def make_relation_scorer(spans_key: str = MENTIONS_KEY) -> Callable:
    return partial(score_relations, spans_key=spans_key)


def score_relations(
    examples: Iterable[Example],
    *,
    spans_key: str = MENTIONS_KEY,
    ignored_pairs: Collection[tuple[str, ...]] = (),
    baseline: Callable[[Example], list[Relation]] | None = None,
    symmetric: Collection[str] = (),
    by_id: bool = False,
    **kwargs: Any,
) -> dict[str, Any]:
    """Score the predicted relations, or those of `baseline`.

    A pair is intra-sentence if two of its mentions share a sentence. Predictions whose
    (document id, head id, tail id) is in `ignored_pairs` are left out. With `by_id`, entities
    match only by `kb_id_`, and predictions that lack one are left out.
    """
    examples = [example for example in examples if has_relations(example.reference)]
    if not examples:
        return dict.fromkeys([*_KEYS, "rel_per_type"])
    if not any(find_mentions(example.predicted, spans_key) for example in examples):
        warn(
            "No Doc had mentions, so no relation could be found. To score with gold mentions, use "
            "`spacy-struct evaluate`, or in a config the reader spacy_struct.Corpus.v1."
        )
    found: set[tuple] = set()
    gold: set[tuple] = set()
    for number, example in enumerate(examples):
        name = get_doc_id(example.reference)
        predicted = baseline(example) if baseline else get_relations(example.predicted)
        predicted = [r for r in predicted if (name, r.head.id, r.tail.id) not in ignored_pairs]
        if by_id:
            predicted = [r for r in predicted if is_linked(r.head) and is_linked(r.tail)]
        entities = group_mentions(gold_mentions(example.reference, spans_key))
        numbers = {entity.id: i for i, entity in enumerate(entities)}
        index = SentenceIndex(example.reference)
        for items, relations in ((found, predicted), (gold, get_relations(example.reference))):
            ends = [entity for relation in relations for entity in (relation.head, relation.tail)]
            matches = match_entities(ends, entities)
            if by_id:
                matches = [numbers.get(entity.id) for entity in ends]
            ends = [e if i is None else entities[i] for e, i in zip(ends, matches, strict=True)]
            for head, tail, relation in zip(ends[::2], ends[1::2], relations, strict=True):
                if relation.label in symmetric and tail.id < head.id:
                    head, tail = tail, head
                items.add((index.share_a_sentence(head, tail), number, head, tail, relation.label))
    scores: dict[str, Any] = prefixed("rel", set_prf(found, gold))
    for prefix, intra in (("rel_intra", True), ("rel_inter", False)):
        parts = ([item for item in items if item[0] == intra] for items in (found, gold))
        scores |= prefixed(prefix, set_prf(*parts))
    return {**scores, "rel_per_type": prf_per_label(found, gold)}
