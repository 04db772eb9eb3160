"""Each completion rule, on a made-up clause. Only tags matter, so the words are left out."""

import numpy as np
import pytest
from helpers import corpus, read
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_struct import Arc
from spacy_struct.tibetan.completion import Word, complete_sentence, complete_trees, sentence_starts

KINDS = {
    "N": Word("NOUN", {}),
    "Name": Word("PROPN", {}),
    "Rel": Word("NOUN", {"NounType": "Rel"}),
    "I": Word("PRON", {}),
    "self": Word("PRON", {"Reflex": "Yes"}),
    "V": Word("VERB", {}),
    "Vn": Word("VERB", {"VerbForm": "Vnoun"}),
    "quote": Word("VERB", {"Mood": "Qot"}),
    "be": Word("AUX", {}),
    "adj": Word("ADJ", {}),
    "det": Word("DET", {}),
    "num": Word("NUM", {}),
    "adv": Word("ADV", {}),
    "oh": Word("INTJ", {}),
    "to": Word("ADP", {"Case": "All"}),
    "of": Word("ADP", {"Case": "Gen"}),
    "and": Word("ADP", {"Case": "Com"}),
    "conv": Word("SCONJ", {"Case": "Sem"}),
    "not": Word("PART", {"Polarity": "Neg"}),
    "topic": Word("PART", {}),
    "final": Word("PART", {"Mood": "Ind"}),
    "/": Word("PUNCT", {}),
}


def clause(text):
    """ "N:2 to V": words, and a given head after a colon."""
    items = [item.partition(":") for item in text.split()]
    arcs = {i: (int(head), "given") for i, (_, _, head) in enumerate(items) if head}
    return [KINDS[kind] for kind, _, _ in items], arcs


@pytest.mark.parametrize(
    ("text", "word", "head", "label"),
    [
        ("N:3 adj to V", 2, 0, "case"),
        ("V be:0 conv V", 2, 0, "mark"),
        ("V quote V", 1, 0, "mark"),
        ("N:3 Rel to V", 1, 0, "case"),
        ("N adj det V", 1, 0, "amod"),
        ("N adj det V", 2, 0, "det"),
        ("I self V", 1, 0, "det"),
        ("N num num V", 1, 0, "nummod"),
        ("N num num V", 2, 1, "flat"),
        ("det N:2 V", 0, 1, "det"),
        ("N:2 Name V", 1, 0, "appos"),
        ("N N:2 V", 0, 1, "compound"),
        ("N Rel:2 V", 0, 1, "nmod"),
        ("I of N:3 V", 0, 2, "nmod"),
        ("Vn of N:3 V", 0, 2, "acl"),
        ("N and N:3 V", 0, 2, "conj"),
        ("not V", 0, 1, "advmod"),
        ("adv N:2 V", 0, 2, "advmod"),
        ("N:2 topic V", 1, 0, "discourse"),
        ("V final", 1, 0, "discourse"),
        ("oh V", 0, 1, "discourse"),
        ("V conv Vn of N:5 V", 0, 5, "advcl"),
        ("V N:2 V", 0, 2, "parataxis"),
        ("N to N:3 V", 0, 3, "dep"),
        ("V conv / V /", 2, 0, "punct"),
        ("V conv / V /", 4, 3, "punct"),
        ("V conv V be:2 /", 2, 2, "ROOT"),
        ("I:1 N be:1", 1, 1, "ROOT"),
    ],
)
def test_rule(text, word, head, label):
    assert complete_sentence(*clause(text))[word] == (head, label)


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("V / / V /", [0, 3]),
        ("V conv / V", [0]),
        ("N to / Vn / N topic / V", [0]),
        ("V final N V", [0, 2]),
        ("V final quote V", [0]),
        ("N:2 / V", [0]),
        ("N " * 80 + "to / V", [0, 82]),
    ],
)
def test_sentence_ends(text, starts):
    assert sentence_starts(*clause(text)) == starts


@given(
    st.lists(st.tuples(st.sampled_from(list(KINDS)), st.integers(0, 30)), min_size=2, max_size=12)
)
def test_any_page_gets_trees_and_keeps_its_arcs(en, items):
    words = [KINDS[kind] for kind, _ in items]
    doc = Doc(en.vocab, words=["w"] * len(words), pos=[word.tag for word in words])
    for token, word in zip(doc, words, strict=True):
        token.set_morph(word.features)
    arcs = [Arc(i, head, "arg1") for i, (_, head) in enumerate(items) if i < head < len(items)]
    doc._.arcs = arcs = arcs or [Arc(0, 1, "arg1")]
    complete_trees(doc)
    assert [arc for arc in doc._.arcs if not arc.rule_made] == arcs
    assert all(doc[arc.dependent].head.i == arc.head for arc in doc._.arcs)
    assert sorted(t.i for root in doc if root.dep_ == "ROOT" for t in root.subtree) == list(
        range(len(doc))
    )


def test_rule_labels_stay_apart_from_the_annotators(en):
    pages = read(corpus("classical-tibetan-corpus/brat/mila") / "02*.ann", en)
    arcs = [arc for page in pages for arc in complete_trees(page)._.arcs]
    made = np.array([arc.rule_made for arc in arcs])
    labels = np.array([arc.label for arc in arcs])
    assert made.any()
    assert not set(labels[made]) & set(labels[~made])
