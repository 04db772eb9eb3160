"""The bundled pipeline, on sentences made up for these tests."""

import io
import unicodedata

import pytest
import spacy
from helpers import EXAMPLES, PARSER, ROOT, SEGMENTER, corpus, examples_for, outcome, read
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from udtools import Validator

import spacy_struct
from spacy_struct import formats
from spacy_struct.errors import NotTrainedError, StructError, StructWarning
from spacy_struct.formats.corpus import make_example
from spacy_struct.formats.selection import drop_sparse_arcs, select_folds
from spacy_struct.runtime.lexicon import normal_form

TEXT = "རྒྱལ་པོས་ཡི་གེ་བྲིས་སོ། །བླ་མའི་བུ་ཁང་པར་སོང་ངོ་། །"
WYLIE = "rgyal pos yi ge bris so/ /bla ma'i bu khang par song ngo / /"
WORDS = [
    *("རྒྱལ་པོ", "ས་", "ཡི་གེ་", "བྲིས་", "སོ", "།", "།"),
    *("བླ་མ", "འི་", "བུ་", "ཁང་པ", "ར་", "སོང་", "ངོ་", "།", "།"),
]
PIECES = [
    *WORDS,
    *"་༌།༎༑༔༄༼ཿ\u0f80\u0f73\u200b \n\t\r",
    "༡༢",
    "abc",
    "kaS ",
    "pos ",
    "é",
    "中文",
    "3.5",
    "(",
    "😀",
]


@pytest.fixture(scope="module")
def nlp():
    return spacy_struct.load("bo_classical")


def analysis(doc, spelling="text"):
    words = [token for token in doc if not token.is_space]
    return [(normal_form(getattr(t, spelling)), t.pos_, t.dep_, words.index(t.head)) for t in words]


def test_raw_text_in_trees_out(nlp):
    doc = nlp(TEXT)
    assert [token.text for token in doc] == WORDS
    assert [token.pos_ for token in doc[:4]] == ["NOUN", "ADP", "NOUN", "VERB"]
    assert [str(doc[i].morph) for i in (1, 8, 11)] == ["Case=Agn", "Case=Gen", "Case=Ter"]
    assert [(token.dep_, token.head.i) for token in doc[:2]] == [("arg1", 3), ("case", 0)]
    assert [sentence.root.text for sentence in doc.sents] == ["བྲིས་", "སོང་"]
    assert doc._.tree == doc._.dep_tree
    assert len(doc._.tree.children) == 2


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("་", "༌"),
        TEXT.replace("།", "༔"),
        TEXT.replace("\u0f72", "\u0f80"),
        TEXT.replace("རྒྱལ་", "རྒྱལ་\n").replace("བྲིས", "བྲི\r\nས").replace("ཁང་", "ཁང\n་"),
        TEXT.replace("པོས", "པོ\nས").replace("ཡི་གེ་", "\n  ཡི་གེ་\n"),
    ],
)
def test_other_spellings_and_line_breaks_change_nothing(nlp, text):
    assert analysis(nlp(text)) == analysis(nlp(TEXT))


def test_either_normal_form(nlp):
    composed = "\u0f52རྨའི་བླ་མས་གསུངས།"
    assert composed != unicodedata.normalize("NFC", composed)
    assert analysis(nlp(composed)) == analysis(nlp(unicodedata.normalize("NFC", composed)))


def test_other_scripts_are_tokens_of_their_own(nlp):
    doc = nlp("1959ལོར་Lhasaདང་北京ལ་སོང་།")
    tags = {token.text: token.pos_ for token in doc}
    assert (tags["1959"], tags["Lhasa"], tags["北京"], tags["སོང་"]) == ("NUM", "X", "X", "VERB")


@pytest.mark.filterwarnings("ignore:This text looks like Wylie")
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.booleans())
def test_any_text_is_kept_and_gets_one_tree_per_sentence(nlp, text, wylie):
    segmenter = nlp.get_pipe(SEGMENTER)
    segmenter.wylie = wylie
    try:
        doc = nlp(text)
    finally:
        segmenter.wylie = False
    assert doc.text == text
    assert all(token.pos_ for token in doc)
    for sentence in doc.sents:
        assert [token.i for token in sentence.root.subtree] == [token.i for token in sentence]


def test_wylie_needs_its_option(nlp):
    with pytest.warns(StructWarning, match="wylie = True"):
        nlp(WYLIE)
    nlp("This sentence is plain English.")
    doc = spacy_struct.load("bo_classical", config={"components.tibetan_segmenter.wylie": True})(
        WYLIE
    )
    assert (doc.text, doc[0].text, doc[1].text, doc[8].text) == (WYLIE, "rgyal po", "s", "'i")
    assert analysis(doc, "norm_") == analysis(nlp(TEXT))


