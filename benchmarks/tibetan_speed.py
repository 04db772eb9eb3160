"""Words per second of the Tibetan pipeline, as a ratio to spaCy's default parser, on one thread.

    python benchmarks/tibetan_speed.py corpus/tibetan/complete.spacy corpus/tibetan/test.spacy

The peer is trained for one pass over the first file, so that it makes realistic moves. All systems
are timed in turn on the second file's pages, and each keeps its best round. The last table shows
how time and memory grow with one document that has no shad.
"""

import argparse
import re
from functools import partial
from itertools import cycle, islice

import torch
from peer import PEER, in_new_process, peak_megabytes, race, seconds, train_peer
from spacy.language import Language
from spacy.tokens import Doc

import spacy_struct
from spacy_struct import formats
from spacy_struct.formats.corpus import make_example


def compare(nlp: Language, peer: Language, gold: list[Doc], rounds: int) -> None:
    def segmented(owner: Language, given: list[str]) -> list[Doc]:
        return [make_example(owner, doc, given).predicted for doc in gold]

    systems = {
        PEER: (
            peer.get_pipe("parser").pipe,
            partial(segmented, peer, ["words"]),
        ),
        "tibetan_arc_eager": (
            nlp.get_pipe("tibetan_arc_eager").pipe,
            partial(segmented, nlp, ["words", "tags", "morphology"]),
        ),
        "whole pipeline, from raw text": (nlp.pipe, lambda: [doc.text for doc in gold]),
    }
    race(systems, sum(map(len, gold)), rounds)


def measure_one(pipeline: str, text: str) -> tuple[float, float]:
    """Seconds, and megabytes of peak memory beyond the loaded pipeline's."""
    torch.set_num_threads(1)
    nlp = spacy_struct.load(pipeline)
    nlp(text[:200])
    before = peak_megabytes()
    taken = seconds(nlp.pipe, [text])
    return taken, peak_megabytes() - before


def growth(pipeline: str, gold: list[Doc]) -> None:
    syllables = re.findall("[\u0f40-\u0fbc]+", "་".join(doc.text for doc in gold))
    for count in (10_000, 40_000, 160_000):
        text = "་".join(islice(cycle(syllables), count))
        taken, megabytes = in_new_process(measure_one, pipeline, text)
        print(f"{count:10,} syllables, no shad{taken:8.2f} s{megabytes:8.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", help="complete trees for the peer")
    parser.add_argument("pages", help="gold pages to time")
    parser.add_argument("--pipeline", default="bo_classical")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    torch.set_num_threads(1)
    nlp = spacy_struct.load(args.pipeline)
    gold = list(formats.read([args.pages], formats.ReadOptions(nlp)))
    compare(nlp, train_peer("bo", args.train), gold, args.rounds)
    growth(args.pipeline, gold)


if __name__ == "__main__":
    main()
