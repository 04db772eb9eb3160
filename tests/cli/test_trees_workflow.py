"""From a folder of text to a distilled parser, with tiny models and no download."""

import shlex
import shutil

import pytest
import spacy
import srsly
from helpers import DIORA, EXAMPLES, ROOT, read
from spacy.cli._util import parse_config_overrides
from spacy.cli.train import train
from weasel.util import load_project_config

from spacy_struct.errors import StructError

SETTINGS = {
    "text": str(EXAMPLES / "sentences.txt"),
    "lang": "xx",
    "vectors": "counts",
    "branching": "left",
}


def commands(workflow):
    project = load_project_config(ROOT, overrides={f"vars.{k}": v for k, v in SETTINGS.items()})
    scripts = {command["name"]: command["script"] for command in project["commands"]}
    return [
        shlex.split(line)[2:] for name in project["workflows"][workflow] for line in scripts[name]
    ]


def train_here(config, output, options, steps):
    options = options[options.index("--gpu-id") + 2 :]
    train(
        config, output, overrides={**parse_config_overrides(options), "training.max_steps": steps}
    )


def test_own_text_workflow(run, tmp_path, monkeypatch):
    """Training runs in this process, as starting spaCy 13 times takes a minute."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "configs", "configs")
    for program, verb, *args in commands("trees-custom"):
        if verb == "ensemble":
            for seed in "12":
                train_here(args[0], f"{args[2]}/{seed}", [*args, "--system.seed", seed], 4)
        elif verb == "train":
            distilling = args
            train_here(args[0], args[2], args, 300)
        elif program == "spacy_struct":
            assert run(verb, *args)[0] == 0
    trees = "training/trees"
    assert spacy.load(f"{trees}/distilled/model-last").lang == "xx"

    def scores(pipeline):
        voted = "corpus/trees/long-voted.spacy"
        assert run("evaluate", f"{trees}/{pipeline}/model-last", voted, "-o", "s.json")[0] == 0
        return srsly.read_json("s.json")

    student, grammars = scores("distilled"), scores("voters/grammar/*/*")["Constituency"]
    assert student["Constituency"]["model"]["F1"] > 0.9
    assert grammars["vote"]["F1"] == 1 > grammars["mean of 4 models"]["F1"]
    assert grammars["standard deviation"]["F1"] > 0
    pipelines = [
        spacy.load(f"{trees}/{name}/model-last") for name in ("distilled", "voters/diora/1")
    ]
    own, source = (nlp("The dog slept.")[:2]._.phrase_vector for nlp in pipelines)
    assert own.tolist() == source.tolist()
    for option, value, message in [
        ("--vars.branching", "right", "not those of"),
        ("--paths.diora", "nowhere", "trained DIORA"),
        ("--paths.train", "corpus/trees/long.spacy", "found no trees"),
    ]:
        with pytest.raises(StructError, match=message):
            train_here(distilling[0], None, [*distilling, option, value], 1)


def test_ensemble_trains_each_seed_and_reports_a_failure(run, tmp_path):
    text = EXAMPLES / "sentences.txt"
    command = ["ensemble", ROOT / "configs/diora_counts.cfg", "-o", tmp_path, "--paths.dev", text]
    assert run(*command, "--models", 2, "--paths.train", text, "--training.max_steps", 2)[0] == 0
    weights = {(tmp_path / seed / "model-last" / DIORA / "model").read_bytes() for seed in "12"}
    assert len(weights) == 2
    assert "A corpus has no path" in run(*command, "--models", 1)[0]


def test_convert_picks_files_and_bare_sentences(run, tmp_path):
    for name in ("a.ptb", "b.ptb"):
        shutil.copy(EXAMPLES / "trees.ptb", tmp_path / name)
    (tmp_path / "c.txt").write_text("This one is not on the list.")
    listing, output = tmp_path / "list", tmp_path / "out/words.spacy"
    listing.write_text("a\n\nb.ptb\n")
    command = ["convert", tmp_path / "*.*", "--only", listing, "--sentences", "7-8", "-o", output]
    assert run(*command)[0] == 0
    assert [(len(d), d._.tree, d[0].tag_) for d in read(output)] == [
        (n, None, "") for n in (7, 7, 8)
    ]
    assert run(*command, "--sample", 2)[0] == 0
    assert len(read(output)) == 2
    listing.write_text("a\nmissing\n")
    assert "line 2: no input file is named 'missing'" in run(*command)[0]


def test_chunks_are_read_and_scored(run, tmp_path):
    rows = "The DT B-NP\ndog NN I-NP\nhas VBZ B-VP\nrun VBN I-VP\n-LRB- ( O\nfar RB I-ADVP\n\n\n"
    for name in ("test.txt", "test.conll"):
        (tmp_path / name).write_text(rows + rows.replace("dog", "cat"))
        doc = read(tmp_path / name)[1]
        assert doc.text == "The cat has run ( far"
        assert [(e.text, e.label_) for e in doc.ents] == [
            ("The cat", "NP"),
            ("has run", "VP"),
            ("far", "ADVP"),
        ]
    assert run("evaluate", "en_trees", tmp_path / name, "-o", tmp_path / "scores.json")[0] == 0
    assert srsly.read_json(tmp_path / "scores.json")["Phrase similarity"]["model"]["P@1"] == 1
    (tmp_path / name).write_text(rows + "stray NN\n")
    assert "line 9: expected a word" in run("evaluate", "en_trees", tmp_path / name)[0]
