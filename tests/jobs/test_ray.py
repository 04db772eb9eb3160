"""Shards, and a real local Ray on the loopback address."""

import os
import subprocess
import sys
import time
from collections import Counter

import psutil
import pytest
from helpers import EXAMPLES

from spacy_struct import formats
from spacy_struct.errors import StructError
from spacy_struct.jobs.cluster import LOCAL, _connected
from spacy_struct.jobs.local import parse_files
from spacy_struct.jobs.parser import Job, parser_for
from spacy_struct.jobs.shards import claim_folder, plan_shards, write_shard


def make_corpus(folder, *sizes):
    lines = (EXAMPLES / "sentences.txt").read_text().splitlines()
    folder.mkdir()
    for file, size in enumerate(sizes):
        numbered = (f"In {file}.{i}, {lines[i % len(lines)]}\n" for i in range(size))
        (folder / f"{file}.txt").write_text("".join(numbered))
    return sorted(folder.iterdir())


def joined(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.glob("part-*")))


def in_one_process(job, files, path):
    formats.write(parse_files(job, files, 1, Counter()), path)
    return path.read_bytes()


def test_shards_cross_files_and_can_be_done_in_any_order(tmp_path):
    job, files = Job("blank:en", batch_size=2), make_corpus(tmp_path / "in", 9, 0, 1, 5)
    claim_folder(tmp_path / "out", job, files, None)
    shards = list(plan_shards(parser_for(job), files, 3, tmp_path / "out", "jsonl"))
    assert [write_shard(job, shards[i])["docs"] for i in (1, 0, 2, 3)] == [4, 4, 4, 3]
    assert joined(tmp_path / "out") == in_one_process(job, files, tmp_path / "one.jsonl")
    claim_folder(tmp_path / "out", job, files, None)
    files[0].write_text("Changed.")
    with pytest.raises(StructError, match="other input files"):
        claim_folder(tmp_path / "out", job, files, None)


def busy_workers(process):
    return [own for own in process.children(True) if "ray::_attempt" in " ".join(titles(own))]


def titles(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_a_killed_worker_and_a_rerun(tmp_path):
    files, shards = make_corpus(tmp_path / "in", 1500, 500), tmp_path / "out"
    expected = in_one_process(Job("en_trees", batch_size=50), files, tmp_path / "one.jsonl")
    command = [sys.executable, "-m", "spacy_struct", "parse", "en_trees", "--ray", tmp_path / "in"]
    command += ["-o", shards, "--n-process", "2", "--shard-size", "100", "--batch-size", "50"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as driver:
        while not (any(shards.glob("part-*")) and (victims := busy_workers(driver))):
            assert driver.poll() is None, driver.stderr.read()
            time.sleep(0.02)
        victims[0].kill()
        assert len(list(shards.glob("part-*"))) < 20
        assert not any("dashboard.py" in " ".join(titles(own)) for own in driver.children(True))
        assert "2,000 docs" in driver.communicate(timeout=200)[1]
    assert joined(shards) == expected
    assert len(os.listdir(shards)) == 21  # with the manifest

    (shards / "part-000007.jsonl").unlink()
    kept = {path: path.stat().st_mtime_ns for path in shards.glob("part-*")}
    command[command.index("--n-process") + 1] = "1"
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "19 shards kept" in report and " 1 shards written" in report
    assert joined(shards) == expected
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_a_running_ray_by_its_address_and_one_joined_file(tmp_path):
    files, output = make_corpus(tmp_path / "in", 25), tmp_path / "out.jsonl"
    command = [sys.executable, "-m", "spacy_struct", "parse", "blank:en", *files, "-o", output]
    command += ["--shard-size", "2", "--batch-size", "2", "--ray"]
    with _connected(LOCAL, 1) as ray:
        subprocess.run([*command, ray.get_runtime_context().gcs_address], check=True, timeout=200)
    assert output.read_bytes() == in_one_process(Job("blank:en"), files, tmp_path / "one.jsonl")
    assert sorted(os.listdir(tmp_path)) == ["in", "one.jsonl", "out.jsonl"]
