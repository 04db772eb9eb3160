"""DHG.v2's additions, symmetric labels, thresholds and the linker."""

import itertools

import numpy as np
import pytest
import spacy
import torch
from helpers import DHG, EXAMPLES, SMALL, build, examples_for, fit, inputs_for, trained
from spacy.tokens import Span
from spacy.training import Example

from spacy_struct import Relation
from spacy_struct.errors import NotTrainedError, StructError
from spacy_struct.formats.standoff import Mention, doc_with_mentions
from spacy_struct.relations.candidates import near_pairs
from spacy_struct.relations.entities import group_mentions
from spacy_struct.relations.evidence import weighted_evidence
from spacy_struct.relations.features import Passage
from spacy_struct.relations.graph import Layout
from spacy_struct.relations.lessons import Lesson, excerpts
from spacy_struct.relations.mention_pairs import log_sum_exp
from spacy_struct.relations.salience import salience
from spacy_struct.relations.scorer import score_relations
from spacy_struct.relations.tuning import tune_threshold


def build_v2(**settings):
    nlp, graph = spacy.blank("en"), {"@architectures": "spacy_struct.DHG.v1", **SMALL[DHG]}
    model = {"@architectures": "spacy_struct.DHG.v2", "graph": graph, **settings}
    nlp.add_pipe(DHG, config={"model": model})
    return nlp


def marked(nlp, text, *names):
    """Each name is (its text, its type, any ids), and is marked wherever it stands."""
    mentions = [
        Mention(start, start + len(name), label, kb_id)
        for name, label, *ids in names
        for start in range(len(text))
        if text.startswith(name, start)
        for kb_id in ids or [""]
    ]
    return doc_with_mentions(nlp, text, mentions)


@pytest.mark.parametrize("settings", [{}, {"mention_pairs": False}, {"salience": False}])
def test_overfits_and_reloads(settings):
    nlp = build_v2(excerpts=0, **settings)
    fit(nlp, examples_for(nlp, DHG), 60)
    copy = build_v2(excerpts=0, **settings).from_bytes(nlp.to_bytes())
    assert copy.evaluate(examples_for(copy, DHG))["rel_f"] == 1


def test_near_pairs_are_all_those_within_reach():
    starts, owners = np.random.randint(0, 30, 20), np.sort(np.arange(20) % 8)
    docs, kinds, possible = np.arange(8) // 4, np.arange(8) % 2, np.array([[1, 1], [0, 0]], bool)
    starts += 30 * docs[owners]
    layout = Layout(None, None, None, starts, None, owners, docs)
    pairs, mentions = near_pairs(kinds, layout, possible, 9)
    assert sorted(zip(mentions.head, mentions.tail, strict=True)) == [
        (i, j)
        for i, j in itertools.permutations(range(20), 2)
        if owners[i] != owners[j] and docs[owners[i]] == docs[owners[j]]
        if kinds[owners[i]] == 0 and abs(starts[i] - starts[j]) <= 9
    ]
    assert ([owners[mentions.head], owners[mentions.tail]] == pairs[mentions.pair].T).all()


def test_a_pair_out_of_reach_is_a_miss():
    nlp = build_v2(max_distance=4)
    fit(nlp, examples_for(nlp, DHG), 1)
    nlp.get_pipe(DHG).threshold = 0
    assert 0 < nlp.evaluate(examples_for(nlp, DHG))["rel_r"] < 1


def test_log_sum_exp():
    values, segments = 100 * torch.randn(5, 2), torch.tensor([0, 0, 1, 1, 1])
    expected = torch.stack([values[:2].logsumexp(0), values[2:].logsumexp(0)])
    torch.testing.assert_close(log_sum_exp(values, segments, 2), expected)


def test_evidence_follows_the_mention_pairs_scores():
    ends = np.array([[0, 0, 4], [0, 2, 4]])
    assert weighted_evidence(ends, np.array([0.0, -5, 0.3])) == [4, 0]
    assert weighted_evidence(ends, np.array([-5.0, 0, -5])) == [0, 2]
    assert weighted_evidence(ends, np.array([-5.0, -5, 0])) == [4]


def test_salience_and_excerpts(en):
    text = "Tavrolol is new. Tavrolol gave nephrotoxicity. Such toxicity passed."
    names = [("Tavrolol", "C"), ("nephrotoxicity", "D"), (" toxicity", "D")]
    doc, mentions = marked(en, text, *names)
    entities = group_mentions(mentions)
    assert salience(entities, np.array([0, 1, 1, 2]), 3).tolist() == [
        [0, 2, 0, 1, 1, 0, 0],
        [1, 1, 0, 1, 1, 0, 0],
        [1, 1, 1, 1, 0, 0, 0],
        [2, 0, 2, 0, 0, 0, 1],
    ]
    (lesson,) = excerpts(Lesson(Passage.whole(doc, entities), [(0, 1, "R"), (0, 2, "R")]), 3)
    assert (lesson.passage.words.tolist(), lesson.triples) == ([4, 5, 6, 7], [(0, 1, "R")])


