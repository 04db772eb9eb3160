import random
from functools import partial
from typing import get_args

import pytest
from helpers import DHG, build, corpus, examples_for, fit, inputs_for, read, trained
from spacy.tokens import Span
from spacy.training import Example

from spacy_struct import Entity, Relation
from spacy_struct.errors import StructError, StructWarning
from spacy_struct.formats.corpus import make_example
from spacy_struct.relations.baselines import every_pair
from spacy_struct.relations.entities import find_mentions, group_mentions
from spacy_struct.relations.graph import EdgeType
from spacy_struct.relations.scorer import score_relations
from spacy_struct.storage import set_doc_id

SWITCHES = [
    {"lstm_depth": 0},
    {"structure_depth": 0},
    {"reasoning_depth": 0},
    {"merge_tiers": True},
    {"shortcut": False},
    {"type_width": 0, "coreference_width": 0},
    {"edge_weights": False},
    {"distance_width": 0},
    *({"without_edges": [name]} for name in get_args(EdgeType)),
]


def like_trained(**config):
    return build(DHG, **config).from_bytes(trained(DHG).to_bytes())


def size(nlp):
    return sum(p.numel() for p in nlp.get_pipe(DHG).model.shims[0].module.parameters())


@pytest.mark.parametrize("switch", SWITCHES, ids=str)
def test_each_ablation_changes_the_model_and_still_learns(switch):
    nlp = build(DHG, switch)
    losses = fit(nlp, examples_for(nlp, DHG), 12)
    assert losses[-1][DHG] < losses[0][DHG]
    assert size(nlp) != size(trained(DHG))


def test_a_relation_as_users_read_it():
    nlp = trained(DHG)
    doc = nlp(inputs_for(nlp, DHG)[3])
    (relation,) = doc._.relations
    assert (relation.head.id, relation.tail.label, relation.label) == ("C1", "Disease", "CID")
    assert [mention.text for mention in relation.head.mentions] == ["Zorbamide", "Zorbamide"]
    assert [span.text[:7] for span in relation.evidence] == ["Zorbami", "Two chi"]
    assert relation.tail.mentions[0]._.relations == [relation]


def test_ids_and_mention_order_change_nothing():
    nlp = like_trained(threshold=0.0)

    def scores(doc):
        return sorted(
            (r.head.mentions[0].start, r.tail.mentions[0].start, r.score)
            for r in nlp(doc)._.relations
        )

    for doc in inputs_for(nlp, DHG):
        first = doc.spans["mentions"][0]
        doc.spans["mentions"].append(
            Span(doc, first.start, first.end, first.label_, kb_id="composite")
        )
        other = doc.copy()
        spans = [
            Span(other, m.start, m.end, m.label_, kb_id=m.kb_id_[::-1])
            for m in doc.spans["mentions"]
        ]
        other.spans["mentions"] = random.sample(spans, len(spans))
        assert scores(doc)
        for one, two in zip(scores(doc), scores(other), strict=True):
            assert one == pytest.approx(two, abs=1e-5)


def test_allowed_types_are_learned_and_can_be_overridden():
    assert trained(DHG).get_pipe(DHG).allowed_types == {"CID": [["Chemical", "Disease"]]}
    nlp = like_trained(threshold=0.0, allowed_types={"CID": [["DISEASE", "*"]]})
    relations = nlp(inputs_for(nlp, DHG)[0])._.relations
    assert {(r.head.label, r.tail.label) for r in relations} == {
        ("Disease", "Disease"),
        ("Disease", "Chemical"),
    }
    with pytest.raises(StructError, match="TREATS"):
        like_trained(allowed_types={"TREATS": [["a", "b"]]})("")


def test_falls_back_on_ents_and_warns_of_unknown_types():
    nlp = like_trained(threshold=0.0)
    doc = nlp.make_doc("Tavrolol causes rash.")
    doc.ents = [Span(doc, 0, 1, "CHEMICAL"), Span(doc, 2, 3, "DISEASE")]
    assert [(r.head.id, r.tail.id) for r in nlp(doc)._.relations] == [("Tavrolol", "rash")]
    doc.ents = [Span(doc, 0, 1, "ORG"), Span(doc, 2, 3, "GPE")]
    with pytest.warns(StructWarning, match="Chemical, Disease"):
        assert nlp(doc)._.relations == []


