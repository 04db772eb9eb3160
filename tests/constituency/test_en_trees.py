"""The bundled pipeline, on sentences made up for these tests."""

import pickle
from itertools import cycle, islice

import nltk
import numpy as np
import pytest
import spacy
from helpers import DIORA, corpus, examples_for, fit, read
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

import spacy_struct
from spacy_struct.errors import NotTrainedError, StructError, StructWarning
from spacy_struct.formats.corpus import make_example
from spacy_struct.runtime.pipe import BUNDLED_FOLDER

TEXT = "The old farmer sold a goat to my sister, but she wanted a horse. It rained in the night."
WORDS = st.sampled_from(
    ["the", "dog", "ran", "in", ",", "-", "(", ")", ".", "\n", " ", "a b", ":)", "\\", "\xa0", "猫"]
)


def parser(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe(DIORA, config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return spacy_struct.load("en_trees")


@pytest.fixture(scope="module")
def short_charts():
    return parser(max_length=5, constraints=["units"])


def phrases(doc):
    return {n.span.text: n for tree in doc._.tree.children for n in tree.walk() if n.children}


def test_is_small():
    assert sum(p.stat().st_size for p in BUNDLED_FOLDER.glob("en_trees/**/*")) < 15e6


@pytest.mark.parametrize("use_chart", [False, True])
def test_finds_plain_phrases(use_chart):
    found = phrases(parser(use_chart=use_chart)(TEXT))
    assert {"The old farmer", "my sister", "a horse", "in the night"} <= set(found)
    assert all(0 <= node.score <= 1 for node in found.values())


def test_add_pipe_gives_the_bundled_model_and_saves_it_as_its_own(nlp, tmp_path):
    added = parser()
    added.to_disk(tmp_path)
    vector = nlp(TEXT)[:3]._.phrase_vector
    for copy in (added, spacy.load(tmp_path), pickle.loads(pickle.dumps(added))):
        assert copy(TEXT)._.tree == nlp(TEXT)._.tree
        assert copy(TEXT)[:3]._.phrase_vector == pytest.approx(vector)


def test_training_starts_from_the_configured_model_unless_it_asks(nlp, tmp_path):
    own = parser()
    examples = examples_for(own, DIORA)
    own.initialize(lambda: examples)
    with pytest.raises(NotTrainedError):
        own(TEXT)
    assert fit(own, examples, 1)[0][DIORA] > 0
    own.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXT)._.tree == own(TEXT)._.tree != nlp(TEXT)._.tree
    own.config["initialize"]["components"][DIORA] = {"bundled": True}
    own.initialize(lambda: examples)
    assert own(TEXT)._.tree == nlp(TEXT)._.tree
    with pytest.warns(StructWarning, match="learns from trees"):
        own.update([make_example(own, own.make_doc(TEXT), ["words"])])


def test_other_vectors_get_no_bundled_weights():
    with pytest.raises(NotTrainedError):
        parser(model={"vectors": {"width": 8}})(TEXT)


def test_batches_change_nothing(nlp):
    texts = [" ".join(TEXT.split()[:n]) for n in range(1, 20)]
    assert [doc._.tree for doc in nlp.pipe(texts)] == [nlp(text)._.tree for text in texts]


def test_a_threshold_drops_just_the_doubtful_nodes(nlp):
    full = phrases(nlp(TEXT))
    threshold = float(np.median([node.score for node in full.values()]))
    flat = phrases(parser(threshold=threshold)(TEXT))
    assert set(flat) == {text for text in full if full[text].score >= threshold} != set(full)


@pytest.mark.parametrize("use_chart", [False, True])
def test_an_entity_becomes_a_node_of_a_binary_tree(nlp, use_chart):
    assert "farmer sold a" not in phrases(nlp(TEXT))
    constrained = parser(constraints=["ents"], use_chart=use_chart)
    doc = constrained.make_doc(TEXT)
    doc.ents = [Span(doc, 2, 5, "ODD")]
    found = phrases(constrained(doc))
    assert found["farmer sold a"].score == 1
    assert {len(node.children) for node in found.values()} == {2}


@given(st.lists(WORDS, min_size=1, max_size=18), st.data())
def test_no_bracket_crosses_a_constraint(short_charts, words, data):
    words = [word for word in words if word.strip()] or ["a"]
    doc = Doc(short_charts.vocab, words=words, sent_starts=[i == 0 for i in range(len(words))])
    bounds = st.lists(st.integers(0, len(doc)), min_size=2, max_size=2).map(sorted)
    doc.spans["units"] = [doc[i:j] for i, j in data.draw(st.lists(bounds, max_size=4))]
    tree = short_charts(doc)._.tree
    assert tree.to_nltk().leaves() == words
    for node in tree.walk():
        for unit in doc.spans["units"]:
            own, other = (set(range(span.start, span.end)) for span in (node.span, unit))
            assert not own & other or own <= other or other <= own


@given(st.lists(WORDS, min_size=1, max_size=12).filter(lambda words: "".join(words).strip()))
def test_nltk_reads_any_tree_back(nlp, words):
    doc = nlp(Doc(nlp.vocab, words=words))
    tree = nltk.Tree.fromstring(str(doc._.tree))
    assert len(tree.leaves()) == sum(not token.is_space for token in doc)
    assert len(list(tree.subtrees())) == len(list(doc._.tree.walk()))


@pytest.mark.parametrize("words", [["the", "dog", "ran", "in"], ["!"]])
def test_a_sentence_of_5000_tokens(nlp, words):
    starts = [i == 0 for i in range(5000)]
    doc = nlp(Doc(nlp.vocab, words=list(islice(cycle(words), 5000)), sent_starts=starts))
    assert len(nltk.Tree.fromstring(str(doc._.tree)).leaves()) == 5000


def test_vectors_of_spans_longer_than_a_chart(short_charts):
    doc = short_charts(TEXT)
    vectors = spacy_struct.get_phrase_vectors([doc[1:14], doc[6:8], doc[0:16]])
    assert np.linalg.norm(vectors.reshape(6, -1), axis=1) == pytest.approx(1, abs=1e-3)
    assert vectors[0] == pytest.approx(doc[1:14]._.phrase_vector, abs=0.02)


def test_vectors_come_from_the_component_that_parsed(nlp, short_charts):
    short, whole = (own(TEXT)[1:14]._.phrase_vector for own in (short_charts, nlp))
    assert short != pytest.approx(whole, abs=0.02)


def test_vectors_in_a_batch_equal_single_ones(nlp):
    docs = list(nlp.pipe([TEXT, "Zorblaxian quuxes unfrobnicated."]))
    spans = [docs[0][2:5], docs[1][0:1], docs[0][16:21], docs[1][1:2], docs[0][15:16]]
    vectors = spacy_struct.get_phrase_vectors(spans)
    assert vectors == pytest.approx(np.array([s._.phrase_vector for s in spans]), abs=0.02)
    assert vectors[1, :128] != pytest.approx(vectors[3, :128], abs=0.02)
    assert len(spacy_struct.get_phrase_vectors([])) == 0


def test_labels_from_examples(tmp_path):
    examples = {
        "NP": ["[A young teacher] came.", "We saw [the dog].", "He met [his brother]."],
        "PP": ["It fell [on the floor].", "They live [in a village]."],
    }
    parser(label_examples=examples).to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    found = phrases(doc)
    assert [found[text].label for text in ("The old farmer", "in the night")] == ["NP", "PP"]
    assert doc[:3]._.labels == ("NP",)


@pytest.mark.parametrize(
    ("examples", "message"),
    [({"NP": []}, "'NP'"), ({"NP": ["a [b] [c]"]}, "Mark one"), ({"NP": ["a [ ]"]}, "no words")],
)
def test_bad_label_examples(examples, message):
    with pytest.raises(StructError, match=message):
        parser(label_examples=examples)


def test_benepar_attributes(nlp):
    doc = nlp("The old farmer sold a goat.")
    word, stray = doc[2:3], doc[2:5]
    assert (word._.labels, list(word._.children), list(word._.constituents)) == ((), [], [word])
    assert word._.parse_string == "(X farmer)"
    assert word._.parent.end == 3
    assert stray._.tree is None
    assert [child.text for child in stray._.children] == ["farmer", "sold", "a"]
    assert stray._.parent.text == "The old farmer sold a goat"


def test_beats_the_baselines_on_gum(nlp):
    docs = read(corpus("gum/const") / "GUM_interview_*", nlp)
    assert (
        nlp.evaluate([make_example(nlp, d, ["words", "sentences"]) for d in docs])["tree_f"] > 0.62
    )


def test_a_few_examples_label_most_of_gum():
    examples = {
        "NP": ["[A young teacher] came.", "We saw [the dog].", "She met [John Smith]."],
        "VP": ["She [bought a book].", "They [went to the shop].", "We want [to leave early]."],
        "PP": ["It fell [on the floor].", "He spoke [to his brother].", "They left [in June]."],
        "S": ["The boy kicked the ball.", "I think [she has gone home]."],
    }
    nlp = parser(label_examples=examples)
    gold = read(corpus("gum/const") / "GUM_interview_*", nlp)[::2]
    inputs = (make_example(nlp, doc, ["words", "sentences"]).predicted for doc in gold)
    right = []
    for truth, doc in zip(gold, nlp.pipe(inputs), strict=True):
        for node in doc._.tree.children[0].walk():
            labels = set(truth[node.span.start : node.span.end]._.labels) & set(examples)
            if labels and len(node.span) > 1:
                right.append(node.label in labels)
    assert len(right) > 1000
    assert sum(right) / len(right) > 0.74
