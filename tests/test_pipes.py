"""What every component promises."""

import json
import pickle
import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
import srsly
import torch
from helpers import (
    DHG,
    DIORA,
    FACTORIES,
    MINILM,
    PARSER,
    SEGMENTER,
    SMALL,
    build,
    examples_for,
    fit,
    inputs_for,
    outcome,
    trained,
)
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_struct.errors import NotTrainedError, StructError

# Many of these tests give English text with no mentions to every kind of component.
pytestmark = pytest.mark.filterwarnings("ignore:.*(no mentions to relate|on the Tibetan script)")
each_factory = pytest.mark.parametrize("factory", [*FACTORIES, SEGMENTER])
ODD_TEXTS = ["", " ", "\n\n \t", "One", "One\n", " Two words", "a \n b .\n\nc ( d ) .", "..."]

RELOAD = """
import json, sys, spacy
from spacy.tokens import Doc, DocBin
spacy.blank("en")
assert not Doc.has_extension("tree"), "an entry point registered an extension"
assert "spacy_struct.runtime.pipe" not in sys.modules, "an entry point loaded model code"
results = []
for folder in sys.argv[1:]:
    nlp = spacy.load(folder)
    docs = nlp.pipe(DocBin().from_disk(folder + "/inputs.spacy").get_docs(nlp.vocab))
    results.append([
        [str(d._.tree), [t.head.i for t in d],
         [[r.head.id, r.tail.id, r.label, round(r.score, 2)] for r in d._.relations]]
        for d in docs
    ])
print(json.dumps(results))
"""


def outcomes(nlp, factory, **options):
    return [outcome(doc) for doc in nlp.pipe(inputs_for(nlp, factory), **options)]


def assert_reloads_in_a_new_process(pipelines, tmp_path):
    for factory, nlp in pipelines.items():
        nlp.to_disk(tmp_path / factory)
        DocBin(docs=inputs_for(nlp, factory)).to_disk(tmp_path / factory / "inputs.spacy")
    command = [sys.executable, "-c", RELOAD, *(str(tmp_path / name) for name in pipelines)]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    assert found == [outcomes(nlp, factory) for factory, nlp in pipelines.items()]


@pytest.mark.parametrize(
    ("factory", "score"), [(DHG, "rel_f"), (PARSER, "las"), (SEGMENTER, "pos_f")]
)
def test_overfits(factory, score):
    nlp = trained(factory)
    assert nlp.evaluate(examples_for(nlp, factory))[score] == 1.0


def test_diora_overfits():
    nlp = build(
        DIORA, {"vectors": {"@architectures": "spacy_struct.CountVectors.v1", "min_count": 1}}
    )
    losses = [step[DIORA] for step in fit(nlp, examples_for(nlp, DIORA), 80)]
    assert losses[-1] < 0.25 * losses[0]


@each_factory
def test_same_alone_and_in_a_batch(factory):
    nlp = trained(factory)
    assert [outcome(nlp(doc)) for doc in inputs_for(nlp, factory)] == outcomes(nlp, factory)


def test_reloads_in_a_new_process(tmp_path):
    assert_reloads_in_a_new_process({name: trained(name) for name in FACTORIES}, tmp_path)


@each_factory
def test_survives_bytes_pickle_and_sourcing(factory):
    nlp = trained(factory)
    sourced = spacy.blank("en", vocab=nlp.vocab)
    sourced.add_pipe(factory, source=nlp)
    for copy in (
        build(factory).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
        sourced,
    ):
        assert outcomes(copy, factory) == outcomes(nlp, factory)


@each_factory
def test_results_survive_docbin(factory):
    nlp = trained(factory)
    data = DocBin(store_user_data=True, docs=nlp.pipe(inputs_for(nlp, factory))).to_bytes()
    docs = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert [outcome(doc) for doc in docs] == outcomes(nlp, factory)


@each_factory
def test_two_processes(factory):
    nlp = trained(factory)
    torch.set_num_threads(2)
    try:
        torch.ones(512, 512) @ torch.ones(512, 512)  # starts the pool that a child would wait for
        assert outcomes(nlp, factory, n_process=2, batch_size=2) == outcomes(nlp, factory)
    finally:
        torch.set_num_threads(1)


@each_factory
def test_odd_docs(factory):
    nlp = trained(factory)
    for text, doc in zip(ODD_TEXTS, nlp.pipe(ODD_TEXTS), strict=True):
        assert doc.text == text
        assert outcome(doc) == outcome(nlp(text))
        if factory in (DIORA, PARSER) and text.strip():
            words = [token.text for token in doc if not token.is_space]
            assert doc._.tree.to_nltk().leaves() == words


@each_factory
def test_trains_beside_odd_docs(factory):
    nlp = build(factory)
    odd = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in ODD_TEXTS]
    losses = fit(nlp, examples_for(nlp, factory) + odd, 2)
    losses += [nlp.update([example]) for example in odd]
    assert losses[0][factory] > 0
    assert all(0 <= step[factory] < 100 for step in losses)


