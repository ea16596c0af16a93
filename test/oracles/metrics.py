"""Scores from scikit-learn for random labels, many of them with absent classes."""

import json
from pathlib import Path

import numpy as np
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_recall_fscore_support

rng = np.random.default_rng(7)
cases = []
for size, classes in [(1, 2), (2, 3), (3, 6), (4, 2), (5, 6), (6, 3), (8, 6), (12, 6), (30, 2), (30, 3), (60, 6)] * 2:
    shares = rng.dirichlet(np.full(classes, 0.5))
    labels = rng.choice(classes, size, p=shares)
    predictions = np.where(rng.random(size) < 0.5, labels, rng.choice(classes, size, p=shares[::-1]))
    every = list(range(classes))
    precision, recall, f1, _ = precision_recall_fscore_support(labels, predictions, labels=every, zero_division=0)
    cases.append(
        {
            "labels": labels.tolist(),
            "predictions": predictions.tolist(),
            "matrix": confusion_matrix(labels, predictions, labels=every).tolist(),
            "accuracy": accuracy_score(labels, predictions),
            "macro_f1": f1_score(labels, predictions, average="macro", zero_division=0),
            "f1_of_all_but_first": f1_score(labels, predictions, labels=every[1:], average="macro", zero_division=0),
            "precision": precision.tolist(),
            "recall": recall.tolist(),
            "f1": f1.tolist(),
        }
    )
lines = ",\n".join(json.dumps(case) for case in cases)
(Path(__file__).parent / "expected" / "metrics.json").write_text(f"[\n{lines}\n]\n")
