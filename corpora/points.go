package corpora

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/pages"
)

// MaxDims is the most coordinates that a point may have.
const MaxDims = 1 << 24

// Points are rows of Dims finite numbers each, end to end. They are in Float32
// if the file's type of number fits that exactly, and otherwise in Float64.
type Points struct {
	Dims    int // 0 only if there are no points
	Float32 []float32
	Float64 []float64
	// Names are those of the coordinates, if the file has any.
	Names []string
	// Skipped are the names of the columns that were taken for labels.
	Skipped []string
}

// Len returns the number of points.
func (p *Points) Len() int { return (len(p.Float32) + len(p.Float64)) / max(1, p.Dims) }

// PointOptions say which columns of a table are coordinates. By default all
// are, except one named "id" and a first one whose name is empty.
type PointOptions struct {
	// Columns names the coordinates, in order.
	Columns []string
	// Places says that points are a latitude and a longitude. Columns with the
	// usual names for those are then taken, wherever they stand.
	Places bool
	// Boxes says that rows are two corners. If the columns' names are like xmin,
	// xmax, ymin and ymax, all the least sides are then put first.
	Boxes bool

	// usual are sets of names, each parted by spaces. The first that the header
	// has whole is taken, unless Columns says otherwise.
	usual []string
}

// Points reads rows of numbers from a table or plain text, with or without a
// header, or from a NumPy array, an fvecs file or the vertices of a PLY file.
// The format is told by content. A NaN or an infinity is an error that names
// its row.
func (in *Input) Points(o PointOptions) (*Points, error) {
	var read func() (*Points, error)
	switch {
	case in.HasPrefix(npyMagic):
		read = in.npyPoints
	case in.isFvecs():
		read = in.fvecsPoints
	case in.HasPrefix("ply\n") || in.HasPrefix("ply\r"):
		return in.plyPoints(o.Columns)
	default:
		return in.tablePoints(o)
	}
	if len(o.Columns) > 0 {
		return nil, in.Errorf(0, "its columns have no names to choose by")
	}
	p, err := read()
	if err != nil {
		return nil, err
	}
	return p, in.checkFinite(p)
}

func (in *Input) checkFinite(p *Points) error {
	at := max(firstNotFinite(p.Float32), firstNotFinite(p.Float64))
	if at < 0 {
		return nil
	}
	return in.Errorf(0, "row %d, column %d is not a finite number", at/p.Dims+1, at%p.Dims+1)
}

func firstNotFinite[F float32 | float64](values []F) int {
	for at, x := range values {
		if x*0 != 0 {
			return at
		}
	}
	return -1
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// extend returns values with room for n more, which doubles as it grows.
func extend[E any](values []E, n int) []E {
	if len(values)+n <= cap(values) {
		return values
	}
	return append(pages.Make[E](max(len(values)+n, 2*cap(values)))[:0], values...)
}

func (in *Input) tablePoints(o PointOptions) (*Points, error) {
	t, err := in.Table(TableOptions{Numbers: true, Columns: o.Columns})
	if err != nil {
		return nil, err
	}
	p := &Points{}
	if t.Width == 0 {
		return p, nil
	}
	chosen, err := p.chooseColumns(t, o)
	if err != nil {
		return nil, err
	}
	p.Dims = len(chosen)
	for t.Next() {
		p.Float64 = extend(p.Float64, p.Dims)
		for _, column := range chosen {
			x, err := t.Number(column)
			if err != nil || !isFinite(x) {
				return nil, in.badCoordinate(t, column, err)
			}
			p.Float64 = append(p.Float64, x)
		}
	}
	return p, t.Err()
}

func (in *Input) badCoordinate(t *Table, column int, err error) error {
	switch cell := t.Cells()[column]; {
	case cell == "":
		return in.Errorf(t.Line(), "row %d has no number in column %d of %d", t.Row(), column+1, t.Width)
	case err == nil:
		return in.Errorf(t.Line(), "row %d, column %d: %s is not a finite number", t.Row(), column+1, cell)
	case t.Header != nil && t.Row() == 1:
		return fmt.Errorf("%w; if the column holds labels, name the others with --columns", err)
	}
	return err
}

func (p *Points) chooseColumns(t *Table, o PointOptions) (chosen []int, err error) {
	named := func(names ...string) int {
		return slices.IndexFunc(t.Header, func(name string) bool { return slices.Contains(names, strings.ToLower(name)) })
	}
	for _, name := range o.Columns {
		column, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, column)
	}
	if place := []int{named("lat", "latitude"), named("lon", "lng", "long", "longitude")}; chosen == nil && o.Places && slices.Min(place) >= 0 {
		chosen = place
	}
	for _, names := range o.usual {
		var columns []int
		for name := range strings.FieldsSeq(names) {
			columns = append(columns, named(name))
		}
		if chosen == nil && slices.Min(columns) >= 0 {
			chosen = columns
		}
	}
	if chosen == nil {
		for column := range t.Width {
			if t.Width > 1 && t.Header != nil && (column == named("id") || column == 0 && t.Header[0] == "") {
				p.Skipped = append(p.Skipped, t.Header[column])
			} else {
				chosen = append(chosen, column)
			}
		}
	}
	if t.Header != nil && o.Boxes && o.Columns == nil {
		chosen = byCorner(t.Header, chosen)
	}
	if t.Header != nil {
		for _, column := range chosen {
			p.Names = append(p.Names, t.Header[column])
		}
	}
	return chosen, nil
}

// byCorner returns the columns with "min" in their names, and then the partner of
// each with "max"; or the columns as they are, unless all pair up so.
func byCorner(header []string, columns []int) []int {
	var least, greatest []int
	for _, column := range columns {
		if name := strings.ToLower(header[column]); strings.Contains(name, "min") {
			partner := strings.Replace(name, "min", "max", 1)
			least = append(least, column)
			greatest = append(greatest, slices.IndexFunc(header, func(other string) bool { return strings.EqualFold(other, partner) }))
		}
	}
	if 2*len(least) != len(columns) || slices.Contains(greatest, -1) {
		return columns
	}
	return append(least, greatest...)
}

// Match puts the coordinates in the order of names, if they have the same names
// in another order or letter case.
func (p *Points) Match(names []string) {
	order := make([]int, len(names))
	for i, name := range names {
		order[i] = slices.IndexFunc(p.Names, func(own string) bool { return strings.EqualFold(own, name) })
	}
	if len(names) != p.Dims || slices.IsSorted(order) || slices.Contains(order, -1) || len(slices.Compact(slices.Sorted(slices.Values(order)))) < p.Dims {
		return
	}
	reorderRows(p.Float32, order)
	reorderRows(p.Float64, order)
	reorderRows(p.Names, order)
}

func reorderRows[E any](values []E, order []int) {
	old := make([]E, len(order))
	for row := range slices.Chunk(values, len(order)) {
		copy(old, row)
		for i, from := range order {
			row[i] = old[from]
		}
	}
}
