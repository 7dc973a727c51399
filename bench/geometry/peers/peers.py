"""usage: peers.py PEER TYPE DIMS POINTS QUERIES OUT [SETTING...]"""
import sys
import time

import numpy as np

peer, dtype, dims, points, queries, out, *settings = sys.argv[1:]
points, queries = (np.fromfile(path, dtype).reshape(-1, int(dims)) for path in (points, queries))


def timed(name, work, runs=2):
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        print(name, time.perf_counter() - start, file=sys.stderr)
    return result


def nearest(build, runs):
    tree = timed("build", build)
    for k in (1, 10):
        timed(f"nearest{k}", lambda: tree.query(queries, k), runs)[1].astype("<i4").tofile(f"{out}.{k}")


if peer == "pykdtree":
    from pykdtree.kdtree import KDTree

    nearest(lambda: KDTree(points), 2)
elif peer == "scipy":
    from scipy.spatial import cKDTree

    points, queries = points.astype("f8"), queries.astype("f8")
    nearest(lambda: cKDTree(points, balanced_tree=False, compact_nodes=False), 1)
elif peer == "faiss":
    import faiss

    index = faiss.IndexFlatL2(int(dims))
    index.add(points)
    timed("single", lambda: [index.search(query[None], 10) for query in queries[: int(settings[0])]])
    timed("batch", lambda: index.search(queries, 10))[1].astype("<i4").tofile(f"{out}.10")
elif peer == "scikit-learn":
    from sklearn.neighbors import KernelDensity

    bandwidth, tolerance = map(float, settings)
    model = timed("build", lambda: KernelDensity(bandwidth=bandwidth, rtol=tolerance).fit(points), 1)
    timed("estimate", lambda: model.score_samples(queries), 1).tofile(out)
