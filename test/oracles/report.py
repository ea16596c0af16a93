"""Recomputes the scores of a results folder from its predictions.csv files, with scikit-learn.

Without arguments it writes the expected values for the fixture. Given a folder, it prints that folder's.
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

HERE = Path(__file__).parent
Rows = list[dict[str, str]]


def measure(metric: dict[str, Any], rows: Rows, constant: str | None = None) -> float:
    labels, answers = [row["label"] for row in rows], [constant or row["prediction"] for row in rows]
    if metric["name"] == "accuracy":
        return float(accuracy_score(labels, answers))
    return float(f1_score(labels, answers, labels=metric.get("classes"), average="macro", zero_division=0))


def scores(cell: dict[str, Any], seeds: list[list[Rows]]) -> dict[str, Any]:
    def spread(metric: dict[str, Any], constant: str | None = None) -> dict[str, float]:
        values = [np.mean([measure(metric, rows, constant) for rows in parts]) for parts in seeds]
        return {"mean": float(np.mean(values)), "std": float(np.std(values))}

    return {
        "cell": [cell["dataset"], cell["task"], cell["recipe"]],
        "headline": spread(cell["metric"]),
        "macro_f1": spread({"name": "macro_f1"}),
        "accuracy": spread({"name": "accuracy"}),
        "floor": max(spread(cell["metric"], name)["mean"] for name in cell["classes"]),
    }


def recompute(results: Path) -> list[dict[str, Any]]:
    cells: dict[str, dict[Any, dict[Any, Rows]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for path in sorted(results.glob("*/run.json")):
        run = json.loads(path.read_text())["description"]
        repeats = {fold["name"]: fold["repeat"] for fold in run["cell"]["folds"]}
        part = repeats[run["fold"]] if run["cell"]["pooled"] else run["fold"]
        with (path.parent / "predictions.csv").open(newline="") as file:
            cells[json.dumps(run["cell"], sort_keys=True)][run["seed"]][part].extend(csv.DictReader(file))
    return [scores(json.loads(cell), [list(p.values()) for p in seeds.values()]) for cell, seeds in cells.items()]


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(recompute(Path(sys.argv[1]))))
    else:
        lines = ",\n".join(json.dumps(cell) for cell in recompute(HERE.parent / "fixtures" / "results-format-1"))
        (HERE / "expected" / "report.json").write_text(f"[\n{lines}\n]\n")
