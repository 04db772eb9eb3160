import gzip

import pytest
import spacy
from helpers import EXAMPLES, corpus, read

import spacy_struct
from spacy_struct import Arc, formats
from spacy_struct.errors import FormatError, StructWarning
from spacy_struct.formats.corpus import create_raw_sentences_v1

SAVED_AS = {
    "bom": lambda text: b"\xef\xbb\xbf" + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "extra blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no blank lines": lambda text: text.replace("\n\n", "\n").strip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}


def contents(docs):
    return [spacy_struct.to_json(doc) for doc in docs]


def saved(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="")
    return tmp_path / name


def conllu(*rows):
    """From "id form upos head label" rows."""
    lines = (row.split(",") for row in rows)
    return "".join(f"{i}\t{w}\t_\t{tag}\t_\t_\t{h}\t{dep}\t_\t_\n" for i, w, tag, h, dep in lines)


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize(
    "name", ["sentences.txt", "trees.ptb", "abstracts.pubtator", "tibetan.conllu"]
)
def test_files_as_people_save_them(name, how, tmp_path, en):
    path = tmp_path / "é copy.TXT"  # so the format must be detected from the contents
    path.write_bytes(SAVED_AS[how]((EXAMPLES / name).read_text(encoding="utf-8")))
    assert contents(read(path, en)) == contents(read(EXAMPLES / name, en))


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.ptb", "(S (N a))\n(S (N b)\n", 2, "never closed"),
        ("a.ptb", "(S (N a)))", 1, "outside every bracket"),
        ("a.conllu", "# text\n1\tword\n", 2, "10 tab-separated columns"),
        ("a.conllu", conllu("1,a,X,0,root", "3,b,X,1,x"), 2, "expected word 2"),
        ("a.conllu", conllu("1,a,X,5,x"), 1, "head '5'"),
        ("a.conllu", conllu("1,a,NN,0,root"), 1, "'NN' is not a universal"),
        ("a.pubtator", "1|t|Rash.\n1\t0\t3\tRash\tDisease\tD1\n", 2, "select 'Ras', not 'Rash'"),
        ("a.pubtator", "1|t|Rash.\n2\t0\t4\tRash\tDisease\tD1\n", 2, "row of 1"),
        ("a.pubtator", "1|t|Rash.\n1\t0\t4\n", 2, "expected a mention"),
        ("a.ann", "T1\tX 0 3\tAda\nR1\tr Arg1:T1 Arg2:T2\n", 2, "T2, which is not defined"),
        ("a.ann", "T1\tX 0 99\tAda\n", 1, "select no words"),
        ("a.ann", "T1 X 0 3 Ada\n", 1, "not a tab-separated brat"),
        ("a.spacy", "text", None, "not a .spacy file"),
        ("a.json", "{}", None, "format is unknown"),
    ],
)
def test_damage_is_reported_with_its_place(name, text, line, cause, tmp_path, en):
    saved(tmp_path, "a.txt", "Ada left.")
    with pytest.raises(FormatError, match=cause) as caught:
        read(saved(tmp_path, name, text), en)
    assert (str(caught.value.path), caught.value.line) == (str(tmp_path / name), line)


def test_other_encodings_must_be_named(tmp_path, en):
    (tmp_path / "a.txt").write_bytes("One\ncafé".encode("latin-1"))
    with pytest.raises(FormatError, match=r"line 2.*--encoding"):
        read(tmp_path, en)
    assert read(tmp_path, en, encoding="latin-1")[1].text == "café"


def test_penn_drops_traces_function_tags_and_wrappers(tmp_path, en):
    text = "( (S (NP-SBJ-1 (-NONE- *)) (VP=2 (VB Go) (-LRB- -LRB-))) )"
    (doc,) = read(saved(tmp_path, "a.mrg", text), en)
    assert [(token.text, token.tag_) for token in doc] == [("Go", "VB"), ("(", "-LRB-")]
    assert str(doc._.tree) == "(DOC (S (VP (VB Go) (-LRB- -LRB-))))"


