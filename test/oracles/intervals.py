"""Student's t from SciPy, and jackknife intervals that rescore every subset with scikit-learn."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from sklearn.metrics import f1_score

rng = np.random.default_rng(11)
debates = np.repeat(np.arange(12), rng.integers(5, 20, 12))
labels = rng.integers(0, 3, debates.size)
folds = rng.integers(0, 2, debates.size)
first, second = (np.where(rng.random(debates.size) < skill, labels, (labels + 1) % 3) for skill in (0.75, 0.6))


def score(predictions: NDArray[np.int64], without: int) -> float:
    """Macro F1, averaged over the folds."""
    kept = [(debates != without) & (folds == fold) for fold in (0, 1)]
    return float(np.mean([f1_score(labels[rows], predictions[rows], average="macro") for rows in kept]))


def infer(whole: float, without: list[float]) -> dict[str, float]:
    error = float(np.sqrt(11 * np.var(without)))
    low, high = stats.t.interval(0.95, 11, whole, error)
    return {"value": whole, "low": low, "high": high, "p": 2 * stats.t.sf(abs(whole) / error, 11)}


freedoms = [1, 1.5, 2, 4.3, 11, 27, 385, 200_000]
expected = {
    "critical": [[freedom, stats.t.ppf(0.975, freedom)] for freedom in freedoms],
    "tails": [[t, freedom, 2 * stats.t.sf(t, freedom)] for freedom in freedoms for t in (0, 0.3, 1.7, 2.2, 9)],
    "rows": np.stack([debates, folds, labels, first, second], axis=1).tolist(),
    "interval": infer(score(first, -1), [score(first, debate) for debate in range(12)]),
    "paired": infer(
        score(first, -1) - score(second, -1), [score(first, debate) - score(second, debate) for debate in range(12)]
    ),
}
(Path(__file__).parent / "expected" / "intervals.json").write_text(json.dumps(expected) + "\n")
