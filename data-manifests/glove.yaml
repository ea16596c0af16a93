name: glove
title: GloVe word vectors, trained on Wikipedia 2014 and Gigaword 5 (6 billion tokens, 400,000 uncased words)
licence: Open Data Commons Public Domain Dedication and License (PDDL) 1.0
citation: >-
  Pennington, Socher and Manning (2014). GloVe: Global Vectors for Word Representation. EMNLP.
# Stanford publishes no hash. The archive's own checksums are verified, and each run records the hash of the vectors.
url: https://huggingface.co/stanfordnlp/glove/resolve/main/glove.6B.zip
fallbacks:
  - https://nlp.stanford.edu/data/wordvecs/glove.6B.zip
# 822 MiB, by Stanford's README.
approximateBytes: 862000000