def test_pubtator_keeps_composite_unlinked_and_off_token_mentions(tmp_path, en):
    rows = [
        "0\t4\tZorb\tChemical\t-1",
        "16\t32\tear and eye pain\tDisease\tD1|D2\tear|eye",
        "CID\tC9\tD2",
    ]
    text = "7|t|Zorbamide gives\n7|a|ear and eye pain.\n" + "".join(f"7\t{row}\n" for row in rows)
    (doc,) = read(saved(tmp_path, "a.txt", text), en)
    found = [(mention.text, mention.kb_id_) for mention in doc.spans["mentions"]]
    assert found == [("Zorb", ""), ("ear and eye pain", "D1"), ("ear and eye pain", "D2")]
    assert doc.text == "Zorbamide gives ear and eye pain."
    assert [(r.head.id, len(r.head.mentions), r.tail.id) for r in doc._.relations] == [
        ("C9", 0, "D2")
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_brat_entities_and_relations(newline, tmp_path, en):
    saved(tmp_path, "a.txt", f"Hello{newline}Ada founded Acme Ltd.")
    lines = [
        "R1\tFOUNDED Arg1:T1 Arg2:T2\t",
        "T1\tPERSON 6 9\tAda",
        "T2\tORG 18 22;23 26\tAcme Ltd",
        "N1\tReference T1 Wiki:Q1\tAda",
        "#1\tAnnotatorNotes T1\ta note",
    ]
    saved(tmp_path, "a.ann", newline.join(lines))
    (doc,) = read(tmp_path, en)
    assert [(r.head.id, r.tail.id, r.label) for r in doc._.relations] == [
        ("Wiki:Q1", "Acme Ltd", "FOUNDED")
    ]


def test_brat_treebank_page(tmp_path, en):
    saved(tmp_path, "p.txt", "ངས་བྲིས། ཀ")
    lines = [
        *("T1\tPRON 0 1\tང", "T2\tADP 1 3\tས་", "T3\tVERB 3 7\tབྲིས", "T4\tPUNCT 7 8\t།"),
        *("T5\tNOTAG 9 10\tཀ", "A1\tTense T3 Past/Fut"),
        *("R1\tobl-arg Arg1:T3 Arg2:T1", "R2\tobl.adv Arg1:T5 Arg2:T1"),
    ]
    (doc,) = read(saved(tmp_path, "p.ann", "\n".join(lines)), en)
    assert [token.pos_ for token in doc] == ["PRON", "ADP", "VERB", "PUNCT", ""]
    assert (doc.text, str(doc[2].morph)) == ("ངས་བྲིས། ཀ", "Tense=Fut,Past")
    assert doc._.arcs == [Arc(0, 2, "obl:arg"), Arc(0, 4, "obl:adv")]


def test_conllu_quirks_of_tibetan_exports(tmp_path, en):
    rows = ["1-2,ab,_,_,_", "1,a,NOTAG,3,arg1", "2 ,b,ADP,0,root", "2.1,e,_,_,_", "3,c,VERB,4,aux"]
    path = saved(
        tmp_path, "a.conllu", conllu(*rows, "4,d,VERB,3,aux", "5,e,X,<T199>,obl", "6,f,X,0,root")
    )
    with pytest.warns(StructWarning, match="line 6.*cycle"):
        (doc,) = read(path, en, partial=True)
    assert (doc.text, len(list(doc.sents))) == ("ab c d e f ", 1)
    assert doc._.arcs == [Arc(0, 2, "arg1"), Arc(2, 3, "aux")]
    with pytest.warns(StructWarning) as caught:
        (doc,) = read(path, en)
    assert "--partial" in str(caught[-1].message)
    assert (len(doc._.arcs), len(list(doc.sents))) == (4, 1)


@pytest.mark.parametrize("name", ["copy.conllu", "copy.spacy", "copy.conllu.gz"])
def test_what_is_written_reads_back(name, tmp_path, en):
    docs = read(EXAMPLES / "tibetan.conllu", en)
    docs += read(saved(tmp_path, "partial.conllu", conllu("1,a,X,2,x", "2,b,X,_,_")), en)
    docs[0]._.arcs = [arc._replace(rule_made=arc.label == "case") for arc in docs[0]._.arcs]
    formats.write(docs, tmp_path / name)
    for copy, doc in zip(read(tmp_path / name, en), docs, strict=True):
        assert (copy.to_json(), copy._.arcs) == (doc.to_json(), doc._.arcs)


def test_a_failed_write_leaves_the_old_file(tmp_path, en):
    target = saved(tmp_path, "out.conllu", "old")
    docs = formats.read(
        [EXAMPLES / "tibetan.conllu", saved(tmp_path, "bad.ptb", "(")], formats.ReadOptions(en)
    )
    with pytest.raises(FormatError):
        formats.write(docs, target)
    assert target.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.ptb", "out.conllu"]


def test_raw_sentences_are_distinct_and_bare(tmp_path):
    saved(tmp_path, "a.txt", "It rained hard. It rained hard. No.\n")
    saved(tmp_path, "b.tsv", "We sat and ate .\tWe sat . <::::> We ate .\n")
    saved(tmp_path, "c.ptb", "(S (N Dogs) (V bark) (. .))")
    docs = [eg.reference for eg in create_raw_sentences_v1(str(tmp_path))(spacy.blank("en"))]
    assert [doc[1].text for doc in docs] == ["rained", "sat", "ate", "bark"]
    assert not any(doc.user_data or doc.has_annotation("TAG") for doc in docs)


def test_craft_is_read_whole(en):
    names = corpus("CRAFT/articles/ids/craft-ids-dev.txt").read_text().split()
    folder = corpus("CRAFT/structural-annotation/treebank/penn")
    docs = [doc for name in names for doc in read(folder / f"{name}.tree", en)]
    assert len(docs) >= 2717
    assert not any(token.tag_ in ("", "-NONE-") for doc in docs for token in doc)


def test_pubtator_ids_in_bioreds_style(tmp_path, en):
    text = "7|t|V600E pain\n7\t0\t5\tV600E\tVariant\tp|SUB|V|600|E\n"
    text += "7\t6\t10\tpain\tDisease\tD1,D2\n"
    (doc,) = read(saved(tmp_path, "a.txt", text), en)
    assert [mention.kb_id_ for mention in doc.spans["mentions"]] == ["p|SUB|V|600|E", "D1", "D2"]


def test_a_printed_tree_reads_back(tmp_path, en):
    text = "(DOC (S (N a) (V b)) (S (N c) (V d)))"
    (doc,) = read(saved(tmp_path, "a.ptb", text), en)
    assert (str(doc._.tree), len(list(doc.sents))) == (text, 2)
