package geometry

import (
	"context"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/rtree"
	"github.com/fuzzy/fuzzy/search"
)

// rTree puts boxes with sides up to longest around the points, and windows up to
// twice as long around the queries.
func rTree[F euclid.Float](b *harness.B, all euclid.Points[F], count int, longest F) {
	points, queries := holdOut(all, count)
	boxes := euclid.Boxes[F]{Dims: 2, Coords: corpora.BoxesAround(points.Coords, 2, longest, 1)}
	windows := euclid.Boxes[F]{Dims: 2, Coords: corpora.BoxesAround(queries.Coords, 2, 2*longest, 2)}
	boost := runCpp(b, "boost", boostSource, boxes.Coords, windows.Coords)

	var tree *rtree.Tree[F]
	var err error
	query := func(name string, target float64) harness.Answers {
		var ids []int
		sums, hits := make([]int64, count), 0
		took := b.BestFunc(3, func() {
			clear(sums)
			hits = 0
			for i := range sums {
				ids, err = tree.Window(ids[:0], windows.At(i))
				b.Check(err)
				for _, id := range ids {
					sums[i] += int64(id) + 1
				}
				hits += len(ids)
			}
		})
		answers := harness.Agree(hits > 0 && slices.Equal(sums, harness.Load[int64](b, b.Temp("boost")+"."+name)))
		b.Compare(harness.Comparison{
			What: "a window, " + name, Peer: "Boost.Geometry", Target: target, Note: fmt.Sprintf("%.0f boxes a window", float64(hits)/float64(count)),
			Ours: harness.Time(took, count), Theirs: harness.Time(boost.Seconds(name), count), Answers: answers,
		})
		return answers
	}

	took := b.BestFunc(3, func() {
		tree, err = rtree.Pack(context.Background(), boxes, search.Options{})
		b.Check(err)
	})
	b.Compare(harness.Comparison{
		What: fmt.Sprintf("packing %d boxes in %s", boxes.Len(), typeName[F]()), Peer: "Boost.Geometry", Target: 1.5,
		Ours: harness.Time(took, 1), Theirs: harness.Time(boost.Seconds("pack"), 1), Answers: query("packed", 1.5),
	})
	took = b.BestFunc(1, func() {
		tree, err = rtree.New[F](2)
		for id := 0; id < boxes.Len() && err == nil; id++ {
			err = tree.Insert(id, boxes.At(id))
		}
		b.Check(err)
	})
	b.Compare(harness.Comparison{
		What: "an R* insertion", Peer: "Boost.Geometry", Target: 2,
		Ours: harness.Time(took, boxes.Len()), Theirs: harness.Time(boost.Seconds("insert"), boxes.Len()), Answers: query("inserted", 0),
	})
}
