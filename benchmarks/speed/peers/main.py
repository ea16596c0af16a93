"""Runs one job of the speed benchmark, and prints its measurement as JSON: main.py FOLDER peer|tuned < JOB."""

import importlib
import json
import resource
import sys
from pathlib import Path

if __name__ == "__main__":
    folder, side, job = Path(sys.argv[1]), sys.argv[2], json.load(sys.stdin)
    # Only what the job needs is imported, so that its memory is its own.
    work = getattr(importlib.import_module("training" if job["work"] == "train" else "features"), job["work"])
    result = work(folder, json.loads((folder / "corpus.json").read_text()), job, side == "tuned")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({**result, "bytes": peak}))
