"""cpdist.py METRIC LIMIT,COUNT,FILE...: times rapidfuzz on tab-separated pairs.

For each job it prints the distances of the file's first COUNT pairs on one line,
and the seconds on standard error after the job's number. A limit of -1 is none.
"""
import sys
import time

from rapidfuzz import distance, process

scorer = {"levenshtein": distance.Levenshtein, "osa": distance.OSA, "indel": distance.Indel}[sys.argv[1]].distance
for number, job in enumerate(sys.argv[2:]):
    limit, count, path = job.split(",", 2)
    with open(path, encoding="utf-8") as lines:
        a, b = map(list, zip(*(line.rstrip("\n").split("\t") for line in list(lines)[: int(count)])))
    for _ in range(5):
        start = time.perf_counter()
        found = process.cpdist(a, b, scorer=scorer, score_cutoff=None if limit == "-1" else int(limit), workers=1)
        print(number, time.perf_counter() - start, file=sys.stderr)
    print(*found.tolist())
