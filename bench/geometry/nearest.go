package geometry

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/kdtree"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// batch times a batch of the k nearest, and returns them end to end.
func batch[F euclid.Float](b *harness.B, index *search.Index[[]F], queries euclid.Points[F], k int) (time.Duration, []search.Neighbor) {
	all := make([]search.Neighbor, k*queries.Len())
	return b.BestFunc(3, func() {
		all = all[:0]
		b.Check(index.Batch(context.Background(), queries.Rows(), search.Nearest(k), func(_ int, found []search.Neighbor) error {
			all = append(all, found...)
			return nil
		}))
	}), all
}

// singly is batch with one call for each of the first count queries.
func singly[F euclid.Float](b *harness.B, index *search.Index[[]F], queries euclid.Points[F], count, k int) (time.Duration, []search.Neighbor) {
	all := make([]search.Neighbor, k*count)
	return b.BestFunc(3, func() {
		all = all[:0]
		for i := range count {
			var err error
			all, err = index.Search(all, queries.At(i), search.Nearest(k))
			b.Check(err)
		}
	}), all
}

func kdTree[F euclid.Float](b *harness.B, all euclid.Points[F], count int) {
	points, queries := holdOut(all, count)
	peers := map[string]harness.Result{
		"nanoflann": runCpp(b, "nanoflann", nanoflannSource, points.Coords, queries.Coords, "-I"+b.Conda("include")),
		"pykdtree":  runPython(b, "pykdtree", points, queries),
		"scipy":     runPython(b, "scipy", points, queries),
	}
	fastest := func(figure string) (name string, took time.Duration) {
		for peer, result := range peers {
			if name == "" || result.Seconds(figure) < took {
				name, took = peer, result.Seconds(figure)
			}
		}
		return name, took
	}
	// The targets are set for a million points; a smaller set only informs.
	target := func(ratio float64) float64 { return ratio * float64(min(1, points.Len()/million)) }
	var index *search.Index[[]F]
	built := b.BestFunc(3, func() {
		var err error
		index, err = search.Build(context.Background(), points.Rows(), kdtree.Method[F](metrics.Euclidean, kdtree.Options{}), search.Options{})
		b.Check(err)
	})
	peer, theirs := fastest("build")
	b.Compare(harness.Comparison{
		What: fmt.Sprintf("building on %d points in %s", points.Len(), typeName[F]()), Peer: peer, Target: target(2),
		Ours: harness.Time(built, 1), Theirs: harness.Time(theirs, 1),
	})
	for _, k := range []int{1, 10} {
		figure := fmt.Sprint("nearest", k)
		took, found := batch(b, index, queries, k)
		same := true
		for name := range peers {
			same = same && sameNeighbours(b, name, metrics.Euclidean, k, points, queries, found, 1e-6)
		}
		peer, theirs := fastest(figure)
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("%d nearest, batch of %d", k, count), Peer: peer, Target: target(2),
			Ours: harness.Time(took, count), Theirs: harness.Time(theirs, count), Answers: harness.Agree(same),
		})
		took, alone := singly(b, index, queries, count, k)
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("%d nearest, singly", k), Peer: peer, Target: target(1.3), Note: "the peer's time is that of its batch",
			Ours: harness.Time(took, count), Theirs: harness.Time(theirs, count), Answers: harness.Agree(same && slices.Equal(alone, found)),
		})
	}
}

// flat compares the index that auto picks with faiss, and reports the others.
func flat(b *harness.B, all euclid.Points[float32], count int) {
	const k, singles = 10, 40
	singleTarget, batchTarget := 2.0, 1.0
	points, queries := holdOut(all, count)
	faiss := runPython(b, "faiss", points, queries, fmt.Sprint(singles))
	chosen := ""
	var exact []search.Neighbor
	for i, name := range []string{"auto", "partial", "sampling"} {
		if name == chosen {
			continue
		}
		var index *search.Index[[]float32]
		built := b.BestFunc(1, func() {
			var err error
			index, err = geo.NewIndex(context.Background(), points, geo.Options{Index: name, Limits: new(search.Nearest(k)), Chosen: func(index string) { chosen = index }})
			b.Check(err)
		})
		if i == 0 {
			name = fmt.Sprintf("auto (%s)", chosen)
		} else {
			singleTarget, batchTarget = 0, 0
		}
		took, found := singly(b, index, queries, singles, k)
		single := harness.Comparison{
			What: name + ": 10 nearest, singly", Peer: "faiss flat", Target: singleTarget, Note: fmt.Sprintf("the first %d queries", singles),
			Ours: harness.Time(took, singles), Theirs: harness.Time(faiss.Seconds("single"), singles),
		}
		if name == "sampling" {
			single.Answers = harness.Answers(fmt.Sprintf("inexact: recall %.1f%%", 100*recall(found, exact, k)))
			b.Compare(single)
			return
		}
		took, exact = batch(b, index, queries, k)
		// faiss expands the squares in float32, which can swap close neighbours.
		single.Answers = harness.Agree(sameNeighbours(b, "faiss", metrics.Euclidean, k, points, queries, exact, 1e-4) && slices.Equal(found, exact[:len(found)]))
		b.Compare(single)
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("%s: 10 nearest, batch of %d", name, count), Peer: "faiss flat", Target: batchTarget,
			Ours: harness.Time(took, count), Theirs: harness.Time(faiss.Seconds("batch"), count), Answers: single.Answers,
			Note: fmt.Sprint("after building for ", harness.Time(built, 1)),
		})
	}
}

func recall(found, exact []search.Neighbor, k int) float64 {
	hits := 0
	for i, n := range found {
		if slices.Contains(exact[i/k*k:][:k], n) {
			hits++
		}
	}
	return float64(hits) / float64(len(found))
}
