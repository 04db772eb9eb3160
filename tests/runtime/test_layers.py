from itertools import pairwise

import numpy as np
import pytest
import spacy
import torch
from helpers import MINILM
from hypothesis import given
from hypothesis import strategies as st

from spacy_struct.errors import StructError
from spacy_struct.runtime import vectors
from spacy_struct.runtime.batching import best_cuts, length_buckets
from spacy_struct.runtime.layers import BiLSTM


def test_bilstm_equals_torchs_own_on_each_sequence_alone():
    ours = BiLSTM(input_width=3, width=4, depth=2).eval()
    plain = torch.nn.LSTM(3, 4, num_layers=2, bidirectional=True)
    for suffix, layers in (("", ours.forwards), ("_reverse", ours.backwards)):
        for depth, layer in enumerate(layers):
            for name, weights in layer.named_parameters():
                getattr(plain, f"{name[:-1]}{depth}{suffix}").data.copy_(weights)
    lengths = np.array([3, 200, 1, 7, 7])
    words = torch.randn(lengths.sum(), 3)
    expected = torch.cat([plain(part)[0] for part in words.split(lengths.tolist())])
    torch.testing.assert_close(ours(words, lengths), expected)


@given(st.lists(st.integers(1, 300)))
def test_buckets_hold_each_sequence_once(lengths):
    buckets = length_buckets(np.array(lengths, dtype=int))
    assert sorted(i for bucket in buckets for i in bucket) == list(range(len(lengths)))


@given(st.lists(st.booleans(), min_size=1, max_size=60), st.integers(1, 12))
def test_cuts_respect_the_limit(scores, limit):
    edges = [0, *best_cuts(np.array(scores), limit), len(scores)]
    assert all(0 < end - start <= limit for start, end in pairwise(edges))


def test_count_vectors_bring_like_words_together(en):
    texts = [f"the {a} {v} quickly ." for a in ("cat", "dog") for v in ("ran", "sat")] * 3
    layer = vectors.build_count_vectors_v1(width=8).initialize(X=list(en.pipe(texts)))
    cat, dog, ran = layer.predict([en("cat dog ran")])[0]
    assert cat @ dog > 0.9 * (cat @ cat) > 2 * (cat @ ran)


def test_spacy_vectors_are_centred_and_must_exist():
    nlp = spacy.blank("en")
    with pytest.raises(StructError, match="static vectors"):
        vectors.build_spacy_vectors_v1().initialize(X=[nlp("up")])
    nlp.vocab.vectors = spacy.vectors.Vectors(
        strings=nlp.vocab.strings, data=np.array([[5, 7], [5, 3]], "f"), keys=["up", "down"]
    )
    layer = vectors.build_spacy_vectors_v1().initialize(X=[nlp("up")])
    assert np.sign(layer.predict([nlp("Up down left")])[0]).tolist() == [[0, 1], [0, -1], [0, 0]]


def test_word_piece_vectors_are_context_free_and_saved_whole(en):
    pytest.importorskip("transformers")
    saved = vectors.build_word_piece_vectors_v1(MINILM, 64).initialize().to_bytes()
    layer = vectors.build_word_piece_vectors_v1("not needed to load", 64).from_bytes(saved)
    (dog, dogs, seven), (_, again) = layer.predict([en("dog dogs seven"), en("unzorbamided dog")])
    assert (dog == again).all()
    assert dog @ dogs > 2 * abs(dog @ seven)
