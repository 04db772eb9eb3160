"""Rule-made training documents: templates whose slots are filled with a corpus's entity names."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import FormatError
from ..relation import MENTIONS_KEY, Relation, set_relations
from .json_values import record_errors
from .source import read_text
from .standoff import Mention, doc_with_mentions

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_SLOT = re.compile(r"\{(\w+)\}")


def fill_templates(path: Path, nlp: Language, corpus: Iterable[Doc], count: int) -> Iterator[Doc]:
    """Each template in turn. The same input gives the same documents."""
    seen: dict[str, set[str]] = {}
    for doc in corpus:
        for mention in doc.spans.get(MENTIONS_KEY, doc.ents):
            seen.setdefault(mention.label_, set()).add(mention.text)
    names, chance = {label: sorted(own) for label, own in seen.items()}, random.Random(0)
    with record_errors(path, None, "a group of templates"):
        groups = srsly.yaml_loads(read_text(path))
        templates = [(text, group["relations"]) for group in groups for text in group["texts"]]
    if not templates:
        raise FormatError(path, None, "it has no templates")
    for number in range(count):
        template, links = templates[number % len(templates)]
        with record_errors(path, None, f"the template {template!r}"):
            doc = _fill(nlp, template, links, names, chance)
        yield doc


def _fill(
    nlp: Language, template: str, links: list, names: dict[str, list[str]], chance: random.Random
) -> Doc:
    template = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), template)
    text, *rest = _SLOT.split(template)
    mentions = {}
    for slot, after in zip(rest[::2], rest[1::2], strict=True):
        label = slot if slot in names else slot.rstrip("0123456789")
        if label not in names:
            raise ValueError(f"the type '{label}' is not among the corpus's: {sorted(names)}")
        name = chance.choice(names[label])
        mentions[slot] = Mention(len(text), len(text) + len(name), label)
        text += name + after
    doc, spans = doc_with_mentions(nlp, text, mentions.values())
    filled = dict(zip(mentions, spans, strict=True))
    set_relations(doc, [Relation(filled[head], filled[tail], label) for head, label, tail in links])
    return doc
