"""Trees, arcs and relations as users set, read and store them."""

import json
import pickle

import nltk
import pytest
from spacy.tokens import Doc, DocBin, Span

import spacy_struct
from spacy_struct import Arc, Entity, Relation, Tree
from spacy_struct.errors import StructError, StructWarning

BRACKETS = "(S (NP (D The) (N cat)) (VP (V sat)) (P .)) (S (N Rain) (VP (V fell) (A hard)))"


@pytest.fixture
def doc(en):
    doc = en("The cat sat. Rain fell hard")
    doc._.tree = BRACKETS
    doc._.arcs = [Arc(0, 1, "det"), Arc(4, 5, "nsubj", rule_made=True)]
    cat = Entity("Q1", "ANIMAL", [Span(doc, 0, 2, "ANIMAL", kb_id="Q1")])
    doc._.relations = [Relation(cat, Span(doc, 4, 5, "WEATHER"), "FEARS", 0.75, [doc[4:]])]
    return doc


def summary(doc):
    relations = [
        (r.head.id, r.tail.id, r.score, [m.text for m in r.head.mentions], r.evidence[0].text)
        for r in doc._.relations
    ]
    return str(doc._.tree), doc._.arcs, relations


def test_tree_interface(doc):
    tree = doc._.tree
    assert str(tree) == f"(DOC {BRACKETS})"
    assert [node.label for node in tree.children[0].walk()] == ["S", "NP", "D", "N", "VP", "V", "P"]
    assert tree.to_nltk() == nltk.Tree.fromstring(str(tree))
    assert doc[0:2]._.tree.parent == tree.children[0]
    assert doc[0:4]._.tree.parent == tree
    assert tree.parent is None
    assert doc[1:3]._.tree is None


def test_benepar_attributes(doc):
    assert doc[0:2]._.labels == ("NP",)
    assert doc[2:3]._.labels == ("VP",)
    assert doc[0:1]._.labels == doc[1:3]._.labels == ()
    assert doc[0:2]._.parse_string == "(NP (D The) (N cat))"
    assert [span.text for span in doc[0:4]._.children] == ["The cat", "sat", "."]
    assert [span.text for span in doc[1:3]._.children] == ["cat", "sat"]
    assert [len(span) for span in doc[0:4]._.constituents] == [4, 2, 1, 1, 1, 1]
    assert doc[0:1]._.parent.text == "The cat"
    assert doc[0:4]._.parent is None


def test_a_tree_can_be_set_from_any_of_its_forms(doc, en):
    for value in (doc._.tree, doc._.tree.children, doc._.tree.to_nltk(), str(doc._.tree)):
        other = en(doc.text)
        other._.tree = value
        assert other._.tree == doc._.tree
    doc._.tree = None
    assert doc._.tree is None


def test_bad_values_are_refused_and_lose_nothing(doc):
    before = summary(doc)
    crossing = Tree(doc[:], "S", [Tree(doc[0:2]), Tree(doc[1:3])])
    for name, value in [
        ("tree", "(S (N Dog))"),
        ("tree", "(S (D The)"),
        ("tree", crossing),
        ("tree", 3),
        ("arcs", [(0, 99, "det")]),
        ("relations", [("a", "b", "c")]),
    ]:
        with pytest.raises(StructError):
            doc._.set(name, value)
    assert summary(doc) == before


def test_text_stays_text_in_brackets(en):
    doc = Doc(en.vocab, words=["(", "a b", "\n", ":)"])
    doc._.tree = Tree(doc[:], "S P")
    assert nltk.Tree.fromstring(str(doc._.tree)).leaves() == ["-LRB-", "a_b", ":-RRB-"]


def test_dependency_tree_lists_each_word_once_even_if_arcs_cross(en):
    doc = Doc(en.vocab, words=list("abcd"), heads=[2, 3, 3, 3], deps=["x", "y", "z", "ROOT"])
    assert str(doc._.tree) == str(doc._.dep_tree) == "(DOC (ROOT (y b) (z (x a) c) d))"
    assert doc[0:3]._.tree.token.text == "c"


