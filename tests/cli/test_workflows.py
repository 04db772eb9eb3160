"""The command line, the configs and project.yml."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
import srsly
from helpers import DATA, DHG, EXAMPLES, PARSER, ROOT, corpus, read, trained
from spacy.cli.debug_config import debug_config
from spacy.cli.evaluate import evaluate as spacy_evaluate
from spacy.cli.package import package
from spacy.cli.train import train

from spacy_struct import formats
from spacy_struct.errors import StructError
from spacy_struct.formats.assets import check_corpora, folder_checksum

TRAINING_CONFIGS = [p for p in sorted(ROOT.glob("configs/*.cfg")) if "[training]" in p.read_text()]


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", folder)
    for name in ("configs", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    subprocess.run(
        [sys.executable, "-m", "spacy", "project", "run", "smoke"], cwd=folder, check=True
    )
    return folder


def test_smoke_workflow_trains_and_scores_all_three(smoke):
    scores = srsly.read_json(smoke / "metrics/smoke.json")
    assert scores["Relations"]["model"]["F1"] > scores["Relations"]["every pair"]["F1"]
    assert scores["Dependencies"]["model"]["LAS"] > 0.9
    assert 0 < scores["Constituency"]["model"]["F1"] <= 1


# spaCy's reader gives a pipeline no mentions.
@pytest.mark.filterwarnings("ignore:.*(no mentions to relate|No Doc had mentions)")
def test_spacy_evaluate_and_package(smoke, tmp_path):
    model = smoke / "training/smoke/model-last"
    formats.write(read(EXAMPLES / "abstracts.pubtator"), tmp_path / "abstracts.spacy")
    with pytest.warns(UserWarning, match="No Doc had mentions"):
        spacy_evaluate(str(model), tmp_path / "abstracts.spacy")
    output = tmp_path / "scores.json"
    spacy_evaluate(
        str(model), smoke / "corpus/smoke.spacy", output, gold_preproc=True, per_component=True
    )
    assert srsly.read_json(output)[PARSER]["uas"] > 0
    package(model, tmp_path, name="smoke", create_sdist=False)
    (meta,) = tmp_path.glob("*/meta.json")
    assert any(
        name.replace("_", "-").startswith("spacy-struct")
        for name in srsly.read_json(meta)["requirements"]
    )


def test_training_resumes_from_a_source(smoke, tmp_path):
    config = spacy.util.load_config(ROOT / "configs/smoke.cfg")
    config["components"][PARSER] = {"source": str(smoke / "training/smoke/model-last")}
    config.to_disk(tmp_path / "resume.cfg", interpolate=False)
    data = str(smoke / "corpus/smoke.spacy")
    overrides = {"paths.train": data, "paths.dev": data, "training.max_steps": 1}
    train(
        tmp_path / "resume.cfg",
        tmp_path,
        overrides={**overrides, "training.optimizer.learn_rate": 1e-5},
    )
    assert srsly.read_json(tmp_path / "model-best/meta.json")["performance"]["las"] > 0.9


@pytest.mark.parametrize("path", TRAINING_CONFIGS, ids=lambda path: path.stem)
def test_debug_config_accepts(path, capsys):
    overrides = {"paths.train": str(EXAMPLES), "paths.dev": str(EXAMPLES)}
    if "segmenter" in spacy.util.load_config(path)["paths"]:
        overrides["paths.segmenter"] = str(ROOT / "spacy_struct/pretrained/bo_classical")
    debug_config(path, overrides=overrides)
    assert "Config is valid" in capsys.readouterr().out


def test_convert_selects_folds_and_groups(run, tmp_path):
    for i in range(6):
        (tmp_path / f"{i}.txt").write_text(f"Page {i}")
    out = tmp_path / "out" / "pages.spacy"
    assert run("convert", tmp_path / "*.txt", "-o", out, "--folds", "0,2/3", "--group", 2)[0] == 0
    assert [doc.text for doc in read(out)] == ["Page 0 Page 2", "Page 3 Page 5"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["convert", "nowhere", "-o", "a.spacy"], "nowhere: there is no such file"),
        (["convert", EXAMPLES, "-o", "a.pdf"], "Give --to: spacy, conllu"),
        (["convert", EXAMPLES, "-o", "a.spacy", "--from", "xml"], "no format 'xml'"),
        (["convert", EXAMPLES, "-o", "a.spacy", "--folds", "5/5"], "folds '5/5'"),
        (["evaluate", "nowhere", EXAMPLES], "'nowhere' is not a pipeline"),
    ],
)
def test_mistakes_get_a_message(run, args, message):
    assert message in run(*args)[0]


def test_evaluate_prints_baselines_and_filtered_scores(run, tmp_path):
    trained(DHG).to_disk(tmp_path)
    (tmp_path / "pairs.tsv").write_text("1\tC1\tD2\n")
    options = ["--ignore-pairs", tmp_path / "pairs.tsv", "-o", tmp_path / "scores.json"]
    status, output = run("evaluate", tmp_path, EXAMPLES / "abstracts.pubtator", *options)
    assert status == 0
    assert "same sentence" in output
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["Relations"]["every pair"]["P"] == 4 / 12
    assert scores["Relations, filtered"]["every pair"]["P"] == 4 / 11
    assert "Nothing to score" in run("evaluate", tmp_path, EXAMPLES / "trees.ptb")[0]


def test_experiment_trains_each_variant_once(run, tmp_path):
    config = spacy.util.load_config(
        ROOT / "configs/tibetan_ablation.cfg", {"training.max_steps": 2}
    )
    config.to_disk(tmp_path / "short.cfg", interpolate=False)
    plan = srsly.read_yaml(ROOT / "experiments/attention.yml")
    plan |= {"config": str(tmp_path / "short.cfg"), "rows": dict(list(plan["rows"].items())[-1:])}
    srsly.write_yaml(tmp_path / "plan.yml", plan)
    data = EXAMPLES / "tibetan.conllu"
    seconds = []
    for _ in range(2):
        status, output = run(
            "experiment", tmp_path / "plan.yml", "--train", data, "--dev", data, "-o", tmp_path
        )
        assert (status, output.count("semantic features")) == (0, 2)
        results = srsly.read_json(tmp_path / "results.json")
        seconds.append(results["without tags"]["+ semantic features"]["Training seconds"])
    assert seconds[0] == seconds[1]
    assert len(list(tmp_path.glob("*/model-last"))) == 2


def test_assets_are_unpacked_and_checked(tmp_path):
    (tmp_path / "expected/pages").mkdir(parents=True)
    (tmp_path / "expected/pages/a.txt").write_text("page")
    files = ["pages/*.txt"]
    unpack = {
        "folder": "book",
        "files": files,
        "checksum": folder_checksum(tmp_path / "expected", files),
    }
    assets = [
        {"dest": "${vars.data}/book.zip", "url": "BOOK", "unpack": unpack},
        {
            "dest": "${vars.data}/list.txt",
            "url": "LIST",
            "checksum": hashlib.md5(b"list").hexdigest(),
        },
    ]
    project = tmp_path / "project.yml"
    srsly.write_yaml(project, {"assets": [{**asset, "corpus": "toy"} for asset in assets]})
    with pytest.raises(StructError, match=r"(?s)book is missing.*BOOK.*LIST.*spacy project assets"):
        check_corpora(project, ["toy"], tmp_path)
    with zipfile.ZipFile(tmp_path / "book.zip", "w") as archive:
        archive.writestr("book-abc/pages/a.txt", "page")
        archive.writestr("book-abc/other.txt", "not wanted")
    (tmp_path / "list.txt").write_text("lis")
    with pytest.raises(StructError, match=r"list\.txt is damaged"):
        check_corpora(project, ["toy"], tmp_path)
    (tmp_path / "list.txt").write_text("list")
    check_corpora(project, ["toy"], tmp_path)
    assert [path.name for path in (tmp_path / "book").rglob("*.txt")] == ["a.txt"]


def test_pinned_checksums_fit_the_corpora():
    corpus("gum")
    names = {asset["corpus"] for asset in srsly.read_yaml(ROOT / "project.yml")["assets"]}
    check_corpora(ROOT / "project.yml", sorted(names), DATA)


def test_bundle_then_vote(run, tmp_path):
    trained(PARSER).to_disk(tmp_path / "full")
    config = spacy.util.load_config(tmp_path / "full/config.cfg", {"paths.train": "my/corpus"})
    config.to_disk(tmp_path / "full/config.cfg", interpolate=False)
    slim, gold = tmp_path / "slim", EXAMPLES / "tibetan.conllu"
    assert run("bundle", tmp_path / "full", "-o", slim)[0] == 0
    assert "རྒྱལ་པོ" in spacy.load(tmp_path / "full").vocab.strings
    assert "རྒྱལ་པོ" not in spacy.load(slim).vocab.strings
    assert "my/corpus" not in (slim / "config.cfg").read_text("utf-8")
    assert run("vote", slim, tmp_path / "full", "-i", gold, "-o", tmp_path / "voted.spacy")[0] == 0
    assert [doc._.arcs for doc in read(tmp_path / "voted.spacy")] == [
        doc._.arcs for doc in read(gold)
    ]
