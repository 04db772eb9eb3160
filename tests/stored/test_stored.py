"""Each folder here was saved by the first release of its format, and is never saved again.

Its pipeline is a tiny one, trained on examples/.
"""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
from helpers import DHG, SEGMENTER, inputs_for, outcome, read

import spacy_struct
from spacy_struct import storage
from spacy_struct.errors import StructError
from spacy_struct.runtime import pipe

HERE = Path(__file__).parent
VERSIONS = range(1, max(storage.FORMAT_VERSION, pipe.FORMAT_VERSION) + 1)
pytestmark = pytest.mark.filterwarnings("ignore:.*(was trained on|no mentions to relate)")


@pytest.mark.parametrize("version", VERSIONS)
def test_opens_whole_and_predicts_the_same(version):
    folder = HERE / f"format{version}"
    nlp, expected = spacy.load(folder / "pipeline"), srsly.read_json(folder / "expected.json")
    as_json = [spacy_struct.from_json(nlp.vocab, d) for d in srsly.read_json(folder / "docs.json")]
    for docs in (read(folder / "docs.spacy", nlp), as_json):
        assert [outcome(doc) for doc in docs] == [own["outcome"] for own in expected]
        assert [list(map(list, doc._.arcs)) for doc in docs] == [own["arcs"] for own in expected]
        vectors = [doc[0:2]._.phrase_vector for doc in docs]
        np.testing.assert_allclose(vectors, [own["vector"] for own in expected], atol=1e-3)
    fresh = [nlp(inputs_for(nlp, factory)[0]) for factory in (DHG, SEGMENTER)]
    assert [outcome(doc) for doc in fresh] == [own["outcome"] for own in expected]


@pytest.fixture
def saved(tmp_path):
    return shutil.copytree(HERE / "format1/pipeline", tmp_path / "pipeline")


@pytest.mark.parametrize(
    "name", ["config.cfg", "meta.json", "tokenizer", "vocab/strings.json", f"{DHG}/model"]
)
def test_any_truncated_file_gives_a_clear_error(saved, name):
    data = (saved / name).read_bytes()
    (saved / name).write_bytes(data[: len(data) // 4])
    with pytest.raises(StructError, match=r"Can't load .* damaged"):
        spacy_struct.load(saved)


def test_pickled_weights_are_refused_and_not_run(saved, tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    model = srsly.msgpack_loads((saved / DHG / "model").read_bytes())
    model["shims"][0][0] = srsly.msgpack_dumps(
        {**srsly.msgpack_loads(model["shims"][0][0]), "weights": pickle.dumps(Touch())}
    )
    (saved / DHG / "model").write_bytes(srsly.msgpack_dumps(model))
    with pytest.raises(StructError, match="damaged"):
        spacy_struct.load(saved)
    assert not (tmp_path / "ran").exists()
