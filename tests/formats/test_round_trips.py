"""Whatever is written reads back the same, and whatever is read gives Docs or a FormatError."""

import csv
import json
import tempfile
from itertools import pairwise
from pathlib import Path

import bioc
import networkx
import numpy as np
import pytest
import spacy
from bioc import pubtator
from helpers import EXAMPLES, read
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

import spacy_struct
from spacy_struct import Entity, Relation, Tree, formats
from spacy_struct.arcs import set_parse
from spacy_struct.errors import FormatError, StructError, StructWarning
from spacy_struct.storage import get_doc_id, set_doc_id

NLP = spacy.blank("en")
ODD = ["<b>", "&amp;", "]]>", '"', "|t|", "=1+1", "(", ")", "#", "\\", "1", "é", "ཀ་", "😀", "a,b"]
WORDS = st.lists(
    st.sampled_from(ODD) | st.text("abc", min_size=1, max_size=3), min_size=2, max_size=9
)


@st.composite
def related(draw):
    words = draw(WORDS)
    doc = Doc(NLP.vocab, words=words, spaces=[True] * (len(words) - 1) + [False])
    bounds = st.tuples(st.integers(0, len(doc) - 1), st.integers(1, 2))
    ids = ["D1", "MESH:D2", "p|SUB|V|600|E"]
    places = sorted(draw(st.sets(st.tuples(bounds, st.sampled_from(ids)), min_size=1, max_size=5)))
    spans = {(i, min(i + n, len(doc)), kb_id): None for (i, n), kb_id in places}
    doc.spans["mentions"] = spans = [Span(doc, i, j, "Gene", kb_id=own) for i, j, own in spans]
    entities = st.sampled_from(
        [Entity(own, "Gene", [s for s in spans if s.kb_id_ == own]) for _, own in places]
    )
    links = draw(
        st.lists(st.tuples(entities, entities, st.sampled_from(["a<b", "P17"])), unique=True)
    )
    scores = st.floats(0, 1, width=32)
    doc._.relations = [Relation(*link, draw(scores), [doc[:]]) for link in links]
    set_doc_id(doc, draw(st.sampled_from(["7", "PMC 1", "é"])))
    return doc


@st.composite
def parsed(draw):
    words = draw(WORDS)
    places = range(len(words))
    tags = [draw(st.sampled_from(["NOUN", "X"])) for _ in places]
    morphs = [draw(st.sampled_from(["", "Tense=Fut,Past", "Case=Abl|Number=Sing"])) for _ in places]
    spaces = [draw(st.booleans()) for _ in places]
    doc = Doc(NLP.vocab, words=words, spaces=spaces, pos=tags, morphs=morphs)
    heads = [0, *(draw(st.integers(0, i - 1)) for i in places[1:])]
    labels = ["ROOT", *(draw(st.sampled_from(["obl:arg", "case"])) for _ in places[1:])]
    set_parse(doc, np.array(heads), labels)
    return doc


@st.composite
def bracketed(draw):
    doc = Doc(NLP.vocab, words=draw(WORDS))

    def node(start, end):
        cuts = [start, draw(st.integers(start + 1, end - 1)), end] if end - start > 1 else []
        children = [node(i, j) for i, j in pairwise(cuts)]
        return Tree(doc[start:end], draw(st.sampled_from(["X", "NP"])), children, score=0.25)

    doc._.tree = node(0, len(doc))
    return doc


