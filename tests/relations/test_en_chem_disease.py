"""The bundled relation model. The sentences here are not among its training templates."""

import random

import pytest
import spacy
from helpers import DHG, EXAMPLES, ROOT, build, corpus, read
from spacy.tokens import Span
from spacy.training import Example
from thinc.api import Adam

import spacy_struct
from spacy_struct.errors import StructWarning
from spacy_struct.formats.corpus import create_corpus_v1, make_example, make_input
from spacy_struct.relations.scorer import score_relations

ABSTRACT = (
    "Seizures after high doses of isoniazid. A woman with tuberculosis took isoniazid (ISZ). "
    "Two hours after ISZ, she had seizures."
)


@pytest.fixture(scope="module")
def nlp():
    return spacy_struct.load("en_chem_disease")


def after_ruler(**names):
    nlp = spacy.blank("en")
    patterns = [{"label": k, "pattern": [{"LOWER": {"IN": v}}]} for k, v in names.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe(DHG)
    return nlp


def test_from_raw_text(nlp):
    (relation,) = nlp(ABSTRACT)._.relations
    assert (relation.head.id, relation.label, relation.tail.id) == ("D007538", "CID", "D012640")
    assert [m.text for m in relation.head.mentions] == ["isoniazid", "isoniazid", "ISZ", "ISZ"]
    assert "seizures" in relation.evidence[0].text.lower()


def test_treats_is_not_causes():
    nlp = after_ruler(CHEMICAL=["aspirin", "zorbamide"], DISEASE=["headache", "rash"])
    templates = {
        "Low doses of {0} treat {1} well.": 0,
        "We gave {0} to cure a persistent {1}.": 0,
        "A long-standing {1} was successfully treated with oral {0}.": 0,
        "Low doses of {0} often cause {1}.": 1,
        "We saw a persistent {1} that was induced by oral {0}.": 1,
    }
    for names in (("aspirin", "headache"), ("zorbamide", "rash")):
        assert {t: len(nlp(t.format(*names))._.relations) for t in templates} == templates


def test_unknown_types_get_a_warning_that_names_the_known_ones():
    with pytest.warns(StructWarning, match="Chemical, Disease"):
        after_ruler(PERSON=["ada"], ORG=["acme"])("Ada founded Acme.")


def test_ids_order_and_parses_change_no_score():
    nlp = spacy_struct.load("en_chem_disease", enable=[DHG])
    nlp.get_pipe(DHG).threshold = 0.0

    def scores(doc):
        return [(r.head.name, r.tail.name, r.score) for r in nlp(doc)._.relations]

    for gold in read(EXAMPLES / "abstracts.pubtator", nlp):
        plain, other = (make_input(nlp, gold, ["words", "mentions"]) for _ in range(2))
        expected = scores(plain)
        mentions = list(other.spans["mentions"])
        other.spans["mentions"] = [
            Span(other, m.start, m.end, m.label_, kb_id=m.kb_id_[::-1])
            for m in random.sample(mentions, len(mentions))
        ]
        for token in other:
            token.head, token.dep_ = other[plain[token.i].sent.start], "dep"
        assert expected and scores(other) == expected


def test_accuracy_on_cdr_with_and_without_a_parser(nlp):
    english = pytest.importorskip("en_core_web_sm").load(enable=["tok2vec", "parser"])
    gold = read(corpus("cdr/CDR_TestSet.PubTator.txt.gz"), english)[:100]
    english.add_pipe(DHG)
    scores = []
    for disabled in ([], ["tok2vec", "parser"]):
        inputs = [make_input(english, doc, ["words", "mentions"]) for doc in gold]
        docs = english.pipe(inputs, disable=disabled)
        scores.append(score_relations(map(Example, docs, gold))["rel_f"])
    assert min(scores) > 0.57 and abs(scores[0] - scores[1]) < 0.03


def test_trains_beside_a_recogniser_that_is_still_wrong():
    nlp = build(DHG)
    nlp.add_pipe("ner", first=True)
    reader = create_corpus_v1(str(EXAMPLES / "abstracts.pubtator"), [])
    optimizer = nlp.initialize(lambda: reader(nlp), sgd=Adam(0.005))
    for _ in range(60):
        nlp.update(list(reader(nlp)), sgd=optimizer, annotates=["ner"])
    assert nlp.evaluate([make_example(nlp, eg.reference, []) for eg in reader(nlp)])["rel_f"] > 0.8


def test_templates_are_filled_with_a_corpus_names(run, tmp_path):
    templates, names = ROOT / "configs/chem_disease_templates.yml", EXAMPLES / "abstracts.pubtator"
    assert run("fill", templates, names, "-o", tmp_path / "a.spacy", "--count", 80)[0] == 0
    docs = read(tmp_path / "a.spacy")
    known = {(m.text, m.label_) for doc in read(names) for m in doc.spans["mentions"]}
    assert {(m.text, m.label_) for doc in docs for m in doc.spans["mentions"]} <= known
    assert {(r.head.label, r.tail.label) for d in docs for r in d._.relations} == {
        ("Chemical", "Disease")
    }
    assert len(docs) == 80 and not set("[]{}|") & set("".join(doc.text for doc in docs))
    (tmp_path / "t.yml").write_text("- {relations: [], texts: ['{Gene} binds.']}")
    assert "the type 'Gene' is not" in run("fill", tmp_path / "t.yml", names, "-o", "-")[0]
