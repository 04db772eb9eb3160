"""Completing the partial trees of the Classical Tibetan corpus by rule.

People marked each verb's arguments and auxiliaries. These rules attach every other word, from the
gold tags and features, and never change a given arc. Their arcs are flagged `rule_made`, and their
labels are apart from the annotators'. docs/tibetan.md states each rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..arcs import ROOT_LABEL, UNSPECIFIED_LABEL, Arc, get_arcs, set_arcs, set_parse, without_cycles

_NOUNS = ("NOUN", "PROPN", "PRON", "X", "")
_MODIFIERS = {"DET": "det", "NUM": "nummod", "ADJ": "amod"}
_MARKERS = {"ADP": "case", "SCONJ": "mark"}
_LONG_SENTENCE = 80


class Word(NamedTuple):
    tag: str
    features: dict[str, str]

    def has(self, name: str, *values: str) -> bool:
        return self.features.get(name) in values

    @property
    def is_verb(self) -> bool:
        return self.tag in ("VERB", "AUX")

    @property
    def is_nominal(self) -> bool:
        return self.tag in _NOUNS or self.tag in _MODIFIERS or self.has("VerbForm", "Vnoun")

    @property
    def is_final_particle(self) -> bool:
        return self.tag == "PART" and self.has("Mood", "Ind", "Imp")

    @property
    def leaves_clause_open(self) -> bool:
        """A converb, a case marker, a verbal noun or a topic particle asks for more."""
        topic = self.tag == "PART" and not self.features
        return self.tag in _MARKERS or self.has("VerbForm", "Vnoun") or topic


def complete_trees(doc: Doc) -> Doc:
    """Give a Doc with some arcs sentences, and one tree for each. Other Docs are left alone."""
    given = get_arcs(doc)
    tokens = [token for token in doc if not token.is_space]
    if not given or not tokens:
        return doc
    place = {token.i: i for i, token in enumerate(tokens)}
    words = [Word(token.pos_, token.morph.to_dict()) for token in tokens]
    usable = [
        a for a in given if a.head != a.dependent and a.head in place and a.dependent in place
    ]
    kept = without_cycles(sorted(usable, key=lambda arc: abs(arc.head - arc.dependent)))
    known = {place[arc.dependent]: (place[arc.head], arc.label) for arc in kept}
    heads = np.maximum(np.arange(len(doc)) - 1, 0)  # white space hangs from the token before it
    heads[: tokens[0].i] = tokens[0].i
    labels = [UNSPECIFIED_LABEL] * len(doc)
    made = []
    for start, end in pairwise([*sentence_starts(words, known), len(words)]):
        own = {
            i - start: (known[i][0] - start, known[i][1]) for i in range(start, end) if i in known
        }
        for i, (head, label) in complete_sentence(words[start:end], own).items():
            arc = Arc(tokens[start + i].i, tokens[start + head].i, label, rule_made=True)
            heads[arc.dependent], labels[arc.dependent] = arc.head, label
            made += [] if i in own else [arc]
    set_parse(doc, heads, labels)
    set_arcs(doc, [*usable, *made])
    return doc


def sentence_starts(words: Sequence[Word], arcs: dict[int, tuple[int, str]]) -> list[int]:
    """Sentences end at a shad after a closed clause, or at a final particle, but under no arc."""
    covered = {i for d, (h, _) in arcs.items() for i in range(min(d, h) + 1, max(d, h) + 1)}
    starts, last = [0], None
    for i, (before, word) in enumerate(pairwise(words), start=1):
        last = last if before.tag == "PUNCT" else before
        if last is None or word.tag == "PUNCT" or i in covered:
            continue
        if before.tag == "PUNCT":
            ends = not last.leaves_clause_open or i - starts[-1] >= _LONG_SENTENCE
        else:
            ends = before.is_final_particle and (word.tag in (*_NOUNS, "DET", "ADV"))
        if ends:
            starts.append(i)
    return starts


def complete_sentence(
    words: Sequence[Word], arcs: dict[int, tuple[int, str]]
) -> dict[int, tuple[int, str]]:
    """Each word's (head, label), given some of them. The root is its own head."""
    tree = _GrowingTree(words, arcs)
    for i in tree.headless():
        tree.attach(i, _leaning_left(tree, i))
    tree.choose_root()
    for rule in (_leaning_right, _clause_link, _punctuation, _nearest):
        for i in tree.headless():
            tree.attach(i, rule(tree, i))
    for i in tree.headless():  # only where the given arcs cross each other
        tree.arcs[i] = (tree.root, UNSPECIFIED_LABEL)
    return tree.arcs


Candidates = Iterator[tuple[int, str]]


