"""Times rapidfuzz on one measure, and writes its answers as float64.

many MEASURE QUERIES LIST LIMIT RUNS: the matrix, then each query's best.
pairs MEASURE FILE: one value for each pair in a JSON file.
"""

import json
import sys
import time

import numpy as np
from rapidfuzz import distance, fuzz, process

# Each measure's scorer, its arguments, and the value that stands for 1.
MEASURES = {
    "levenshtein": (distance.Levenshtein.distance, {}, 1),
    "osa": (distance.OSA.distance, {}, 1),
    "damerau": (distance.DamerauLevenshtein.distance, {}, 1),
    "indel": (distance.Indel.distance, {}, 1),
    "hamming": (distance.Hamming.distance, {}, 1),
    "lcs": (distance.LCSseq.distance, {}, 1),
    "costs": (distance.Levenshtein.distance, {"weights": (2, 3, 4)}, 1),
    "normalized": (distance.Levenshtein.normalized_similarity, {}, 1),
    "ratio": (fuzz.ratio, {}, 100),
    "partial": (fuzz.partial_ratio, {}, 100),
    "token-sort": (fuzz.token_sort_ratio, {}, 100),
    "token-set": (fuzz.token_set_ratio, {}, 100),
    "weighted": (fuzz.WRatio, {}, 100),
    "jaro": (distance.Jaro.similarity, {}, 1),
    "jaro-winkler": (distance.JaroWinkler.similarity, {}, 1),
}
scorer, arguments, unit = MEASURES[sys.argv[2]]
options = {"scorer": scorer, "scorer_kwargs": arguments}


def write(values):
    sys.stdout.buffer.write((np.asarray(values, dtype=np.float64) / unit).tobytes())


def lines(path):
    with open(path, encoding="utf-8") as file:
        return file.read().splitlines()


def timed(name, runs, work):
    for _ in range(runs):
        began = time.perf_counter()
        result = work()
        print(name, time.perf_counter() - began, file=sys.stderr)
    return result


if sys.argv[1] == "pairs":
    with open(sys.argv[3], encoding="utf-8") as file:
        write(process.cpdist(*json.load(file), dtype=np.float64, **options))
else:
    queries, entries, runs = lines(sys.argv[3]), lines(sys.argv[4]), int(sys.argv[6])
    cutoff = json.loads(sys.argv[5]) * unit
    write(timed("matrix", runs, lambda: process.cdist(queries, entries, **options)))
    timed("within", runs, lambda: process.cdist(queries, entries, score_cutoff=cutoff, **options))
    write(timed("best", runs, lambda: [process.extractOne(query, entries, **options)[1] for query in queries[:100]]))
