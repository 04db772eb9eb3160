"""The Python blocks run as they stand, and so do the commands that read `examples/`."""

import re
import shlex
import shutil

import pytest
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CARDS = sorted(ROOT.glob("spacy_struct/pretrained/*.md"))
BLOCKS = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
]
COMMANDS = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(r"(?m)^spacy-struct (.* examples/.*)", page.read_text("utf-8"))
    }
)


@pytest.mark.parametrize("code", BLOCKS)
def test_example_runs(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out or list(tmp_path.iterdir())


@pytest.mark.parametrize("command", COMMANDS)
def test_command_runs(command, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    status, printed = run(*shlex.split(command))
    assert status == 0 and (printed or len(list(tmp_path.iterdir())) == 2)


@pytest.mark.parametrize("page", [*PAGES, *CARDS], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
