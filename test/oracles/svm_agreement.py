"""Fits scikit-learn's SVC to the matrix in a safetensors file, and prints its test predictions as JSON."""

import json
import sys

from safetensors.numpy import load_file
from sklearn.svm import SVC

if __name__ == "__main__":
    data = load_file(sys.argv[1])
    svm = SVC(C=float(sys.argv[2]), gamma=float(sys.argv[3]), class_weight="balanced")
    print(json.dumps(svm.fit(data["train"], data["labels"]).predict(data["test"]).tolist()))