def test_a_model_trained_with_parses_misses_them():
    nlp = build(DHG)
    examples = examples_for(nlp, DHG)
    for token in (token for example in examples for token in example.predicted):
        token.head, token.dep_ = token.doc[0], "dep"
    fit(nlp, examples, 1)
    with pytest.warns(StructWarning, match="WWD"):
        build(DHG).from_bytes(nlp.to_bytes())(inputs_for(nlp, DHG)[0])


def test_trains_from_relations_between_bare_spans():
    nlp = build(DHG)
    gold = nlp.make_doc("Ada founded Acme. Later Ada left.")
    gold._.relations = [Relation(Span(gold, 0, 1, "PERSON"), Span(gold, 2, 3, "ORG"), "FOUNDED")]
    fit(nlp, [Example(nlp.make_doc(gold.text), gold)], 20)
    doc = nlp.make_doc(gold.text)
    doc.ents = [Span(doc, 0, 1, "PERSON"), Span(doc, 2, 3, "ORG")]
    assert nlp.evaluate([Example(doc, gold)])["rel_f"] == 1.0


def test_mentions_group_by_text_and_abbreviation_even_after_retokenising(en):
    doc = en("So liver injury ( LI ) and Liver  injury or LI with rash ( fever )")
    places = [(1, 3), (4, 5), (7, 10), (11, 12), (13, 14), (15, 16)]
    doc.spans["mentions"] = [Span(doc, *place, "Disease") for place in places]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    entities = group_mentions(find_mentions(doc, "mentions"))
    assert [(e.id, len(e.mentions)) for e in entities] == [
        ("liver injury", 4),
        ("rash", 1),
        ("fever", 1),
    ]


def test_scores_by_hand(en):
    gold, doc = en("A B ! C !"), en("A B ! C !")
    a, b, c = (
        Entity.from_mention(Span(gold, i, i + 1, "T", kb_id=gold[i].text)) for i in (0, 1, 3)
    )
    doc.spans["mentions"] = [doc[0:1]]
    gold._.relations = [
        Relation(a, b, "R"),
        Relation(a, c, "R"),
        Relation(a, Entity("unseen", "T"), "S"),
    ]
    doc._.relations = [Relation(a, b, "R"), Relation(b, c, "R")]
    set_doc_id(gold, "7")
    scores = score_relations([Example(doc, gold)])
    assert (scores["rel_p"], scores["rel_r"]) == (1 / 2, 1 / 3)
    assert (scores["rel_intra_f"], scores["rel_inter_f"]) == (1, 0)
    assert scores["rel_per_type"]["R"]["f"] == 0.5
    assert score_relations([Example(doc, gold)], ignored_pairs={("7", "B", "C")})["rel_p"] == 1


def test_every_pair_on_cdr_has_its_known_score(en):
    docs = read(corpus("cdr/CDR_TestSet.PubTator.txt.gz"), en)
    assert sum(len(doc._.relations) for doc in docs) == 1066
    for doc in docs:  # the usual figure leaves out mentions with no id
        doc.spans["mentions"] = [mention for mention in doc.spans["mentions"] if mention.kb_id_]
    types = {"CID": [["Chemical", "Disease"]]}
    baseline = partial(every_pair, allowed_types=types, spans_key="mentions", same_sentence=False)
    examples = [make_example(en, doc, ["words", "mentions"]) for doc in docs]
    scores = score_relations(examples, baseline=baseline)
    assert (scores["rel_p"], scores["rel_r"]) == (1066 / 5405, 1)


def test_nil_is_no_id(en):
    doc = en("rash fever")
    mentions = [Span(doc, i, i + 1, "Disease", kb_id="NIL") for i in range(2)]
    assert [entity.id for entity in group_mentions(mentions)] == ["rash", "fever"]


def test_a_pipeline_with_no_source_of_mentions_says_so():
    with pytest.warns(StructWarning, match="entity recogniser"):
        trained(DHG)("Tavrolol causes rash.")
