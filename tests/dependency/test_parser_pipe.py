import io
import random

import numpy as np
import pytest
from helpers import (
    EXAMPLES,
    PARSER,
    build,
    corpus,
    examples_for,
    fit,
    inputs_for,
    outcome,
    read,
    trained,
)
from spacy import displacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc
from spacy.training import Example
from udtools import udeval

from spacy_struct import Arc, formats
from spacy_struct.arcs import set_parse
from spacy_struct.dependency.features import describe_word
from spacy_struct.dependency.scorer import score_dependencies
from spacy_struct.dependency.voting import vote_on_arcs
from spacy_struct.formats.corpus import make_example

ADDITIONS = [f"attend_{name}" for name in ("separate", "crossed", "popped", "history", "semantic")]
VECTORS = {"semantic": {"@architectures": "spacy_struct.CountVectors.v1", "width": 8}}


@pytest.mark.parametrize(
    "model",
    [
        {"loss": "hinge", "word_dropout": 0.0, "tag_dropout": 0.0},
        {"tags": False, "morphology": False, "child_labels": False, "word_dropout": 0.0},
        {**dict.fromkeys(ADDITIONS, True), **VECTORS, "attention_depth": 2},
    ],
)
def test_variants_overfit_and_ignore_their_batch(model):
    nlp = build(PARSER, model)
    fit(nlp, examples_for(nlp, PARSER), 70)
    assert nlp.evaluate(examples_for(nlp, PARSER))["las"] > 0.95
    alone = [outcome(nlp(doc)) for doc in inputs_for(nlp, PARSER)]
    assert alone == [outcome(doc) for doc in nlp.pipe(inputs_for(nlp, PARSER))]


@pytest.mark.parametrize("addition", ADDITIONS)
def test_each_addition_takes_part_in_the_loss(addition):
    nlp = build(PARSER, {addition: True, **VECTORS})
    fit(nlp, examples_for(nlp, PARSER), 0)
    pipe = nlp.get_pipe(PARSER)
    pipe.update(examples_for(nlp, PARSER))
    attention = pipe.model.shims[0].module.states.attention
    assert all(parameter.grad.any() for parameter in attention.parameters())


def test_learns_from_partial_trees():
    nlp = build(PARSER, unannotated_label="dep")
    examples = examples_for(nlp, PARSER)
    for gold in (example.reference for example in examples):
        gold._.arcs = [arc for arc in gold._.arcs if arc.label.startswith("arg")]
    fit(nlp, examples, 60)
    scores = nlp.evaluate(examples)
    assert (scores["arc_f"], scores["las"]) == (1.0, None)


def test_learns_what_it_can_of_a_non_projective_tree():
    nlp = build(PARSER, {"word_dropout": 0.0})
    gold = Doc(nlp.vocab, words=list("abcde"), heads=[2, 3, 3, 3, 3], deps=[*"xyz", "ROOT", "w"])
    examples = [make_example(nlp, gold, ["words"])] * 2
    fit(nlp, examples, 50)
    assert nlp.evaluate(examples)["las"] == pytest.approx(0.8)


def test_learns_sentence_ends_from_running_text():
    nlp = build(PARSER)
    sentences = [doc[:-1].as_doc() for doc in read(EXAMPLES / "tibetan.conllu", nlp)]  # no shad
    pages = [Doc.from_docs(sentences), Doc.from_docs(sentences[::-1])]
    fit(nlp, [make_example(nlp, page, ["words", "tags"]) for page in pages], 60)
    doc = nlp(make_example(nlp, pages[0], ["words", "tags"]).predicted)
    assert [len(sentence) for sentence in doc.sents] == list(map(len, sentences))


def test_spacys_own_tools_read_the_parse():
    nlp = trained(PARSER)
    doc = nlp(inputs_for(nlp, PARSER)[0])
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"DEP": "ROOT"}}
    agent = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "agent", "RIGHT_ATTRS": {"DEP": "arg1"}}
    matcher = DependencyMatcher(nlp.vocab)
    matcher.add("agent", [[verb, agent]])
    assert [tokens for _, tokens in matcher(doc)] == [[3, 0]]
    assert "arg1" in displacy.render(doc)


def test_arc_f1_ignores_rule_made_arcs_and_other_labels(en):
    gold = Doc(en.vocab, words=list("abcd"))
    gold._.arcs = [Arc(0, 3, "arg1"), Arc(1, 3, "arg2"), Arc(2, 1, "case", rule_made=True)]
    predicted = Doc(
        en.vocab, words=list("abcd"), heads=[3, 0, 3, 3], deps=["arg1", "case", "arg2", "ROOT"]
    )
    unannotated = Doc(en.vocab, words=list("abcd"))
    scores = score_dependencies([Example(predicted, gold), Example(predicted, unannotated)])
    assert (scores["arc_p"], scores["arc_r"], scores["uas"]) == (0.5, 0.5, None)


def damage(doc):
    """Move some words to their grandparent, and change some labels or just their subtypes."""
    heads = [t.head.head.i if random.random() < 0.3 else t.head.i for t in doc]
    labels = [random.choice([t.dep_, t.dep_, "nmod", t.dep_.split(":")[0] + ":x"]) for t in doc]
    copy = doc.copy()
    set_parse(copy, np.array(heads), labels)
    return copy


@pytest.mark.parametrize("source", ["examples", "UD_English-EWT/en_ewt-ud-dev.conllu"])
def test_uas_and_las_equal_the_official_scorers(source, tmp_path, en):
    path = EXAMPLES / "tibetan.conllu" if source == "examples" else corpus(source)
    gold = read(path, en)[:500]
    predicted = list(map(damage, gold))
    files = []
    for name, docs in (("gold.conllu", gold), ("system.conllu", predicted)):
        formats.write(docs, tmp_path / name)
        text = io.StringIO((tmp_path / name).read_text(encoding="utf-8"))
        files.append(udeval.load_conllu(text, name, {}))
    official = udeval.evaluate(*files)
    ours = score_dependencies(map(Example, predicted, gold))
    assert 0 < ours["las"] < ours["uas"] < 1
    assert (ours["uas"], ours["las"]) == pytest.approx((official["UAS"].f1, official["LAS"].f1))


def test_vote_needs_agreement_on_the_head_and_takes_the_commonest_label():
    parses = [
        [Arc(0, 3, "obl"), Arc(1, 3, "arg2"), Arc(2, 1, "case")],
        [Arc(0, 3, "arg1"), Arc(1, 2, "arg2"), Arc(2, 1, "case")],
        [Arc(0, 3, "arg1"), Arc(1, 3, "dep"), Arc(2, 1, "case")],
    ]
    assert vote_on_arcs(parses, 2, {"obl", "arg1", "arg2"}) == [Arc(0, 3, "arg1")]
    assert vote_on_arcs(parses, 3) == [Arc(0, 3, "arg1"), Arc(2, 1, "case")]


@pytest.mark.parametrize(
    "stems", [("སྒྲུབ་", "བསྒྲུབས་", "སྒྲུབས"), ("གཏོང་", "བཏང་བ", "ཐོང"), ("འཛིན་", "འཛིན་པ")]
)
def test_the_stems_of_a_tibetan_verb_share_a_piece(stems):
    roots = {describe_word(stem)[-1] for stem in stems}
    assert len(roots) == 1
    assert describe_word("སོང་")[-1] not in roots
