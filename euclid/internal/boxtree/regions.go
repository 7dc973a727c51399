package boxtree

import (
	"slices"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/columns"
)

// Regions lists the cells of a division whose states know them. root gives the
// first state, from the least box around the points.
func Regions[F euclid.Float, S any](points euclid.Points[F], leafSize int, divide Division[F, S], root func(euclid.Box[F]) S, cell func(S) euclid.Box[F]) ([]euclid.Region, error) {
	leafSize, err := leafSizeFor(leafSize)
	if err != nil {
		return nil, err
	}
	if err := points.Validate(); err != nil || points.Len() == 0 {
		return nil, err
	}
	c := columns.FromPoints(points).NewCutter(points.Len())
	var regions []euclid.Region
	var visit func(whole Part[S], depth int)
	visit = func(whole Part[S], depth int) {
		box := c.Box(whole.Span)
		leaf := whole.Len() <= leafSize || slices.Equal(box.Min(), box.Max())
		if regions = append(regions, cell(whole.State).Region(depth, leaf)); leaf {
			return
		}
		for _, part := range divide(c, whole, box, nil) {
			visit(part, depth+1)
		}
	}
	visit(Part[S]{c.All(), root(c.Box(c.All()))}, 0)
	return regions, nil
}