def test_a_symmetric_label_is_reported_once_and_matches_either_way():
    nlp = build(DHG, symmetric=["WED"])

    def example():
        gold, (a, b, _) = marked(nlp, "Al wed Bo, not Cy.", ("Al", "P"), ("Bo", "P"), ("Cy", "P"))
        doc = gold.copy()
        gold._.relations = [Relation(b, a, "WED")]
        return Example(doc, gold)

    fit(nlp, [example()], 30)
    assert [(r.head.id, r.tail.id) for r in nlp(example().predicted)._.relations] == [("Al", "Bo")]
    assert nlp.evaluate([example()])["rel_f"] == 1
    with pytest.raises(StructError, match="MET"):
        fit(build(DHG, symmetric=["MET"]), [example()], 1)


def test_a_parser_changes_nothing_for_a_model_that_never_saw_one():
    nlp = build(DHG, threshold=0.0).from_bytes(trained(DHG).to_bytes())
    plain, parsed = (inputs_for(nlp, DHG)[0] for _ in range(2))
    nlp(plain)
    for sentence in plain.sents:
        for token in parsed[sentence.start : sentence.end]:
            token.head, token.dep_ = parsed[sentence.start], "dep"
    assert [r.score for r in nlp(parsed)._.relations] == [r.score for r in plain._.relations]


def test_tuning_finds_the_gap_between_right_and_wrong(en):
    gold, (a, b, c) = marked(en, "a b c", ("a", "T"), ("b", "T"), ("c", "T"))
    doc = gold.copy()
    gold._.relations = [Relation(a, b, "R")]
    doc._.relations = [Relation(a, b, "R", 0.32), Relation(a, c, "R", 0.17)]
    assert tune_threshold([Example(doc, gold)], score_relations) == (0.25, 1)


def test_a_tuned_threshold_is_stored_and_can_be_overruled(run, tmp_path):
    build(DHG, threshold=1.0).from_bytes(trained(DHG).to_bytes()).to_disk(tmp_path / "in")
    assert (
        run("tune", tmp_path / "in", EXAMPLES / "abstracts.pubtator", "-o", tmp_path / "out")[0]
        == 0
    )
    pipe = spacy.load(tmp_path / "out").get_pipe(DHG)
    assert pipe.threshold == pipe.cfg["threshold"] < 1
    pipe.threshold = 0.99
    assert pipe.threshold == 0.99


def test_scoring_by_id_gives_nothing_for_an_unlinked_mention(en):
    gold, (a, b) = marked(en, "a b", ("a", "T", "1"), ("b", "T", "2"))
    doc, (c, d) = marked(en, "a b", ("a", "T", "1"), ("b", "T"))
    gold._.relations, doc._.relations = [Relation(a, b, "R")], [Relation(c, d, "R")]
    scores = [score_relations([Example(doc, gold)], by_id=strict) for strict in (False, True)]
    assert [own["rel_f"] for own in scores] == [1, 0]


def test_the_linker_spreads_names_and_resolves_abbreviations(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("mention_linker")
    with pytest.raises(NotTrainedError):
        nlp("Text")
    names = [("liver oedema", "D", "D1"), ("tavrolol", "C", "C1"), ("LE", "C", "C9")]
    names += [("cold sores", "D", "D2", "D3")]
    gold, _ = marked(nlp, "liver oedema, tavrolol, LE and cold sores", *names)
    nlp.initialize(lambda: [Example(gold, gold)])
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    doc = nlp.make_doc("Edema of liver (EL) and a cold sore after Tavrolol or zorb. EL, zorb, LE.")
    doc.ents = [Span(doc, 0, 3, "D"), Span(doc, 13, 14, "C")]
    assert [(m.text, m.label_, m.kb_id_) for m in nlp(doc).spans["mentions"]] == [
        ("Edema of liver", "D", "D1"),
        ("EL", "D", "D1"),
        ("cold sore", "D", "D2"),
        ("cold sore", "D", "D3"),
        ("Tavrolol", "C", "C1"),
        ("zorb", "C", ""),
        ("EL", "D", "D1"),
        ("zorb", "C", ""),
    ]
    given, _ = marked(nlp, "tavrolol and liver oedema", ("tavrolol", "C", "mine"))
    assert [m.kb_id_ for m in nlp(given).spans["mentions"]] == ["mine"]
    (tmp_path / "mention_linker/names.json").write_text("{")
    with pytest.raises(StructError, match="damaged"):
        spacy.load(tmp_path)
