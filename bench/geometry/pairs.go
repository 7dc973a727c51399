package geometry

import (
	"context"
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/euclid/wspd"
	"github.com/fuzzy/fuzzy/search"
)

// wellSeparated shows how the fair-split tree's time grows, also on the points
// that make the plain algorithm quadratic.
func wellSeparated(b *harness.B) {
	for _, spacing := range []string{"evenly", "exponentially"} {
		for _, n := range []int{million / 20, million / 2} {
			points := uniform[float64](n, 3)
			for i := 0; spacing == "exponentially" && i < len(points.Coords); i++ {
				points.Coords[i] = math.Exp2(800*points.Coords[i] - 400)
			}
			var tree *wspd.Tree[float64]
			var err error
			built := b.BestFunc(1, func() { tree, err = wspd.Build(context.Background(), points, wspd.Options{LeafSize: 8}) })
			b.Check(err)
			took := b.BestFunc(1, func() { _, err = tree.AllNearest(context.Background(), 1, search.Options{}) })
			b.Check(err)
			b.Record(fmt.Sprintf("building on %d %s spaced points", n, spacing), harness.Time(built, n), fmt.Sprintf("for each point, and then %v to find its nearest", harness.Time(took, n)))
		}
	}
}