def copies(docs, name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out")
        formats.write(docs, path, name)
        return read(path, NLP)  # with no suffix, so the format must be detected


def links(doc, evidence=True):
    def places(spans):
        return sorted((s.start_char, s.end_char, s.label_, s.kb_id_) for s in spans)

    relations = [
        (
            r.label,
            r.score,
            evidence and places(r.evidence),
            [(end.id, end.label, places(end.mentions)) for end in (r.head, r.tail)],
        )
        for r in doc._.relations
    ]
    return doc.text, places(doc.spans["mentions"]), relations


@pytest.mark.parametrize("name", ["jsonl", "spacy", "pubtator", "bioc", "brat"])
@given(doc=related())
def test_relations(name, doc):
    (copy,) = copies([doc], name)
    assert links(copy, name != "pubtator") == links(doc, name != "pubtator")
    assert get_doc_id(copy).replace("_", " ") == get_doc_id(doc)


@pytest.mark.parametrize("name", ["jsonl", "spacy", "conllu", "brat"])
@given(doc=parsed())
def test_dependencies(name, doc):
    (copy,) = copies([doc], name)
    words = [[(t.text_with_ws, t.pos_, str(t.morph)) for t in own] for own in (copy, doc)]
    assert (words[0], copy._.arcs) == (words[1], doc._.arcs)


@pytest.mark.parametrize("name", ["jsonl", "spacy", "penn"])
@given(docs=st.lists(bracketed(), min_size=1, max_size=3))
def test_trees(name, docs):
    found = copies(docs, name)
    assert [str(doc._.tree) for doc in found] == [str(doc._.tree) for doc in docs]
    assert found[0]._.tree.children[0].score == (None if name == "penn" else 0.25)


@given(doc=related())
def test_tables_and_graphs(doc):
    expected = [(r.head.id, r.tail.id, r.label) for r in doc._.relations]
    with tempfile.TemporaryDirectory() as folder:
        for name in ("a.csv", "a.graphml"):
            formats.write([doc], Path(folder, name))
        with Path(folder, "a.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        graphs = spacy_struct.to_networkx(doc), networkx.read_graphml(Path(folder, "a.graphml"))
    assert [(row["head_id"], row["tail_id"], row["label"]) for row in rows] == expected
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert {row["evidence"].removeprefix("'") for row in rows} <= {doc.text}
    for graph in graphs:
        assert sorted(graph.edges(data="label")) == sorted(expected)


@pytest.mark.parametrize("name", ["jsonl", "pubtator", "bioc", "brat"])
def test_entities_without_ids_and_text_with_line_breaks(name):
    doc = NLP("Zorb\r\ngave a\trash. Zorb\x0c again")
    first, second = (Span(doc, i, i + 1, "Drug") for i in (0, 7))
    doc.ents = [first, Span(doc, 3, 6, "Sign"), second]
    doc._.relations = [Relation(Entity("Zorb", "Drug", [first, second]), doc.ents[1], "CID")]
    (copy,) = copies([doc], name)
    (relation,) = copy._.relations
    assert [m.start_char for m in relation.head.mentions] == [0, 19]
    assert (relation.head.id, relation.tail.name.split()) == ("Zorb", ["a", "rash"])
    assert (copy.text.split(), len(copy.text)) == (doc.text.split(), len(doc.text))


def test_other_libraries_read_ours_and_titles_survive_every_format(tmp_path):
    source = EXAMPLES / "abstracts.pubtator"
    docs = read(source, NLP)
    for name in ("a.jsonl", "a.xml", "a.spacy", "a.pubtator"):
        formats.write(docs, tmp_path / name)
        docs = read(tmp_path / name, NLP)
    assert (tmp_path / "a.pubtator").read_text().split() == source.read_text().split()
    collection = bioc.biocxml.loads((tmp_path / "a.xml").read_text())
    bioc.validate(collection)
    abstracts = pubtator.loads((tmp_path / "a.pubtator").read_text())
    counts = [len(doc._.relations) for doc in docs]
    assert [len(d.relations) for d in collection.documents] == counts
    assert [len(d.relations) for d in abstracts] == counts
    line = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0])
    assert Doc(NLP.vocab).from_json(line).to_json() == docs[0].to_json()


