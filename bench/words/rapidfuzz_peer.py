"""Prints each query with each entry within a limit, by rapidfuzz's fastest way."""

import sys
import time

import numpy
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

words, queries = (open(path, encoding="utf-8").read().splitlines() for path in sys.argv[1:3])
limit = int(sys.argv[3])
for _ in range(2):
    began = time.perf_counter()
    matrix = process.cdist(queries, words, scorer=Levenshtein.distance, score_cutoff=limit, dtype=numpy.uint8, workers=1)
    print("seconds", time.perf_counter() - began, file=sys.stderr)
for query, word in zip(*numpy.nonzero(matrix <= limit)):
    print(queries[query], words[word], sep="\t")
