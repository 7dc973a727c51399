package corpora

import (
	"slices"
	"strings"
)

// Bodies reads rows of x, y, z and mass, as [Input.Points] does. Unless columns
// names those four, any with the usual names are taken, wherever they stand.
func (in *Input) Bodies(columns []string) (*Points, error) {
	return in.namedPoints(columns, "a body is x, y, z and a mass", "x y z mass", "x y z m", "x y z charge", "x y z q")
}

// Rays reads rows of an origin's x, y and z and then a direction's, as
// [Input.Bodies] does.
func (in *Input) Rays(columns []string) (*Points, error) {
	return in.namedPoints(columns, "a ray is an origin's x, y and z, and then a direction's", "ox oy oz dx dy dz", "x y z dx dy dz")
}

// Plane reads rows of x and y, or segments as rows of x1, y1, x2 and y2, as
// [Input.Bodies] does.
func (in *Input) Plane(columns []string) (*Points, error) {
	return in.namedPoints(columns, "a point in the plane is x and y, and a segment is x1, y1, x2 and y2",
		"x1 y1 x2 y2", "x0 y0 x1 y1", "xmin ymin xmax ymax", "x y", "lon lat", "longitude latitude")
}

// namedPoints reads rows that are as wide as one of the usual headers.
func (in *Input) namedPoints(columns []string, shape string, usual ...string) (*Points, error) {
	p, err := in.Points(PointOptions{Columns: columns})
	if err != nil || p.Len() == 0 {
		return p, err
	}
	fits := false
	for _, header := range usual {
		names := strings.Fields(header)
		order := make([]int, len(names))
		for i, name := range names {
			order[i] = slices.IndexFunc(p.Names, func(own string) bool { return strings.EqualFold(own, name) })
		}
		if len(columns) == 0 && !slices.Contains(order, -1) {
			return &Points{
				Dims: len(order), Float32: pickColumns(p.Float32, p.Dims, order), Float64: pickColumns(p.Float64, p.Dims, order),
				Names: pickColumns(p.Names, p.Dims, order),
			}, nil
		}
		fits = fits || len(names) == p.Dims
	}
	if !fits {
		return nil, in.Errorf(0, "a row has %d numbers, but %s", p.Dims, shape)
	}
	return p, nil
}

// pickColumns keeps some of each row's values, in place.
func pickColumns[E any](values []E, width int, order []int) []E {
	kept, old := values[:0], make([]E, width)
	for row := range slices.Chunk(values, width) {
		copy(old, row)
		for _, from := range order {
			kept = append(kept, old[from])
		}
	}
	return kept
}