def test_a_long_text_with_no_shad_is_cut_into_sentences(nlp):
    doc = nlp("རྒྱལ་པོའི་བུ་དང་" * 500)
    assert len(doc) == 2000
    assert max(map(len, doc.sents)) <= 200


def test_the_segmenter_works_alone_in_any_pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "U.K."}])
    nlp.add_pipe(SEGMENTER, config={"set_tags": False})
    doc = nlp(f"In the U.K. {TEXT}")
    assert [token.text for token in doc] == ["In", "the", "U.K.", *WORDS]
    assert [(entity.text, entity.start) for entity in doc.ents] == [("U.K.", 2)]
    assert not doc.has_annotation("POS")


def test_given_words_are_kept_and_tagged(nlp):
    doc = Doc(nlp.vocab, words=["རྒྱལ་", "པོས་", "བྲིས"], spaces=[False] * 3)
    doc.spans["kept"] = [Span(doc, 0, 1)]
    assert nlp(doc) is doc
    assert (len(doc), doc[2].pos_, doc[2].dep_) == (3, "VERB", "ROOT")


def test_add_pipe_works_at_once_on_words_and_names_the_fix_otherwise(nlp):
    blank = spacy.blank("bo")
    parser = blank.add_pipe(PARSER)
    for doc in (blank(Doc(blank.vocab, words=WORDS)), blank(" ".join(WORDS))):
        assert [(token.dep_, token.head.i) for token in doc[:2]] == [("arg1", 3), ("case", 0)]
    for doc in (blank.make_doc(TEXT), blank.make_doc("རྒྱལ་པོས་ཡི་གེ་བྲིས"), nlp.make_doc(TEXT)):
        with pytest.raises(StructError, match="tibetan_segmenter"):
            parser(doc)
    with pytest.warns(StructWarning, match="Wylie"):
        blank(WYLIE)
    with pytest.raises(StructError, match="annotating_components"):
        blank.update([make_example(blank, nlp(TEXT), [])])
    segmenter = blank.add_pipe(SEGMENTER, first=True)
    assert outcome(blank(TEXT)) == outcome(nlp(TEXT))
    segmenter.set_tags = False
    assert blank("ཀུན་དགའ་བོ།").has_annotation("DEP")


def test_contexts_pass_through(nlp):
    assert [context for _, context in nlp.pipe([(TEXT, 1), (TEXT, 2)], as_tuples=True)] == [1, 2]


def test_training_can_resume():
    nlp = spacy_struct.load("bo_classical")
    examples = [make_example(nlp, doc, []) for doc in read(EXAMPLES / "tibetan.conllu", nlp)]
    losses = nlp.update(examples, sgd=nlp.resume_training(), annotates=[SEGMENTER])
    assert min(losses.values()) > 0


@pytest.mark.parametrize("factory", [PARSER, SEGMENTER])
def test_training_starts_fresh_unless_it_asks_for_bundled_weights(factory):
    nlp = spacy.blank("bo")
    pipe = nlp.add_pipe(factory)
    bundled = pipe.to_bytes()
    nlp.initialize(lambda: examples_for(nlp, factory))
    with pytest.raises(NotTrainedError):
        nlp("")
    nlp.config["initialize"]["components"][factory] = {"bundled": True}
    nlp.initialize(lambda: examples_for(nlp, factory))
    assert pipe.to_bytes() == bundled


def test_our_conllu_passes_the_official_validator(nlp, tmp_path):
    texts = [TEXT, " 12 abc\n\n" + TEXT.replace("རྒྱལ་", "\u0f52་རྒྱལ་\n") + "\n", "ང་ འགྲོ"]
    formats.write([*nlp.pipe(texts), *read(EXAMPLES / "tibetan.conllu")], tmp_path / "a.conllu")
    report = io.StringIO()
    state = Validator(lang="ud", level=1, output=report).validate_files(
        [str(tmp_path / "a.conllu")]
    )
    assert state.passed(), report.getvalue()
    (tmp_path / "b.conllu").write_text("1\tword\n")
    assert (
        not Validator(lang="ud", level=1, output=report)
        .validate_files([str(tmp_path / "b.conllu")])
        .passed()
    )


def test_size_limit():
    files = (ROOT / "spacy_struct/pretrained/bo_classical").rglob("*")
    assert 0 < sum(path.stat().st_size for path in files if path.is_file()) < 12e6


def test_accuracy_on_the_dev_pages(nlp):
    files = select_folds(formats.find_files([corpus("classical-tibetan-corpus/brat")]), "5/10")
    pages = [drop_sparse_arcs(page, 0.1) for page in formats.read(files, formats.ReadOptions(nlp))]
    assert (len(pages), sum(len(page._.arcs) for page in pages)) == (99, 2398)
    scores = nlp.evaluate([make_example(nlp, page, []) for page in pages])
    assert scores["word_f"] > 0.94
    assert scores["pos_f"] > 0.89
    assert scores["arc_f"] > 0.60
