"""Times faiss's exact binary indexes: binary.py CODES QUERIES BITS DISTANCE...

For each distance it prints the fastest index, its matches, and the sum of their
ids and distances. The seconds for all queries go to standard error.
"""

import sys
import time

import faiss
import numpy

faiss.omp_set_num_threads(1)
bits, distances = int(sys.argv[3]), [int(d) for d in sys.argv[4:]]
codes, queries = (numpy.fromfile(path, numpy.uint8).reshape(-1, bits // 8) for path in sys.argv[1:3])


def timed(index, some, distance):
    began = time.perf_counter()
    _, found_distances, ids = index.range_search(some, distance + 1)  # the radius is exclusive
    return time.perf_counter() - began, len(ids), int(ids.sum()) + int(found_distances.astype(numpy.int64).sum())


best = {}
for tables in [0, 2, 3, 4] if bits == 64 else [0, 11, 16]:
    index = faiss.IndexBinaryMultiHash(bits, tables, bits // tables) if tables else faiss.IndexBinaryFlat(bits)
    index.add(codes)
    for distance in distances:
        if tables:
            index.nflip = distance // tables  # the least that misses nothing
        trial = timed(index, queries[:10], distance)[0] / 10 * len(queries)
        if tables == 0:  # a scan is timed in full only if nothing beats its trial
            best[distance] = (trial, "flat", index)
        elif trial < 5 * best[distance][0] and trial < 3:
            result = min(timed(index, queries, distance) for _ in range(2))
            if result[0] < best[distance][0]:
                best[distance] = (result[0], f"multi-hash/{tables}", result)

for distance in distances:
    _, name, result = best[distance]
    seconds, matches, checksum = timed(result, queries, distance) if name == "flat" else result
    print(f"d{distance}", seconds, file=sys.stderr)
    print(name, matches, checksum)
