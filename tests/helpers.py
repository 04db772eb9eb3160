"""Tiny pipelines, trained on the files in examples/."""

import functools
import os
from pathlib import Path

import pytest
import spacy
from thinc.api import Adam, fix_random_seed

from spacy_struct import formats
from spacy_struct.formats.corpus import make_example

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
DATA = Path(os.environ.get("SPACY_STRUCT_DATA", ROOT / "assets"))
DIORA, DHG, PARSER = FACTORIES = ("diora_constituency", "dhg_relations", "tibetan_arc_eager")
SEGMENTER = "tibetan_segmenter"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"

FILES = {DIORA: "trees.ptb", DHG: "abstracts.pubtator", PARSER: "tibetan.conllu"}
FILES[SEGMENTER] = FILES[PARSER]
GIVEN = {DIORA: ["words"], DHG: ["words", "mentions"], PARSER: ["words", "tags"], SEGMENTER: []}
SMALL = {
    DIORA: {"width": 24, "precision": "float32"},
    DHG: {"lstm_width": 16, "width": 24, "name_dropout": 0.0, "word_dropout": 0.0},
    PARSER: {"lstm_width": 24, "lstm_depth": 1, "hidden_width": 32},
    SEGMENTER: {"lstm_width": 24, "lstm_depth": 1},
}


def corpus(name):
    if not (DATA / name).exists():
        pytest.skip(f"needs the corpus {name}: set SPACY_STRUCT_DATA")
    return DATA / name


def read(path, nlp=None, **options):
    return list(formats.read([path], formats.ReadOptions(nlp or spacy.blank("en"), **options)))


def examples_for(nlp, factory):
    return [make_example(nlp, doc, GIVEN[factory]) for doc in read(EXAMPLES / FILES[factory], nlp)]


def inputs_for(nlp, factory):
    return [example.predicted for example in examples_for(nlp, factory)]


def fit(nlp, examples, steps, rate=0.01, **options):
    """Train from fresh weights, and return each step's losses."""
    optimizer = nlp.initialize(lambda: examples, sgd=Adam(rate))
    return [nlp.update(examples, sgd=optimizer, **options) for _ in range(steps)]


def build(factory, model=None, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config={"model": {**SMALL[factory], **(model or {})}, **config})
    return nlp


@functools.cache
def trained(factory):
    """Shared between tests, which must leave it as it is."""
    fix_random_seed(0)
    nlp = build(factory)
    fit(nlp, examples_for(nlp, factory), 60)
    return nlp


def outcome(doc):
    """Everything that the components predict, as plain values."""
    relations = [[r.head.id, r.tail.id, r.label, round(r.score, 2)] for r in doc._.relations]
    return [str(doc._.tree), [token.head.i for token in doc], relations]


def all_trees(i, j):
    """Every binary tree over the span, as its (start, split, end) nodes in pre-order."""
    if j - i == 1:
        return [[]]
    return [
        [(i, k, j), *left, *right]
        for k in range(i + 1, j)
        for left in all_trees(i, k)
        for right in all_trees(k, j)
    ]
