import pytest
import spacy
import torch

from spacy_struct.runtime import hardware
from spacy_struct.runtime.callbacks import create_fast_transformers_v1


def test_skipping_padding_changes_no_state_or_gradient(monkeypatch):
    pytest.importorskip("spacy_transformers")
    monkeypatch.setattr(hardware, "has_fast_bfloat16", lambda _: False)
    nlp = spacy.blank("en")
    name = "sentence-transformers/all-MiniLM-L6-v2"
    pipe = nlp.add_pipe("transformer", config={"model": {"name": name}})
    nlp.initialize()
    encoder = pipe.model.transformer.eval()
    mask = (torch.arange(12) < torch.tensor([3, 12, 6, 11, 3])[:, None]).float()
    ids = torch.arange(2000, 2060).view(5, 12)

    def run():
        states = encoder(input_ids=ids, attention_mask=mask).last_hidden_state[mask > 0]
        table = encoder.get_input_embeddings().weight
        return states, torch.autograd.grad(states[:, 0].sum(), table)[0][ids]

    plain = run()
    create_fast_transformers_v1()(nlp)
    torch.testing.assert_close(run(), plain, atol=1e-3, rtol=1e-3)
