"""Mending an entity recogniser's mentions, with what the rest of the document and a lexicon say."""

import re
from collections import Counter

from spacy.tokens import Doc, Span

from .names import NameLexicon, find_names, first_parts, key_of

_SHORT_FORM = re.compile(r"(?=.*[A-Z])\w[\w-]{1,9}")


def spread_mentions(doc: Doc, mentions: list[Span], lexicon: NameLexicon) -> list[Span]:
    """Add the short forms that mentions define, and each name's other occurrences.

    A name has one type in a document: that of its long form, or else its commonest.
    """
    votes: dict[str, Counter[str]] = {}
    for mention in mentions:
        votes.setdefault(key_of(mention), Counter())[mention.label_] += 1
    labels = {key: own.most_common(1)[0][0] for key, own in votes.items()}
    for mention in mentions:
        if short := _defined_after(mention):
            labels[key_of(short)] = labels[key_of(mention)]
    spans = [Span(doc, m.start, m.end, labels[key_of(m)], kb_id=m.kb_id_) for m in mentions]
    covered = {i for mention in mentions for i in range(mention.start, mention.end)}
    labels = {key: label for key, label in labels.items() if len(key) > 1}
    for names, firsts in ((labels, first_parts(labels)), (lexicon.reliable, lexicon.firsts)):
        for start, end, key in find_names(doc, names, firsts):
            if covered.isdisjoint(range(start, end)):
                covered.update(range(start, end))
                spans.append(Span(doc, start, end, names[key]))
    return spans


def _defined_after(mention: Span) -> Span | None:
    """The "LF" of "long form (LF)": its letters come in order in the long form."""
    after = mention.doc[mention.end : mention.end + 7]
    texts = [token.text for token in after]
    if texts[:1] != ["("] or ")" not in texts:
        return None
    short, letters = after[1 : texts.index(")")], iter(mention.text.casefold())
    fits = all(char in letters for char in short.text.casefold() if char.isalpha())
    return short if fits and _SHORT_FORM.fullmatch(short.text) else None
