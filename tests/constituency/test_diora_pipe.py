import gc

import numpy as np
import pytest
from helpers import DIORA, build, corpus, examples_for, fit, read, trained
from spacy.tokens import Doc
from spacy.training import Example

from spacy_struct.constituency.baselines import right_branching, right_branching_between_punctuation
from spacy_struct.constituency.scorer import score_trees
from spacy_struct.constituency.similarity import precision_at, score_phrase_similarity
from spacy_struct.errors import StructError


def like_trained(**config):
    return build(DIORA, **config).from_bytes(trained(DIORA).to_bytes())


def texts(doc):
    return {node.span.text for node in doc._.tree.walk()}


@pytest.mark.parametrize(
    "model",
    [{"composition": "mlp", "share": False}, {"composition": "tree_lstm"}, {"loss": "hinge"}],
)
def test_every_variant_learns(model):
    nlp = build(DIORA, model)
    losses = [step[DIORA] for step in fit(nlp, examples_for(nlp, DIORA), 20)]
    assert losses[-1] < 0.9 * losses[0]


@pytest.mark.parametrize("config", [{}, {"decode": "inside_outside"}, {"max_length": 3}])
def test_each_sentence_gets_a_binary_tree(config):
    doc = like_trained(**config)("The dog, my sister said, slept in the garden!?\n\nIt ran.\n")
    assert [tree.span.text for tree in doc._.tree.children] == [
        sentence.text for sentence in doc.sents
    ]
    for sentence in doc.sents:
        nodes = list(sentence._.tree.walk())
        assert {len(node.children) for node in nodes} == {0, 2}
        assert len(nodes) == 2 * sum(not token.is_space for token in sentence) - 1


def test_punctuation_shapes_the_tree():
    found = texts(like_trained(punctuation_penalty=1000.0)("a b c, d e f, g h it."))
    assert "a b c, d e f, g h it" in found
    assert {"a b c", "d e f", "g h it"} <= found


def test_phrase_vectors_exist_for_any_span_of_a_sentence():
    doc = trained(DIORA)("The child fed a bird. The child slept.")
    vector = doc[1:3]._.phrase_vector
    assert np.linalg.norm(vector.reshape(2, 24), axis=1) == pytest.approx([1, 1], abs=1e-5)
    first, second = doc[0:2]._.phrase_vector, doc[6:8]._.phrase_vector
    assert first[:24] == pytest.approx(second[:24], abs=1e-5)
    assert first[24:] != pytest.approx(second[24:], abs=1e-3)
    assert doc[0:6]._.phrase_vector.shape == (48,)
    with pytest.raises(StructError, match="within one sentence"):
        _ = doc[4:8]._.phrase_vector


def test_phrase_vectors_need_the_model_that_parsed():
    nlp = build(DIORA)
    fit(nlp, examples_for(nlp, DIORA), 1)
    saved, doc = nlp.to_bytes(), nlp("The child slept.")
    expected = doc[0:2]._.phrase_vector
    doc = Doc(build(DIORA).vocab).from_bytes(doc.to_bytes())
    del nlp
    gc.collect()
    with pytest.raises(StructError, match="is not loaded"):
        _ = doc[0:2]._.phrase_vector
    _loaded = build(DIORA).from_bytes(saved)
    assert doc[0:2]._.phrase_vector == pytest.approx(expected)


def test_contextual_vectors_are_refused():
    with pytest.raises(StructError, match="context-free"):
        build(DIORA, {"vectors": {"@architectures": "spacy.Tok2VecListener.v1", "width": 8}})


def test_parsing_scores_by_hand(en):
    def example(words, gold, predicted):
        docs = [Doc(en.vocab, words=words.split()) for _ in range(2)]
        docs[0]._.tree, docs[1]._.tree = predicted, gold
        return Example(*docs)

    scores = score_trees(
        [
            example("a b c d e .", "(S (NP a b) (VP c d e) .)", "(X (X (X a b) (X (X c d) e)) .)"),
            example("a b", "(S a b)", "(X a b)"),
            example("a .", "(S a .)", "(X a .)"),
        ]
    )
    assert scores["tree_f"] == pytest.approx((0.8 + 1) / 2)
    assert scores["tree_corpus_f"] == pytest.approx(0.8)
    assert scores["tree_recall_per_type"] == {
        "NP": {"r": 1, "count": 1},
        "VP": {"r": 1, "count": 1},
    }
    assert scores["tree_depth"] == (3 + 1) / 2


def test_punctuation_baseline():
    spans = right_branching_between_punctuation(["a", "b", "c", ",", "d", "e"])
    assert {(i, j) for i, j in spans if j - i > 1} == {(0, 3), (1, 3), (3, 6), (4, 6)}


def test_right_branching_on_gum_has_its_known_score(en):
    folder = corpus("gum/const")
    genres = ("academic", "bio", "interview")
    docs = [doc for genre in genres for doc in read(folder / f"GUM_{genre}_*", en)]
    scores = score_trees([Example(doc, doc) for doc in docs], baseline=right_branching)
    assert round(100 * scores["tree_f"], 1) == 43.6


def test_phrase_similarity():
    vectors = np.array([[1, 0], [9, 1], [0, 1], [1, 2]], dtype="f")
    assert precision_at(vectors, ["a", "a", "b", "c"], [1, 3, 4]) == {1: 0.5, 3: 1 / 6, 4: None}
    nlp = trained(DIORA)
    examples = [Example(nlp(eg.predicted), eg.reference) for eg in examples_for(nlp, DIORA)]
    scores = score_phrase_similarity(examples)
    assert 0 < scores["phrase_p@1"] <= 1
    assert 0 < scores["mean_vector_p@10"] < 1
