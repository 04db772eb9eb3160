import json

import pytest
from helpers import DIORA, EXAMPLES, trained

import spacy_struct
from spacy_struct import PhraseIndex
from spacy_struct.constituency.marked import marked_phrase
from spacy_struct.errors import StructError

CORPUS = EXAMPLES / "sentences.txt"
TEXTS = ["", "Hello.", *CORPUS.read_text("utf-8").splitlines(), "It is\nlate [sic] … go home."]


@pytest.fixture(scope="module")
def nlp():
    return spacy_struct.load("en_trees")


@pytest.fixture
def index(nlp, tmp_path):
    return PhraseIndex.build(nlp, TEXTS, tmp_path / "index")


def test_scores_are_the_cosines_of_the_phrase_vectors(nlp, index):
    query = nlp("We hid behind the barn.")[2:5]
    matches = index.search(query, k=10_000)
    assert len(matches) == len(index)
    assert [m.score for m in matches] == sorted((m.score for m in matches), reverse=True)
    assert matches[0].text.split()[0] in ("under", "in", "on", "at", "through", "across", "to")
    for match in matches[::7]:
        assert match.sentence == TEXTS[match.document]
        span = nlp(match.sentence).char_span(match.start_char, match.end_char)
        cosine = span._.phrase_vector @ query._.phrase_vector / 2
        assert match.score == pytest.approx(cosine, abs=0.02)
    assert index.search("We hid [behind the barn].", k=3) == matches[:3]


def test_escaped_brackets_are_text(nlp):
    span = marked_phrase(nlp.make_doc, r"See \[1\] in [ the \[old\] book ].")
    assert (span.text, span.doc.text) == ("the [old] book", "See [1] in  the [old] book .")


def test_a_saved_index_opens_with_its_own_model_only(nlp, index, tmp_path):
    assert PhraseIndex(nlp, tmp_path / "index").search("a dog") == index.search("a dog")
    with pytest.raises(StructError, match="another model"):
        PhraseIndex(trained(DIORA), tmp_path / "index")


@pytest.mark.parametrize("name", ["vectors.int8", "phrases.bin", "sentences.jsonl"])
def test_a_truncated_index_is_refused(nlp, index, tmp_path, name):
    path = tmp_path / "index" / name
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(StructError, match="damaged"):
        PhraseIndex(nlp, tmp_path / "index")


def test_building_loses_nothing(nlp, index, tmp_path):
    with pytest.raises(StructError, match="no phrase"):
        PhraseIndex.build(nlp, ["Hello."], tmp_path / "index")
    assert len(PhraseIndex(nlp, tmp_path / "index")) == len(index)
    with pytest.raises(StructError, match="not a phrase index"):
        PhraseIndex.build(nlp, TEXTS, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index"]


def test_the_command_reuses_its_index_until_the_corpus_changes(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    corpus = tmp_path / "my text.txt"
    corpus.write_bytes(CORPUS.read_bytes())
    command = ["similar", "en_trees", corpus, "My sister bought [a red bicycle].", "-k", 2]
    status, output = run(*command)
    assert (status, len(output.splitlines())) == (0, 2)
    assert output.splitlines()[0].endswith("My sister bought [a red bicycle].")
    (vectors,) = tmp_path.glob("spacy-struct/*/vectors.int8")
    written = vectors.stat().st_mtime_ns
    assert run(*command)[1] == run(*command[:2], vectors.parent, *command[3:])[1] == output
    assert vectors.stat().st_mtime_ns == written
    corpus.write_text("Nothing else")
    assert json.loads(run(*command, "--json")[1])["text"] == "Nothing else"
