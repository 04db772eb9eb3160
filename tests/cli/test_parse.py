"""`parse` and `demo`, with the bundled pipelines."""

import json
import subprocess
import sys

import pytest
from helpers import EXAMPLES, read

from spacy_struct import formats

ABSTRACT = "1|t|Seizures induced by cocaine.\n1|a|Cocaine caused seizures in rats.\n"


def test_demo(run, tmp_path):
    status, output = run("demo", "-o", tmp_path / "demo.html")
    assert status == 0
    assert all(part in output for part in ("└─", "CID", "Evidence: ", "rgyal po", "ROOT"))
    assert (tmp_path / "demo.html").read_text("utf-8").count("<svg") == 3


def test_help_loads_neither_spacy_nor_torch():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_struct", "parse", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in modules and not modules & {"spacy", "torch", "numpy"}


def test_a_missing_extra_gives_the_install_command(run, monkeypatch):
    monkeypatch.setattr("spacy_struct.errors.find_spec", lambda name: None)
    assert 'pip install "spacy-struct[ray]"' in run("parse", "en_trees", "--ray", "a.txt")[0]


def test_given_words_are_kept_and_given_trees_replaced(run):
    gold = read(EXAMPLES / "trees.ptb")
    status, output = run("parse", "en_trees", EXAMPLES / "trees.ptb")
    lines = [json.loads(line) for line in output.splitlines()]
    assert (status, [len(line["tokens"]) for line in lines]) == (0, list(map(len, gold)))
    nodes = [node for line in lines for node in line["trees"][0]["nodes"]]
    assert {label for start, end, label, _ in nodes if end - start > 1} == {"X"}


def test_given_mentions_are_used_and_missing_ones_found(run, tmp_path):
    rows = "2\t0\t8\tSeizures\tDisease\tmine\n2\t20\t27\tcocaine\tChemical\tyours\n"
    rows += "2\tOld\tmine\tyours\n"
    (tmp_path / "a.txt").write_text(ABSTRACT + ABSTRACT.replace("1|", "2|") + rows)
    assert run("parse", "en_chem_disease", tmp_path / "a.txt", "-o", tmp_path / "b.xml")[0] == 0
    docs = read(tmp_path / "b.xml")
    assert [len(doc.spans["mentions"]) for doc in docs] == [4, 2]
    assert [[(r.head.id, r.label, r.tail.id) for r in doc._.relations] for doc in docs] == [
        [("D003042", "CID", "D012640")],
        [("yours", "CID", "mine")],
    ]


def test_tibetan_from_words_then_from_raw_text(run, tmp_path):
    gold = read(EXAMPLES / "tibetan.conllu")
    for doc in gold:
        doc._.arcs = [(0, 1, "old")]
    formats.write(gold, tmp_path / "a.spacy")
    (tmp_path / "b.txt").write_text("\n".join(doc.text for doc in gold), encoding="utf-8")
    output = tmp_path / "out" / "c.conllu"
    assert run("parse", "bo_classical", tmp_path, "-o", output, "--batch-size", 1)[0] == 0
    docs = read(output)
    assert [[t.text for t in doc] for doc in docs[: len(gold)]] == [
        [t.text for t in d] for d in gold
    ]
    assert len(docs) >= 2 * len(gold)
    assert all(token.dep_ not in ("", "old") for doc in docs for token in doc)


@pytest.mark.filterwarnings("ignore:.*Skipped")
def test_processes_give_the_same_bytes_and_count_skips(tmp_path, capsys):
    from spacy_struct.cli.parse import parse

    (tmp_path / "a.txt").write_bytes(b"\xff\n" + (EXAMPLES / "sentences.txt").read_bytes())
    for count in (1, 2):
        options = {"n_process": count, "batch_size": 3, "skip_invalid": True}
        parse("en_trees", [str(tmp_path / "a.txt")], tmp_path / f"{count}.jsonl", **options)
        assert capsys.readouterr().err.endswith("16 docs\n  1 damaged records skipped\n")
    assert (tmp_path / "1.jsonl").read_bytes() == (tmp_path / "2.jsonl").read_bytes()


def test_damage_in_a_worker_is_an_error_and_writes_nothing(run, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Fine."}\n{"txt": "No."}\n')
    status, _ = run("parse", "blank:en", tmp_path, "-o", tmp_path / "b.jsonl", "--n-process", 2)
    assert status.endswith("a.jsonl, line 2: the example has no 'text'")
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]
