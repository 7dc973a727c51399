"""usage: peers.py PEER TYPE DIMS POINTS QUERIES OUT [SETTING...]"""
import sys
import time

import numpy as np

peer, dtype, dims, points, queries, out, *settings = sys.argv[1:]
points, queries = (np.fromfile(path, dtype).reshape(-1, int(dims)) for path in (points, queries))


def timed(name, work, runs=2, scale=1):
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        print(name, scale * (time.perf_counter() - start), file=sys.stderr)
    return result


def nearest(build, every):
    """Answers the first queries, one in every so many, and scales their time."""
    tree, some = timed("build", build), queries[: len(queries) // every]
    for k in (1, 10):
        timed(f"nearest{k}", lambda: tree.query(some, k), 2, every)[1].astype("<i4").tofile(f"{out}.{k}")


if peer == "pykdtree":
    from pykdtree.kdtree import KDTree

    nearest(lambda: KDTree(points), 1)
elif peer == "scipy":
    from scipy.spatial import cKDTree

    points, queries = points.astype("f8"), queries.astype("f8")
    nearest(lambda: cKDTree(points, balanced_tree=False, compact_nodes=False), 10)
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
elif peer == "pca":
    from sklearn.decomposition import PCA

    model = PCA(int(settings[0]), random_state=1)
    timed("reduce", lambda: model.fit_transform(points))
    model.explained_variance_.astype("<f8").tofile(out)
else:
    metric, k = settings[0], int(settings[1])
    if peer == "whole-scipy":
        from scipy.spatial import cKDTree

        def search():
            tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
            return tree.query(queries, k, p={"euclidean": 2, "manhattan": 1}[metric])

    elif peer == "whole-BallTree":
        from sklearn.neighbors import BallTree

        def search():
            return BallTree(np.radians(points), metric=metric).query(np.radians(queries), k)

    else:
        import faiss

        def search():
            index = faiss.IndexFlatL2(int(dims))
            if metric == "angular":
                index = faiss.IndexFlatIP(int(dims))
                faiss.normalize_L2(points)
            index.add(points)
            return index.search(queries, k)

    timed("whole", search)[1].astype("<i4").tofile(f"{out}.{k}")
