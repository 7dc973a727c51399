package corpora

import (
	"slices"
	"strings"
)

// Bodies reads rows of x, y, z and mass, as [Input.Points] does. Unless columns
// names those four, any in a table that have the usual names are taken,
// wherever they stand.
func (in *Input) Bodies(columns []string) (*Points, error) {
	return in.namedPoints(columns, "a body is x, y, z and a mass", "x y z mass", "x y z m", "x y z charge", "x y z q")
}

// Rays reads rows of an origin's x, y and z and then a direction's, as
// [Input.Bodies] does.
func (in *Input) Rays(columns []string) (*Points, error) {
	return in.namedPoints(columns, "a ray is an origin's x, y and z, and then a direction's", "ox oy oz dx dy dz", "x y z dx dy dz", "x y z u v w")
}

// Plane reads rows of x and y, or segments as rows of x1, y1, x2 and y2, as
// [Input.Bodies] does.
func (in *Input) Plane(columns []string) (*Points, error) {
	return in.namedPoints(columns, "a point in the plane is x and y, and a segment is x1, y1, x2 and y2",
		"x1 y1 x2 y2", "x0 y0 x1 y1", "xmin ymin xmax ymax", "x y", "lon lat", "longitude latitude")
}

// namedPoints reads rows that are as wide as one of the usual headers.
func (in *Input) namedPoints(columns []string, shape string, usual ...string) (*Points, error) {
	p, err := in.Points(PointOptions{Columns: columns, usual: usual})
	if err == nil && p.Len() > 0 && !slices.ContainsFunc(usual, func(names string) bool { return len(strings.Fields(names)) == p.Dims }) {
		return nil, in.Errorf(0, "a row has %d numbers, but %s", p.Dims, shape)
	}
	return p, err
}