def test_deep_trees_need_no_recursion(en):
    n = 3000
    doc = Doc(en.vocab, words=["w"] * n, heads=[max(i - 1, 0) for i in range(n)], deps=["d"] * n)
    assert str(doc._.tree).count("(") == len(list(doc._.tree.walk())) == n + 1


def test_span_relations(doc):
    assert doc[0:2]._.relations == doc[4:5]._.relations == doc._.relations
    assert doc[2:3]._.relations == []


def test_survives_every_kind_of_storage(doc, en):
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    copies = [
        *DocBin().from_bytes(stored).get_docs(en.vocab),
        Doc(en.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        spacy_struct.from_json(en.vocab, json.loads(json.dumps(spacy_struct.to_json(doc)))),
        doc[:].as_doc(copy_user_data=True),
    ]
    assert [summary(copy) for copy in copies] == [summary(doc)] * len(copies)


def test_from_docs_shifts_everything(doc, en):
    merged = Doc.from_docs([en("Hello there"), doc, doc])
    assert [str(tree) for tree in merged._.tree.children] == 2 * list(map(str, doc._.tree.children))
    assert [(arc.dependent, arc.head) for arc in merged._.arcs] == [
        (2, 3),
        (6, 7),
        (9, 10),
        (13, 14),
    ]
    assert [r.tail.mentions[0].start for r in merged._.relations] == [6, 13]


def test_as_doc_keeps_what_fits_and_warns_of_the_rest(doc):
    part = doc[4:].as_doc(copy_user_data=True)
    assert str(part._.tree.children[0]) == str(doc._.tree.children[1])
    with pytest.warns(StructWarning, match="relations"):
        assert part._.relations == []


def test_retokenising_never_points_at_wrong_tokens(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert doc._.relations[0].tail.mentions[0].text == "Rain"
    with pytest.warns(StructWarning):
        assert str(doc._.tree.children[0]) == "(S (NP The_cat) (VP (V sat)) (P .))"
    with pytest.warns(StructWarning):
        assert doc._.arcs == [Arc(3, 4, "nsubj", True)]


def test_partial_arcs_leave_sentences_alone(en):
    doc = Doc(en.vocab, words=list("abcd"), sent_starts=[True, False, True, False])
    doc._.arcs = [(0, 1, "x")]
    (copy,) = DocBin(store_user_data=True, docs=[doc]).get_docs(en.vocab)
    assert [len(sentence) for sentence in copy.sents] == [2, 2]


def test_a_newer_format_is_refused(doc):
    for value in doc.user_data.values():
        value["version"] = 99
    with pytest.raises(StructError, match="format 99"):
        summary(doc)


def test_another_librarys_extension_is_left_alone(doc):
    Span.set_extension("labels", default="theirs", force=True)
    try:
        with pytest.warns(StructWarning, match=r"Span\._\.labels"):
            spacy_struct.register_extensions()
        assert doc[0:2]._.labels == "theirs"
    finally:
        Span.remove_extension("labels")
        spacy_struct.register_extensions()


def test_cutting_and_rejoining_keeps_each_sentences_own_tree(en):
    doc = en("a b c d e f ")
    doc._.tree = "(P a b) (Q c d) (R e f)"
    parts = [doc[i : i + 2].as_doc(copy_user_data=True) for i in (4, 0)]
    assert str(Doc.from_docs(parts)._.tree) == "(DOC (R e f) (P a b))"


def test_derived_attributes_refuse_a_value(doc):
    for owner, name in ((doc[:], "tree"), (doc, "dep_tree")):
        with pytest.raises(StructError, match="can't be set"):
            owner._.set(name, BRACKETS)


def test_a_sentences_dependency_tree_knows_its_parent(en):
    doc = Doc(en.vocab, words=list("abcd"), heads=[1, 1, 3, 3], deps=["x", "ROOT"] * 2)
    assert str(doc[2:]._.tree) == "(ROOT (x c) d)"
    assert doc[2:]._.tree.parent == doc[:]._.tree == doc._.tree
    assert doc[1:3]._.tree is None