def test_jsonl_keeps_a_users_own_keys_and_reads_to_json(tmp_path):
    gold = read(EXAMPLES / "trees.ptb", NLP)[0]
    lines = [
        {"text": "A\u2028b", "id": 5, "year": [2020], "answer": 42},
        spacy_struct.to_json(gold),
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    formats.write(read(tmp_path, NLP), tmp_path / "b.jsonl")
    first, second = map(json.loads, (tmp_path / "b.jsonl").read_text("utf-8").splitlines())
    assert first.items() >= {**lines[0], "id": "5"}.items()
    assert second["trees"][0]["brackets"] == str(gold._.tree.children[0])


def test_brat_names_stay_in_their_folder_and_apart(tmp_path):
    docs = [NLP(text) for text in "abc"]
    for doc, name in zip(docs, ["../up", "same", "same"], strict=True):
        set_doc_id(doc, name)
    formats.write(docs, tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(doc.text for doc in read(tmp_path / "out", NLP)) == ["a", "b", "c"]


def test_writers_say_what_they_cannot_hold(tmp_path):
    trees = read(EXAMPLES / "trees.ptb", NLP)
    with pytest.warns(StructWarning, match="no place for trees"):
        formats.write(trees, tmp_path / "a.pubtator")
    with pytest.raises(StructError, match="only relations"):
        formats.write(trees, tmp_path / "a.csv")
    with pytest.raises(StructError, match="has no tree"):
        formats.write([NLP("Bare words")], tmp_path / "a.ptb")
    assert [path.name for path in tmp_path.iterdir()] == ["a.pubtator"]


def samples():
    abstracts = read(EXAMPLES / "abstracts.pubtator", NLP)[:1]
    mixed = [
        *abstracts,
        *(read(EXAMPLES / name, NLP)[0] for name in ("trees.ptb", "tibetan.conllu")),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for name, docs in {"bioc": abstracts, "jsonl": mixed, "spacy": mixed}.items():
            formats.write(docs, Path(folder, name), name)
        formats.write(abstracts, Path(folder), "brat")
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    mention = {"sent_id": 0, "pos": [0, 1], "type": "A"}
    link = {"h": 0, "t": 0, "r": "x", "evidence": [0]}
    span = {"start": 0, "end": 1, "label": "A"}
    task = {
        "text": "a b",
        "spans": [span],
        "relations": [{"head_span": span, "child_span": span, "label": "x"}],
    }
    return {
        **{name: {"a": files.pop(name)} for name in ("bioc", "jsonl", "spacy")},
        "brat": dict(sorted(files.items())),
        "pubtator": {"a": (EXAMPLES / "abstracts.pubtator").read_bytes()[:900]},
        "penn": {"a": (EXAMPLES / "trees.ptb").read_bytes()[:300]},
        "conllu": {"a": (EXAMPLES / "tibetan.conllu").read_bytes().split(b"\n\n")[0]},
        "conll2000": {"a": b"A DT B-NP\ncat NN I-NP\n\nGo VB B-VP\n"},
        "text": {"a": b"One line.\nAnother."},
        "wikisplit": {"a": b"a and b .\ta . <::::> b .\n"},
        "docred": {
            "a": json.dumps(
                [{"sents": [["a"]], "vertexSet": [[mention]], "labels": [link]}]
            ).encode()
        },
        "prodigy": {"a": json.dumps(task).encode()},
        "gda": {
            "abstracts.txt": b"1\nA b.\nC d.\n",
            "anns.txt": b"1\t0\t1\tA\tGene\tG\n",
            "labels.csv": b"1,G,D,1\n",
        },
    }


SAMPLES = samples()
JUNK = [
    b"",
    b"\t",
    b"\n",
    b" ",
    b"-1",
    b"99",
    b"0",
    b"null",
    b"[]",
    b'"',
    b"(",
    b"|",
    b"\xff",
    b"\0",
]


def test_every_reader_has_a_sample():
    assert set(SAMPLES) == {name for name, own in formats.FORMATS.items() if own.split}


@pytest.mark.filterwarnings("ignore::spacy_struct.errors.StructWarning")
@pytest.mark.parametrize("name", SAMPLES)
@given(chance=st.randoms(use_true_random=False))
def test_damage_gives_a_format_error_exactly_when_it_is_skipped(name, chance):
    files = dict(SAMPLES[name])
    victim = chance.choice(list(files))
    start = chance.randrange(len(files[victim]))
    end = start + chance.choice([0, 1, 2, 9, 10**6])
    files[victim] = files[victim][:start] + chance.choice(JUNK) + files[victim][end:]
    with tempfile.TemporaryDirectory() as folder:
        for file, data in files.items():
            Path(folder, file).write_bytes(data)
        path, failed = Path(folder, next(iter(files))), False
        try:
            formats.write(
                formats.read([path], formats.ReadOptions(NLP), name), Path(folder, "o.jsonl")
            )
        except FormatError as error:
            failed = folder in str(error)
        lenient = formats.ReadOptions(NLP, skip_invalid=True)
        list(formats.read([path], lenient, name))
    assert failed == bool(lenient.notes["damaged records skipped"])
