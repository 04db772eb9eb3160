"""Memory of `spacy-struct parse` in the course of a long run, summed over its processes.

    python benchmarks/parse_memory.py en_trees
    python benchmarks/parse_memory.py en_chem_disease --n-process 2 --ray

Options that it doesn't know go to `parse`. Every document has two words that no other has, so a
vocabulary that kept its strings would grow all the time. Each figure is the peak in one fifth of
the output. On Linux, pages that processes share count once.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import psutil

TEXT = "Patient {0}a took zorb{0}amide. Cocaine caused seizures that night.\n"
TIBETAN = "རྒྱལ་པོས་ a{0} b{0} ཡི་གེ་བྲིས་སོ།\n"
PARTS = 5


def megabytes(root: psutil.Process) -> float:
    infos = [process.memory_full_info() for process in (root, *root.children(recursive=True))]
    return sum(getattr(info, "pss", info.rss) for info in infos) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("--docs", type=int, default=100_000)
    args, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        source, output = Path(name, "corpus.txt"), Path(name, "out", "parsed")
        text = TIBETAN if args.pipeline == "bo_classical" else TEXT
        source.write_text("".join(map(text.format, range(args.docs))), encoding="utf-8")
        command = [sys.executable, "-m", "spacy_struct", "parse", args.pipeline, source]
        process = psutil.Popen([*command, "--to", "jsonl", "-o", output, *options])
        samples = []
        while process.poll() is None:
            try:
                written = sum(path.stat().st_size for path in output.parent.rglob("*.*"))
                samples.append((written, megabytes(process)))
            except (OSError, psutil.Error):
                pass  # a file was renamed, or a process ended
            time.sleep(0.5)
    if process.returncode:
        sys.exit(process.returncode)
    total = max(written for written, _ in samples)
    for part in range(1, PARTS + 1):
        own = [size for written, size in samples if part - 1 < PARTS * written / total <= part]
        print(f"Up to {part * args.docs // PARTS:9,} documents{max(own, default=0):8,.0f} MB")


if __name__ == "__main__":
    main()
