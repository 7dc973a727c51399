package corpora

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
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
	// Skipped are the names, or else the numbers, of the columns that were taken
	// for labels.
	Skipped []string
}

// Len returns the number of points.
func (p *Points) Len() int { return (len(p.Float32) + len(p.Float64)) / max(1, p.Dims) }

// PointOptions say which columns of a table are coordinates. By default all
// are, except those of words, one named "id", and a first one whose name is empty.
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
	case in.isPLY():
		return in.plyPoints(o.Columns)
	default:
		return in.tablePoints(o)
	}
	if len(o.Columns) > 0 {
		return nil, in.Errorf(0, "its columns have no names to choose by")
	}
	return read()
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
			x, err := t.Float(column)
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
	named := func(names ...string) int { return t.columnNamed(among(names...)) }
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
		chosen = p.skipLabels(t)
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

// skipLabels returns the columns that hold no labels, or all if each does.
func (p *Points) skipLabels(t *Table) (chosen []int) {
	var all []int
	id := t.columnNamed(among("id"))
	for column := range t.Width {
		all = append(all, column)
		switch isLabels := column == id || t.sample.all(column, isLabel); {
		case t.Header != nil && (isLabels || column == 0 && t.Header[0] == ""):
			p.Skipped = append(p.Skipped, t.Header[column])
		case isLabels:
			p.Skipped = append(p.Skipped, strconv.Itoa(column+1))
		default:
			chosen = append(chosen, column)
		}
	}
	if chosen == nil {
		p.Skipped = nil
		return all
	}
	return chosen
}

// isLabel tells a word, such as Bonn or P1, from a number that is missing or is
// written in a way that is not read, such as N40.7.
func isLabel(cell string) bool {
	digit := strings.IndexFunc(cell, unicode.IsDigit)
	return strings.IndexFunc(cell, unicode.IsLetter) == 0 && !isMissing(cell) &&
		(digit < 0 || !isNumber(cell[digit:]) || isDigits(cell[digit:]))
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

// Reorder puts the coordinates in the order of names, if they have the same names
// in another order or letter case.
func (p *Points) Reorder(names []string) {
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
