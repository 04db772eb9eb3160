"""The page that `view` writes, in headless Chromium, and the pictures for notebooks."""

import shutil
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from helpers import EXAMPLES, read
from playwright.sync_api import sync_playwright
from spacy.tokens import Doc, Span

from spacy_struct import Relation, Tree, formats
from spacy_struct.storage import set_doc_id

NASTY = ["</svg><script>document.title='ran'</script>", '"><img src=x>', "&amp;"]


@pytest.fixture
def nasty(en):
    doc = Doc(en.vocab, words=NASTY, heads=[0, 0, 0], deps=["ROOT", *NASTY[:2]], tags=NASTY)
    leaves = [Tree(doc[i : i + 1], label) for i, label in enumerate(NASTY)]
    doc._.tree = Tree(doc[:], NASTY[0], leaves, score=0.25)
    head, tail = (Span(doc, i, i + 2, NASTY[i], kb_id=NASTY[i]) for i in (0, 1))
    doc._.relations = [Relation(head, tail, NASTY[0], 0.5, [doc[:]])]
    set_doc_id(doc, NASTY[1])
    return doc


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if program is None:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def view(browser, run, tmp_path):
    def view(pipeline, *inputs):
        assert run("view", pipeline, *inputs, "-o", tmp_path / "page.html")[0] == 0
        page.goto((tmp_path / "page.html").as_uri())
        return page

    page, events = browser.new_page(), []
    for kind in ("request", "console", "pageerror"):
        page.on(kind, lambda event, kind=kind: events.append(kind))
    yield view
    assert events == ["request"]  # the page itself


def test_choosing_a_relation_shows_its_evidence(view, en, tmp_path):
    doc = en("Zorb gave a rash. All was well. Then Zorb gave a cough.")
    doc.ents = [Span(doc, i, i + 1, "Thing") for i in (0, 3, 10, 13)]
    doc._.relations = [
        Relation(*doc.ents[:2], "CID", 0.9, [doc[:5]]),
        Relation(*doc.ents[2:], "CID", 0.8, [doc[9:]]),
    ]
    formats.write([doc, doc], tmp_path / "a.jsonl")
    page = view("blank:en", tmp_path / "a.jsonl")

    def shown():
        marked = "".join(page.locator(".text span.chosen").all_text_contents()).strip()
        return marked, [q.strip() for q in page.locator("blockquote:visible").all_text_contents()]

    assert (page.locator(".text").first.text_content(), shown()) == (doc.text, ("", []))
    page.locator("button").nth(1).click()
    assert shown() == (doc[9:].text, [doc[9:].text])
    page.locator("g[data-relation='0'] text").first.click()
    assert shown() == (doc[:5].text, [doc[:5].text])
    assert page.locator("mark.chosen").all_text_contents() == ["Zorb", "rash"]


@pytest.mark.parametrize(
    ("pipeline", "name", "part"),
    [("bo_classical", "tibetan.conllu", ".arc"), ("en_trees", "sentences.txt", ".node")],
)
def test_words_are_all_there_and_do_not_overlap(view, pipeline, name, part):
    page = view(pipeline, EXAMPLES / name, "--limit", 2)
    words = [token.text for token in read(EXAMPLES / name)[0]]
    picture = page.locator("svg").first
    assert page.locator("article").count() == 2
    assert picture.locator(".word").all_text_contents() == words
    assert picture.locator(part).count() >= len(words) - 1
    boxes = [word.bounding_box() for word in picture.locator(".word").all()]
    assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(boxes))


def test_text_stays_text_on_the_page(view, nasty, tmp_path):
    formats.write([nasty], tmp_path / "a.jsonl")
    page = view("blank:en", tmp_path / "a.jsonl")
    assert [page.locator(name).count() for name in ("script", "img", "svg")] == [1, 0, 3]
    assert page.locator(".word").all_text_contents() == NASTY * 2
    assert page.locator(".text").text_content() == nasty.text


def test_notebook_pictures_are_well_formed_and_escaped(nasty):
    relations = nasty._.relations
    for value in (nasty._.tree, nasty._.dep_tree, relations, relations[0]):
        root = ElementTree.fromstring(value._repr_html_())
        assert NASTY[1] in "".join(root.itertext())
        assert not {"script", "img"} & {element.tag.rpartition("}")[2] for element in root.iter()}
    assert "0.25" in nasty._.tree._repr_html_()
