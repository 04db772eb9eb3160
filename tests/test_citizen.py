"""The bundled components among spaCy's own features."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from helpers import DHG, DIORA, EXAMPLES, FACTORIES, SEGMENTER, outcome, read
from spacy.tokens import Doc, DocBin

import spacy_struct
from spacy_struct.runtime.packing import pack_docs, unpack_docs

TEXTS = {
    "en_trees": [doc.text for doc in read(EXAMPLES / "sentences.txt")],
    "en_chem_disease": [
        f"{drug} caused {sign} in {count} rats."
        for count, drug in enumerate(["Cocaine", "Haloperidol", "Lithium"], start=20)
        for sign in ("seizures", "hypertension")
    ],
    "bo_classical": [doc.text for doc in read(EXAMPLES / "tibetan.conllu")],
}


def result(nlp, text):
    doc = nlp(text)
    vector = doc[:2]._.phrase_vector.tolist() if DIORA in nlp.pipe_names else None
    return outcome(doc), doc.to_json(), vector


@pytest.mark.parametrize("name", TEXTS)
def test_memory_zones_free_their_strings_and_change_nothing(name):
    nlp, found = spacy_struct.load(name), []
    for _ in range(2):
        for text in TEXTS[name]:
            with nlp.memory_zone():
                found.append(result(nlp, text))
    size = len(nlp.vocab.strings)
    with nlp.memory_zone():
        nlp(f"{TEXTS[name][0]} zorbamide")
    assert len(nlp.vocab.strings) == size
    assert found == 2 * [result(nlp, text) for text in TEXTS[name]]


def test_morphology_that_was_unpacked_in_a_zone_outlives_it(en):
    packed, vocab = (
        pack_docs([Doc(en.vocab, words=["a"], morphs=["Case=Abl"])]),
        spacy.vocab.Vocab(),
    )
    with vocab.memory_zone():
        list(unpack_docs(packed, vocab))
    assert str(Doc(vocab, words=["b"], morphs=["Case=Abl"])[0].morph) == "Case=Abl"


@pytest.mark.parametrize("name", TEXTS)
def test_threads(name):
    nlp, texts = spacy_struct.load(name), TEXTS[name] * 3
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: result(nlp, text), texts))
    assert found == [result(nlp, text) for text in texts]


@pytest.fixture(scope="module")
def english():
    pytest.importorskip("en_core_web_sm")
    nlp = spacy.load("en_core_web_sm")
    patterns = {"CHEMICAL": "cocaine", "DISEASE": "seizures"}
    nlp.add_pipe("entity_ruler", before="ner").add_patterns(
        [{"label": label, "pattern": word} for label, word in patterns.items()]
    )
    for factory in (SEGMENTER, *FACTORIES):
        nlp.add_pipe(factory)
    return nlp


def test_all_three_share_a_pipeline_with_spacys_english(english, tmp_path):
    text = "In London, cocaine caused seizures in two men. Both recovered."
    doc, plain = english(text), spacy.load("en_core_web_sm")(text)
    assert [(r.head.id, r.tail.id) for r in doc._.relations] == [("cocaine", "seizures")]
    assert [tree.span.text for tree in doc._.tree.children] == [s.text for s in plain.sents]
    assert [(t.tag_, t.head.i, t.dep_) for t in doc] == [(t.tag_, t.head.i, t.dep_) for t in plain]
    english.to_disk(tmp_path)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    copies = [
        spacy.load(tmp_path)(text),
        next(english.pipe([text], n_process=2)),
        pickle.loads(pickle.dumps(doc)),
        next(DocBin().from_bytes(stored).get_docs(english.vocab)),
    ]
    for copy in copies:
        assert outcome(copy) == outcome(doc)
        np.testing.assert_allclose(copy[3:5]._.phrase_vector, doc[3:5]._.phrase_vector)


def test_tibetan_in_that_pipeline_gets_the_tibetan_parse(english):
    text = TEXTS["bo_classical"][0]
    doc = english(text, disable=[DHG])
    assert doc.text == text
    assert doc._.arcs == spacy_struct.load("bo_classical")(text)._.arcs
