"""cpdist.py METRIC LIMITS FILE...: times rapidfuzz on each file of tab-separated pairs.

For each file and each of the comma-separated limits (-1 for none), it prints the
distances on one line, and the seconds on standard error as "FILE_NUMBER/LIMIT".
"""
import sys
import time

from rapidfuzz import distance, process

scorer = {"levenshtein": distance.Levenshtein, "osa": distance.OSA, "indel": distance.Indel}[sys.argv[1]].distance
for number, path in enumerate(sys.argv[3:]):
    with open(path, encoding="utf-8") as lines:
        a, b = map(list, zip(*(line.rstrip("\n").split("\t") for line in lines)))
    for limit in map(int, sys.argv[2].split(",")):
        for _ in range(5):
            start = time.perf_counter()
            found = process.cpdist(a, b, scorer=scorer, score_cutoff=None if limit < 0 else limit, workers=1)
            print(f"{number}/{limit}", time.perf_counter() - start, file=sys.stderr)
        print(*found.tolist())
