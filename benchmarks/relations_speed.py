"""Words per second of `dhg_relations`, as a ratio to spaCy's default parser, on one thread.

    python benchmarks/relations_speed.py EWT/en_ewt-ud-train.conllu corpus/cdr/test.spacy

The peer is trained briefly on the first file. Both are timed in turn on the second file's
abstracts, with their gold mentions, and each keeps its best round. The other lines are for longer
documents, made by joining abstracts.
"""

import argparse
from functools import partial
from itertools import accumulate, cycle

import spacy
import torch
from peer import PEER, in_new_process, peak_megabytes, race, seconds, train_peer
from spacy.language import Language
from spacy.tokens import Doc

import spacy_struct
from spacy_struct import formats
from spacy_struct.formats.corpus import make_input


def inputs(nlp: Language, gold: list[Doc], size: int = 1) -> list[Doc]:
    docs = [make_input(nlp, doc, ["words", "mentions"]) for doc in gold]
    return [Doc.from_docs(group) for group in spacy.util.minibatch(docs, size)]


def read(pipeline: str, path: str) -> tuple[Language, list[Doc]]:
    torch.set_num_threads(1)
    nlp = spacy_struct.load(pipeline, enable=["dhg_relations"])
    return nlp, list(formats.read([path], formats.ReadOptions(nlp)))


def measure_long(pipeline: str, path: str, tokens: int, entities: int) -> str:
    """Ids are dealt out afresh, so that the document has just that many entities."""
    nlp, gold = read(pipeline, path)
    count = 1 + sum(total < tokens for total in accumulate(map(len, gold)))
    (doc,) = inputs(nlp, gold[:count], count)
    mentions, ids = list(doc.spans["mentions"]), {}
    numbers = {mention.label_: cycle(range(entities // 2)) for mention in mentions}
    for mention in mentions:
        key = mention.label_, mention.kb_id_
        if key not in ids:
            ids[key] = f"{mention.label_}{next(numbers[mention.label_])}"
        mention.kb_id_ = ids[key]
    doc.spans["mentions"] = mentions
    taken, count = seconds(nlp.pipe, [doc]), len(set(ids.values()))
    return f"{len(doc):,} tokens, {count} entities: {taken:.1f} s, {peak_megabytes():.0f} MB in all"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", help="dependency trees for the peer")
    parser.add_argument("abstracts", help="abstracts with mentions")
    parser.add_argument("--pipeline", default="en_chem_disease")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    nlp, gold = read(args.pipeline, args.abstracts)
    peer, gold = train_peer("en", args.train, 1500), gold[:200]
    owners = {PEER: peer, "dhg_relations": nlp}
    systems = {name: (own.pipe, partial(inputs, own, gold)) for name, own in owners.items()}
    race(systems, sum(map(len, gold)), args.rounds)
    one, ten = (
        min(seconds(nlp.pipe, inputs(nlp, gold, size)) for _ in range(args.rounds))
        for size in (1, 10)
    )
    print(f"Ten abstracts as one document cost {10 * ten / one:.1f} times one abstract")
    print(in_new_process(measure_long, args.pipeline, args.abstracts, 50_000, 500))


if __name__ == "__main__":
    main()
