import numpy as np
import pytest
from spacy.tokens import Doc

from spacy_struct.constituency.priors import Priors, marks_of
from spacy_struct.constituency.voting import vote_on_trees


def prior(priors, text):
    """The prior of the span between < and >."""
    start, end = text.split().index("<"), text.split().index(">") - 1
    words = [word for word in text.split() if word not in "<>"]
    return priors(marks_of(words)[:, np.newaxis])[end - start - 1, start, 0]


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        ("a < b c > d", 0),
        ("< a b , c d > , e", 0),
        ("a < b , c d >", 0.4),
        ("a < b , c > d", 0.8),
        ("a < ( b c ) > d", 0),
        ("a ( < b c > ) d", 0),
        ("a ( < b c ) d >", 0.9),
        ("< a ( b c > ) d", 0.9),
        ("( < a ) ( b > )", 0.9),
        ("< a ( b c >", 0),
        ("< 1 ) a b >", 0),
        ("a < well - known > b", 0),
        ("a well < - known > b", 0),
        ("< a well > - known b", 0.9),
        ("a well - < known b >", 0.9),
    ],
)
def test_punctuation(text, cost):
    assert prior(Priors(punctuation=2.0), text) == pytest.approx(-2 * cost)


@pytest.mark.parametrize(
    ("branching", "bonuses"), [("right", [0, 1, 0, 1]), ("left", [1, 0, 1, 0]), ("none", [0] * 4)]
)
def test_branching(branching, bonuses):
    texts = ["< a b > c , d e f", "a < b c > , d e f", "a b c , < d e > f", "a b c , d < e f >"]
    assert [prior(Priors(0.0, branching, 1.0), text) for text in texts] == bonuses


def voted(en, words, trees, priors):
    doc, *versions = (Doc(en.vocab, words=words.split()) for _ in range(len(trees) + 1))
    for version, tree in zip(versions, trees, strict=True):
        version._.tree = tree
    vote_on_trees(doc, versions, priors)
    return {node.span.text: node.score for node in doc._.tree.children[0].walk() if node.children}


def test_the_vote_can_be_a_tree_that_no_voter_gave(en):
    trees = [
        "(X (X (X (X (X a b) c) d) e) .)",
        "(X (X a (X b (X c (X d e)))) .)",
        "(X (X (X a b) (X (X c d) e)) .)",
        "(X (X (X a (X b c)) (X d e)) .)",
        "(X (X (X a b) (X c d e)) .)",
    ]
    assert voted(en, "a b c d e .", trees, Priors()) == {
        "a b c d e .": 1,
        "a b c d e": 1,
        "a b": 0.6,
        "c d e": 0.6,
        "d e": 0.4,
    }


def test_priors_can_overrule_the_vote(en):
    trees = ["(X (X a b) (X - c))"]
    assert "a b" in voted(en, "a b - c", trees, Priors())
    assert "b - c" in voted(en, "a b - c", trees, Priors(punctuation=2.0))
