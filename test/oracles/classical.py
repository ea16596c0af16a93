"""Writes what scikit-learn makes of small seeded problems: TF-IDF with logistic regression, and SVMs."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

WORDS = ["tax", "jobs", "we", "must", "because", "cut", "a", "I", "Café", "2004", "schools", "plan", ",", "?", "don't"]
TRAIN, TEST = 60, 15


def texts_case(classes: int) -> dict[str, Any]:
    random = np.random.default_rng(classes)
    habits = random.dirichlet(np.ones(len(WORDS)), classes)
    labels = np.minimum(random.geometric(0.6, TRAIN + TEST) - 1, classes - 1)
    texts = [" ".join(random.choice(WORDS, random.integers(2, 9), p=habits[label])) for label in labels]

    terms = TfidfVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), sublinear_tf=True).fit(texts[:TRAIN])
    linear = LogisticRegression(alpha=1 / 3, class_weight="balanced", tol=1e-10, max_iter=10_000)
    linear.fit(terms.transform(texts[:TRAIN]), labels[:TRAIN])

    words = TfidfVectorizer().fit(texts[:TRAIN])
    svms = {}
    for kernel in ("linear", "rbf"):
        svm = SVC(kernel=kernel, C=3, gamma=0.5, class_weight="balanced", tol=1e-8, decision_function_shape="ovo")
        svm.fit(words.transform(texts[:TRAIN]), labels[:TRAIN])
        test = words.transform(texts[TRAIN:])
        svms[kernel] = {"margins": svm.decision_function(test).round(5).tolist(), "labels": svm.predict(test).tolist()}
    return {
        "classes": classes,
        "train": TRAIN,
        "texts": texts,
        "labels": labels.tolist(),
        "probabilities": linear.predict_proba(terms.transform(texts[TRAIN:])).round(6).tolist(),
        "svm": svms,
    }


if __name__ == "__main__":
    cases = [texts_case(2), texts_case(3)]
    (Path(__file__).parent / "expected" / "classical.json").write_text(json.dumps(cases) + "\n")
