package scenes

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid/bsp"
)

//go:embed peers/segments.cpp
var segmentsSource string

func partitions(b *harness.B) {
	const n = 100_000
	var walls, coast []bsp.Segment
	for v := range slices.Chunk(corpora.UniformPoints[float64](n, 4, 1), 4) {
		walls = append(walls, bsp.Segment{A: bsp.Point(v), B: bsp.Point{v[0] + 0.005*(v[2]-0.5), v[1] + 0.005*(v[3]-0.5)}})
	}
	shore := func(i int) bsp.Point {
		angle, radius := 2*math.Pi*float64(i%n)/n, 0.3
		for wave := 3.0; wave < n/4; wave *= 3 {
			radius += 0.3 * math.Sin(wave*angle+wave) / wave
		}
		return bsp.Point{0.5 + radius*math.Cos(angle), 0.5 + radius*math.Sin(angle)}
	}
	for i := range n {
		coast = append(coast, bsp.Segment{A: shore(i), B: shore(i + 1)})
	}
	partition(b, "scattered walls", walls)
	partition(b, "a coastline", coast)
}

func partition(b *harness.B, name string, segments []bsp.Segment) {
	const count = 50_000
	points := corpora.UniformPoints[float64](count+1, 2, 2)
	at := func(i int) bsp.Point { return bsp.Point(points[2*i:]) }
	boost := b.Run(harness.Command(b.CompileCpp("segments", segmentsSource), harness.Save(b, "segments", segments), harness.Save(b, "points", points[:2*count]), b.Temp("boost")))
	var tree *bsp.Tree
	built := b.BestFunc(2, func() {
		var err error
		tree, err = bsp.Build(context.Background(), segments)
		b.Check(err)
	})
	each := func(ask func(i int)) harness.Quantity {
		return harness.Time(b.BestFunc(2, func() {
			for i := range count {
				ask(i)
			}
		}), count)
	}
	theirs, same := harness.Load[float64](b, b.Temp("boost")), true
	nearest := each(func(i int) {
		hit, _ := tree.Nearest(at(i))
		same = same && math.Abs(hit.Distance-theirs[i]) < 1e-12
	})
	b.Compare(harness.Comparison{
		What: name + ": the nearest segment", Peer: "Boost's R-tree", Target: 1,
		Ours: nearest, Theirs: harness.Time(boost.Seconds("nearest"), count), Answers: harness.Agree(same),
	})
	b.Compare(harness.Comparison{
		What: fmt.Sprintf("%s: building on %d segments", name, len(segments)), Peer: "Boost's R-tree",
		Ours: harness.Time(built, 1), Theirs: harness.Time(boost.Seconds("build"), 1),
		Note: fmt.Sprintf("%d pieces; an R-tree has no cells and no order from front to back", tree.Pieces()),
	})
	b.Record(name+": a ray", each(func(i int) { tree.Cast(at(i), bsp.Point{at(i + 1)[0] - 0.5, at(i + 1)[1] - 0.5}) }), "")
	b.Record(name+": a point's cell", each(func(i int) { tree.Locate(at(i)) }), "")
}
