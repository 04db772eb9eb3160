"""Words per second of `en_trees`, as a ratio to spaCy's default parser, on one thread.

    python benchmarks/trees_speed.py EWT/en_ewt-ud-train.conllu corpus/trees/gum-test.spacy

The peer is trained briefly on the first file. All systems are timed in turn on the second file's
words, and each keeps its best round; --chart adds the full chart to them. The next table shows how
time and memory grow with one long "sentence". With --search, the last line is for an index of that
many sentences, which are the second file's, repeated.
"""

import argparse
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import spacy
import torch
from peer import PEER, in_new_process, peak_megabytes, race, seconds, train_peer
from spacy.language import Language
from spacy.tokens import Doc

import spacy_struct
from spacy_struct import formats
from spacy_struct.formats.corpus import make_input


def load(pipeline: str, use_chart: bool) -> Language:
    torch.set_num_threads(1)
    return spacy_struct.load(
        pipeline, config={"components.diora_constituency.use_chart": use_chart}
    )


def compare(args: argparse.Namespace, peer: Language, gold: list[Doc], batch_size: int) -> None:
    def inputs(owner: Language) -> list[Doc]:
        return [make_input(owner, doc, ["words", "sentences"]) for doc in gold]

    owners = {PEER: peer, "fast parser": load(args.pipeline, False)}
    if args.chart:
        owners["full chart"] = load(args.pipeline, True)
    systems = {name: (nlp.pipe, partial(inputs, nlp)) for name, nlp in owners.items()}
    print(f"In batches of {batch_size} sentences")
    race(systems, sum(map(len, gold)), args.rounds, batch_size)


def measure_one(pipeline: str, use_chart: bool, words: list[str]) -> tuple[float, float]:
    """Seconds, and the whole process's peak megabytes."""
    nlp = load(pipeline, use_chart)
    nlp("A first call.")
    doc = Doc(nlp.vocab, words=words, sent_starts=[i == 0 for i in range(len(words))])
    return seconds(nlp.pipe, [doc]), peak_megabytes()


def measure_search(pipeline: str, texts: list[str], count: int) -> str:
    nlp = load(pipeline, False)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        index = spacy_struct.PhraseIndex.build(nlp, islice(cycle(texts), count), folder)
        built, peak = time.perf_counter(), peak_megabytes()
        spacy_struct.PhraseIndex(nlp, folder).search("We walked [along the river].")
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
        return (
            f"{count:,} sentences, {len(index):,} phrases: built in {built - start:.0f} s and "
            f"{peak:.0f} MB, {size / 1e6:.0f} MB saved, "
            f"{time.perf_counter() - built:.2f} s a query"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", help="dependency trees for the peer")
    parser.add_argument("sentences", help="sentences to time")
    parser.add_argument("--pipeline", default="en_trees")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--search", type=int, default=0, metavar="SENTENCES")
    parser.add_argument("--chart", action="store_true", help="also race the full chart")
    args = parser.parse_args()
    gold = list(formats.read([args.sentences], formats.ReadOptions(spacy.blank("en"))))
    peer = train_peer("en", args.train, 1500)
    for batch_size in (1000, 64):
        compare(args, peer, gold, batch_size)
    for use_chart, count in [(False, 5000), (True, 5000), (False, 20_000), (True, 20_000)]:
        words = list(islice(cycle(token.text for doc in gold for token in doc), count))
        taken, megabytes = in_new_process(measure_one, args.pipeline, use_chart, words)
        name = "full chart" if use_chart else "fast parser"
        print(f"{name:12}{count:8,} tokens{taken:8.2f} s{megabytes:8.0f} MB")
    if args.search:
        print(
            in_new_process(measure_search, args.pipeline, [doc.text for doc in gold], args.search)
        )


if __name__ == "__main__":
    main()