class _GrowingTree:
    def __init__(self, words: Sequence[Word], arcs: dict[int, tuple[int, str]]) -> None:
        self.words = words
        self.arcs = dict(arcs)
        self.given = set(arcs)
        self.governors = {head for head, _ in arcs.values()}
        self.root = -1

    def headless(self) -> list[int]:
        return [i for i in range(len(self.words)) if i not in self.arcs]

    def lineage(self, i: int) -> list[int]:
        """The word, its head, and so on up."""
        chain = [i]
        while i in self.arcs and i != self.root:
            i = self.arcs[i][0]
            chain.append(i)
        return chain

    def host(self, i: int) -> int:
        """The head of the phrase that ends at word i."""
        chain = self.lineage(i)
        return next((word for word, head in pairwise(chain) if head > word), chain[-1])

    def marker(self, i: int) -> Word | None:
        """The case marker or converb that closes the word's phrase."""
        own = [
            j for j, (head, label) in self.arcs.items() if head == i and label in ("case", "mark")
        ]
        return self.words[max(own)] if own else None

    def after(self, i: int) -> range:
        """The words that follow the word's phrase."""
        end = i + 1
        while end < len(self.words) and i in self.lineage(end):
            end += 1
        return range(end, len(self.words))

    def is_predicate(self, i: int) -> bool:
        helps = i in self.arcs and self.arcs[i][0] < i  # an auxiliary or a copula
        return (self.words[i].is_verb or i in self.governors) and not helps

    def attach(self, i: int, candidates: Iterable[tuple[int, str]]) -> None:
        """Take the first candidate that keeps the tree projective and free of cycles."""
        for head, label in candidates:
            low, high = sorted((i, head))
            above = self.lineage(head)
            if i in above or any(low < word < high for word in (*above, self.root)):
                continue
            pairs = (sorted((d, h)) for d, (h, _) in self.arcs.items())
            if not any(a < low < b < high or low < a < high < b for a, b in pairs):
                self.arcs[i] = (head, label)
                return

    def choose_root(self) -> None:
        """The last headless word that no arc passes over, and that is not punctuation."""

        def merit(i: int) -> tuple[bool, bool, int]:
            free = not any(min(d, h) < i < max(d, h) for d, (h, _) in self.arcs.items())
            return self.words[i].tag != "PUNCT", free, i

        self.root = max(self.headless(), key=merit)
        self.arcs[self.root] = (self.root, ROOT_LABEL)


def _leaning_left(tree: _GrowingTree, i: int) -> Candidates:
    """Markers, particles and modifiers follow their phrase. Negation precedes its verb."""
    word = tree.words[i]
    ends_clause = i + 1 == len(tree.words) or tree.words[i + 1].tag == "PUNCT"
    if word.tag == "PART" and word.has("Polarity", "Neg") and not ends_clause:
        yield i + 1, "advmod"
    if i == 0 or i in tree.governors or tree.words[i - 1].tag == "PUNCT":
        return
    before, host = tree.words[i - 1], tree.host(i - 1)
    if word.tag in _MARKERS:
        yield host, _MARKERS[word.tag]
    elif word.tag == "PART":
        yield host, "discourse"
    elif word.is_verb and word.has("Mood", "Qot"):
        yield host, "mark"
    elif not before.is_nominal:
        return
    elif word.tag == "NUM" == before.tag:
        yield i - 1, "flat"
    elif word.tag in _MODIFIERS or word.has("Reflex", "Yes"):
        yield host, _MODIFIERS.get(word.tag, "det")
    elif word.has("NounType", "Rel"):
        if host in tree.given:  # the annotators took the noun before it as the phrase's head
            yield host, "case"
    elif word.tag in ("NOUN", "PROPN") and before.tag in _NOUNS:
        named = "PROPN" in (word.tag, before.tag)
        if named or host not in tree.given:
            yield host, "appos"


def _leaning_right(tree: _GrowingTree, i: int) -> Candidates:
    """Genitives, first conjuncts, bare modifiers and adverbs precede their head."""
    word, marker, rest = tree.words[i], tree.marker(i), tree.after(i)
    nominals = (j for j in rest if tree.words[j].is_nominal)
    if word.tag == "ADV":
        yield from (
            (j, "advmod") for j in rest if tree.is_predicate(j) or tree.words[j].tag == "ADJ"
        )
    elif marker and marker.tag == "ADP" and marker.has("Case", "Gen"):
        yield from ((j, "acl" if word.is_verb else "nmod") for j in nominals)
    elif tree.is_predicate(i) or not word.is_nominal or not rest:
        return
    elif marker and marker.has("Case", "Com") and not tree.words[rest[0]].is_verb:
        yield from ((j, "conj") for j in nominals if not tree.words[j].is_verb)
    elif not marker and tree.words[rest[0] - 1].tag != "PART":
        following = tree.words[rest[0]]
        if following.tag in (*_NOUNS, "ADJ"):
            relator = following.has("NounType", "Rel")
            yield rest[0], _MODIFIERS.get(word.tag, "nmod" if relator else "compound")


def _clause_link(tree: _GrowingTree, i: int) -> Candidates:
    """A clause hangs from the next main verb, and a stray phrase from the next verb of any kind."""
    word = tree.words[i]
    if word.tag == "PUNCT":
        return
    verbs = [j for j in tree.after(i) if tree.is_predicate(j)]
    if tree.is_predicate(i):
        verbs.sort(key=lambda j: j in tree.arcs and j != tree.root)
        linked = tree.marker(i) or word.has("VerbForm", "Vnoun") or word.has("Mood", "Qot")
        label = "advcl" if linked or (verbs and verbs[0] == i + 1) else "parataxis"
    else:
        label = {"INTJ": "discourse", "PART": "discourse", "ADV": "advmod"}.get(word.tag, "dep")
    yield from ((j, label) for j in (*verbs, tree.root))


def _punctuation(tree: _GrowingTree, i: int) -> Candidates:
    """A shad hangs from the head of the clause that it closes."""
    if tree.words[i].tag == "PUNCT":
        above = tree.lineage(i - 1) if i else []
        closed = [j for j in above if j < i and tree.words[j].tag != "PUNCT"]
        yield from ((j, "punct") for j in (*reversed(closed), tree.root))


def _nearest(tree: _GrowingTree, i: int) -> Candidates:
    label = "punct" if tree.words[i].tag == "PUNCT" else UNSPECIFIED_LABEL
    others = (j for j, word in enumerate(tree.words) if word.tag != "PUNCT")
    yield from ((j, label) for j in sorted(others, key=lambda j: (j < i, abs(j - i))))