@each_factory
def test_never_predicts_from_random_weights(factory, tmp_path):
    nlp = build(factory)
    with pytest.raises(NotTrainedError, match="spacy train"):
        nlp("Some text.")
    with pytest.raises(NotTrainedError, match="initialize"):
        nlp.update(examples_for(nlp, factory))
    nlp.initialize(lambda: examples_for(nlp, factory))
    nlp.to_disk(tmp_path)
    for untrained in (nlp, spacy.load(tmp_path)):
        with pytest.raises(NotTrainedError):
            untrained("Some text.")


@pytest.mark.parametrize("factory", [DHG, PARSER, SEGMENTER])
def test_initialising_without_annotation_says_so(factory):
    with pytest.raises(StructError, match="found no"):
        build(factory).initialize()


@each_factory
def test_damaged_or_newer_models_are_refused(factory, tmp_path):
    trained(factory).to_disk(tmp_path)
    model, cfg = tmp_path / factory / "model", tmp_path / factory / "cfg"
    model.write_bytes(model.read_bytes()[:-100])
    with pytest.raises(StructError, match="damaged"):
        spacy.load(tmp_path)
    srsly.write_json(cfg, {**srsly.read_json(cfg), "format_version": 99})
    with pytest.raises(StructError, match=r"format 99.*Upgrade"):
        spacy.load(tmp_path)


@pytest.mark.parametrize("factory", FACTORIES)
def test_given_sentences_are_kept_and_missing_ones_found(factory):
    nlp = trained(factory)
    words = ["It", "rained", ".", "We", "left", "."]
    given = nlp(Doc(nlp.vocab, words=words, sent_starts=[i in (0, 1) for i in range(6)]))
    assert [len(sentence) for sentence in given.sents] == [1, 5]
    assert [len(sentence) for sentence in nlp(Doc(nlp.vocab, words=words)).sents] == [3, 3]


@pytest.mark.parametrize("factory", [DIORA, DHG])
def test_ruling_out_one_boundary_leaves_the_others_to_be_found(factory):
    doc = trained(factory).make_doc("It rained. We left. They stayed.")
    doc[3].is_sent_start = False
    assert [len(sentence) for sentence in trained(factory)(doc).sents] == [6, 3]


def test_every_entry_point_loads():
    ours = distribution("spacy-struct").entry_points
    assert {*FACTORIES, "spacy_struct.DIORA.v1"} <= {entry.name for entry in ours}
    assert all(callable(entry.load()) for entry in ours)


@pytest.fixture(scope="module")
def listeners():
    pytest.importorskip("spacy_transformers")
    pipelines = {}
    for factory in (DHG, PARSER):
        nlp = spacy.blank("en")
        transformer = nlp.add_pipe("transformer", config={"model": {"name": MINILM}})
        listener = {
            "@architectures": "spacy-transformers.TransformerListener.v1",
            "pooling": {"@layers": "reduce_mean.v1"},
        }
        model = {**SMALL[factory], "lstm_depth": 0, "tok2vec": listener}
        every_pair = {"threshold": 0.0} if factory == DHG else {}
        nlp.add_pipe(factory, config={"model": model, **every_pair})
        odd = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in ("", " ", "a \n b")]
        examples = examples_for(nlp, factory)
        losses = fit(nlp, [*examples[:2], *odd, *examples[2:]], 6, rate=0.0003)
        assert losses[-1][factory] < losses[0][factory]
        assert losses[0][transformer.name] > 0, "no gradient reached the transformer"
        pipelines[factory] = nlp
    return pipelines


def test_listeners_reload(listeners, tmp_path):
    assert_reloads_in_a_new_process(listeners, tmp_path)


@pytest.mark.parametrize("factory", [DHG, PARSER])
def test_listeners_take_odd_docs(listeners, factory):
    nlp = listeners[factory]
    spaced = nlp.make_doc("tavrolol \n rash")
    spaced.ents = [Span(spaced, 0, 1, "Chemical"), Span(spaced, 2, 3, "Disease")]
    docs = list(nlp.pipe([*ODD_TEXTS, spaced]))
    assert [outcome(doc) for doc in docs[:-1]] == [outcome(nlp(text)) for text in ODD_TEXTS]


@pytest.mark.parametrize("factory", [DHG, PARSER])
def test_a_disabled_transformer_is_an_error(listeners, factory):
    nlp = listeners[factory]
    with nlp.select_pipes(disable=["transformer"]), pytest.raises(StructError, match="not run"):
        nlp(inputs_for(nlp, factory)[0])


def test_listens_to_spacy_tok2vec():
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec")
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 96}
    nlp.add_pipe(PARSER, config={"model": {**SMALL[PARSER], "tok2vec": listener}})
    assert fit(nlp, examples_for(nlp, PARSER), 2)[0]["tok2vec"] > 0
    with nlp.select_pipes(disable=["tok2vec"]), pytest.raises(StructError, match="not run"):
        nlp(inputs_for(nlp, PARSER)[0])
