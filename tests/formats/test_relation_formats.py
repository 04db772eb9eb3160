"""One small annotated abstract, in each format that holds relations."""

import gzip
import json

import pytest
from helpers import DHG, build, corpus, fit, read

from spacy_struct.cli.convert import convert
from spacy_struct.errors import FormatError
from spacy_struct.formats.corpus import make_example

TITLE, BODY = "Tavrolol and rash.", "Zorbamide eased the rash."
TEXT = f"{TITLE} {BODY}"
MENTIONS = [(0, 8, "Chemical", "C1"), (13, 17, "Disease", "D1")]
MENTIONS += [(19, 28, "Chemical", "C2"), (39, 43, "Disease", "D1")]


def bioc(relation):
    notes = [
        f'<annotation id="a{i}"><infon key="type">{label}</infon><infon key="MESH">{kb_id}</infon>'
        f'<location offset="{start}" length="{end - start}"/><text>{TEXT[start:end]}</text>'
        "</annotation>\n"
        for i, (start, end, label, kb_id) in enumerate(MENTIONS)
    ]
    return (
        "<?xml version='1.0' encoding='UTF-8'?>\n<collection><document><id>1</id>\n"
        f"<passage><offset>0</offset><text>{TITLE}</text>{''.join(notes[:2])}</passage>\n"
        f"<passage><offset>19</offset><text>{BODY}</text>{''.join(notes[2:])}</passage>\n"
        f'<relation><infon key="relation">CID</infon>{relation}</relation></document></collection>'
    )


def docred():
    def mention(sentence, word, label):
        return {"sent_id": sentence, "pos": [word, word + 1], "type": label}

    entities = [[mention(0, 0, "Chemical")], [mention(1, 3, "Disease"), mention(0, 2, "Disease")]]
    record = {
        "title": "1",
        "vertexSet": [*entities, [mention(1, 0, "Chemical")]],
        "sents": [text.replace(".", " .").split() for text in (TITLE, BODY)],
        "labels": [{"h": 0, "t": 1, "r": "CID", "evidence": [0]}],
    }
    return json.dumps([record], indent=1)


def prodigy():
    spans = [{"start": start, "end": end, "label": label} for start, end, label, _ in MENTIONS]
    links = [
        {"head_span": spans[head], "child_span": spans[tail], "label": label}
        for head, tail, label in [(0, 1, "CID"), (2, 3, "No-rel")]
    ]
    task = {"text": TEXT, "spans": spans, "relations": links}
    return "".join(json.dumps({**task, "answer": answer}) + "\n" for answer in ("reject", "accept"))


CORPORA = {
    "bioc": {"a.xml": bioc('<infon key="Chemical">C1</infon><infon key="Disease">D1</infon>')},
    "bioc nodes": {"a.xml": bioc('<node refid="a0"/><node refid="a1"/>')},
    "docred": {"a.json": docred()},
    "prodigy": {"a.jsonl": prodigy()},
    "gda": {
        "abstracts.txt": f"1\n{TITLE}\n{BODY}\n\n",
        "anns.txt": "".join(f"1\t{a}\t{b}\t{TEXT[a:b]}\t{c}\t{d}\n" for a, b, c, d in MENTIONS),
        "labels.csv": "pmid,geneId,diseaseId,label\n1,C1,D1,1\n1,C2,D1,0\n",
    },
}
SAVES = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.strip().encode()),
}


def write(folder, name, save=str.encode, old="", new=""):
    for file, text in CORPORA[name].items():
        (folder / file).write_bytes(save(text.replace(old, new)))
    return folder


def links(doc):
    return [(r.head.mentions[0].text, r.tail.mentions[0].text) for r in doc._.relations]


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", CORPORA)
def test_reads(en, tmp_path, name, save):
    (tmp_path / "settings.json").write_text('{"not": "a corpus"}')
    (doc,) = read(write(tmp_path, name, SAVES[save]), en)
    found = sorted((m.start, m.text, m.label_) for m in doc.spans["mentions"])
    assert [row[1:] for row in found] == [(TEXT[a:b], label) for a, b, label, _ in MENTIONS]
    assert links(doc) == [("Tavrolol", "rash")]


@pytest.mark.parametrize("name", CORPORA)
def test_trains_a_model(tmp_path, name):
    nlp = build(DHG)
    (doc,) = read(write(tmp_path, name), nlp)
    fit(nlp, [make_example(nlp, doc, ["words", "mentions"])], 30)
    assert links(nlp(make_example(nlp, doc, ["words", "mentions"]).predicted)) == links(doc)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("bioc", "</passage>\n<rel", "\n<rel", r"a.xml, line \d+: this is not well-formed"),
        ("bioc", 'offset="13"', 'offset="12"', "in document 1, the offsets 12-16 select"),
        ("bioc", "?>\n", '?>\n<!DOCTYPE c [<!ENTITY a "b">]>', "line 2: it declares an XML entity"),
        ("bioc", ">19<", ">99999999999<", "the offset 99999999999 is far"),
        ("docred", '"h": 0', '"h": 7', "in document 1, there is no entity 7"),
        ("docred", '"type"', '"kind"', "document 1 has no 'type'"),
        ("docred", '"title":', '"title"', "a.json, line 3: this is not JSON"),
        ("prodigy", '"end": 43', '"end": 99', "line 2: in the example, the offsets 39-99"),
        ("prodigy", '"spans": [', '"spans": [3, ', "line 2: the example has a field of the wrong"),
        ("gda", "1,C2", "2,C2", "labels.csv, line 3: abstracts.txt has no abstract '2'"),
        ("gda", "\t13\t17", "\t12\t17x", "anns.txt, line 2: expected a mention"),
    ],
)
def test_damage_is_located(en, tmp_path, name, old, new, message):
    with pytest.raises(FormatError, match=message):
        read(next(write(tmp_path, name, old=old, new=new).iterdir()), en)


def test_convert_reports_what_it_adjusted(tmp_path, capsys):
    write(tmp_path, "prodigy", old='"end": 8', new='"end": 5')
    convert([str(tmp_path)], tmp_path / "out.spacy")
    assert capsys.readouterr().err.splitlines()[1:] == [
        "  1 'no relation' labels left out",
        "  1 rejected or ignored examples left out",
        "  1 tokens split to fit a mention",
    ]


def test_cdr_is_the_same_in_bioc_and_pubtator(en):
    def contents(name):
        return [
            (
                doc.text,
                sorted((m.start_char, m.end_char, m.kb_id_) for m in doc.spans["mentions"]),
                sorted((r.head.id, r.tail.id, r.label) for r in doc._.relations),
            )
            for doc in read(corpus(f"cdr/CDR_TestSet.{name}"), en)
        ]

    assert contents("BioC.xml") == contents("PubTator.txt.gz")


def test_an_unknown_prodigy_answer_is_an_error_and_not_a_rejection(tmp_path):
    path = tmp_path / "a.jsonl"
    answers = ("Accept ", "reject", "yes")
    lines = [json.dumps({"text": TEXT, "spans": [], "answer": answer}) for answer in answers]
    path.write_text("\n".join(lines[:2]))
    assert len(read(path)) == 1
    path.write_text("\n".join(lines))
    with pytest.raises(FormatError, match=r"line 3.*answer is 'yes'"):
        read(path)
