// A table's shape is found by reading its first records under each separator.
// The right separator is the one that gives the most records one same width,
// and the header is the first record that fills that width.

package corpora

import (
	"cmp"
	"slices"
	"strings"
)

// So many records decide a table's shape, or as many as take so many bytes.
const sampleRecords, sampleBytes = 100, 4 << 20

type shape struct {
	separator byte
	width     int
	header    []string
	skip      int // lines before the first row
	sample    sample
	// decimalComma is set if some number shows that its comma is a decimal mark.
	decimalComma bool
}

type record struct {
	cells       []string
	first, next int   // lines
	err         error // of splitting it
}

// A reading is the first records that are not empty, under one separator.
type reading struct {
	separator byte
	records   []record
	width     int     // the commonest number of cells
	fit       float64 // the share of records that have it
}

func (a *lookahead) read(separator byte, o TableOptions) reading {
	r := reading{separator: separator}
	var widths []int
	for at, size := 0, 0; len(r.records) < sampleRecords && (size < sampleBytes || len(r.records) < 3); {
		text, ok := a.peek(at)
		if !ok {
			break
		}
		if o.hasComments() && isComment(text) {
			at++
			continue
		}
		cells, next, err := a.split(nil, at, separator)
		if used(cells) > 0 || err != nil {
			r.records = append(r.records, record{cells, at, next, err})
			if o.counts(cells, separator) {
				widths = append(widths, len(cells))
			}
		}
		for ; at < next; at++ {
			size += len(a.queue[at].text)
		}
	}
	width, count := commonest(widths)
	if o.keyed != nil {
		count = len(widths)
	}
	r.width, r.fit = width, float64(count)/float64(max(1, len(r.records)))
	return r
}

// counts reports whether a record speaks for its separator.
func (o *TableOptions) counts(cells []string, separator byte) bool {
	if o.keyed != nil {
		return (len(cells) > 1 || separator == noSeparator) && o.keyed.isRow(cells)
	}
	return separator != blanks || 2*countNumbers(cells) > len(cells) // spaces separate numbers, but not words
}

// commonest returns the commonest width, the greater on a tie, and its count.
func commonest(widths []int) (width, count int) {
	// A short table may have more lines of title than rows.
	if first := slices.IndexFunc(widths, func(w int) bool { return w > 1 }); first >= 0 && len(widths)-first >= 2 {
		if rest := widths[first:]; slices.Min(rest) == slices.Max(rest) {
			return rest[0], len(rest)
		}
	}
	counts := make(map[int]int)
	for _, w := range widths {
		if counts[w]++; counts[w] > count || counts[w] == count && w > width {
			width, count = w, counts[w]
		}
	}
	return width, count
}

func (a *lookahead) findShape(o TableOptions) (shape, error) {
	// On a tie the earlier wins: cells hold commas more often than tabs.
	separators := []byte{'\t', ';', ',', '|'}
	if o.Numbers {
		separators = []byte{'\t', ';', blanks, ',', '|'}
	} else if o.keyed != nil {
		separators = []byte{'\t', ';', noSeparator, ',', '|'}
	}
	var readings []reading
	for _, separator := range separators {
		if r := a.read(separator, o); r.width > 1 || separator == noSeparator {
			readings = append(readings, r)
		}
	}
	slices.SortStableFunc(readings, func(x, y reading) int { return cmp.Compare(y.fit, x.fit) })
	readings = append(readings, a.read(noSeparator, o))
	if err := a.lines.Err(); err != nil || len(readings[0].records) == 0 {
		return shape{separator: noSeparator}, err
	}
	r, s := chooseShape(readings, o)
	for _, rec := range r.records {
		if rec.first >= s.skip {
			s.sample = append(s.sample, rec.cells)
			s.decimalComma = s.decimalComma || slices.ContainsFunc(rec.cells, showsDecimalComma)
		} else if rec.err != nil {
			return s, rec.err
		}
	}
	return s, nil
}

// chooseShape takes the best reading, unless only another has the wanted columns.
func chooseShape(readings []reading, o TableOptions) (*reading, shape) {
	best := readings[0].shape(o)
	if !o.NoHeader && !hasColumns(best.header, o.Columns) {
		for i := range readings {
			r := &readings[i]
			for at, rec := range r.records {
				// Under a header of one name, a separator is part of the cell.
				if hasColumns(rec.cells, o.Columns) && (len(rec.cells) > 1 || r.separator == noSeparator) {
					return r, r.under(at)
				}
			}
		}
	}
	return &readings[0], best
}

func hasColumns(header, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return findColumns(header, name) == nil })
}

func (r *reading) shape(o TableOptions) shape {
	full := 0 // the width without the empty columns that spreadsheets add
	for _, rec := range r.records {
		if len(rec.cells) == r.width {
			full = max(full, used(rec.cells))
		}
	}
	if o.NoHeader {
		return shape{separator: r.separator, width: full}
	}
	if o.keyed != nil {
		return r.keyedShape(o.keyed)
	}
	if o.Numbers {
		if s, ok := r.numericShape(full); ok {
			return s
		}
	}
	header := 0
	for header < len(r.records)-1 && r.isTitle(header, full) {
		header++
	}
	return r.under(header)
}

// under returns the shape whose header is the given record, with any units beneath it.
func (r *reading) under(header int) shape {
	cells, width := r.records[header].cells, 0
	for _, rec := range r.records[header:] {
		width = max(width, min(used(rec.cells), len(cells)))
	}
	if r.isUnits(header + 1) {
		header++
	}
	return shape{separator: r.separator, width: width, header: cells[:width], skip: r.records[header].next}
}

// isUnits reports whether a record has only units, each above a column of numbers.
func (r *reading) isUnits(at int) bool {
	if at >= len(r.records) {
		return false
	}
	var below sample
	for _, rec := range r.records[at+1:] {
		below = append(below, rec.cells)
	}
	for column, cell := range r.records[at].cells {
		if cell != "" && !(isUnit(cell) && below.mostly(column, isNumber)) {
			return false
		}
	}
	return true
}

func isUnit(cell string) bool {
	const units = "- – % ° °c °f deg degrees rad mm cm m km in ft mi m2 m² m3 m³ l ml mg g kg t lb ms s min h m/s km/h $ € £ ¥ usd eur gbp chf pcs years"
	if n := len(cell); n > 2 && (cell[0] == '(' && cell[n-1] == ')' || cell[0] == '[' && cell[n-1] == ']') {
		return !hasFigures(cell[1:]) // which would be a debt
	}
	return len(cell) < 10 && slices.Contains(strings.Fields(units), strings.ToLower(cell))
}

// isTitle reports whether a record that has another after it lies above the
// header. One that leaves most of the width empty does. One that happens to
// hold separators does if it stands apart and the next reads like a header.
func (r *reading) isTitle(at, full int) bool {
	rec, next := r.records[at], r.records[at+1]
	filled := len(rec.cells) - countEqual(rec.cells, "")
	short, apart := used(rec.cells) < full, next.first > rec.next
	switch {
	case short && 2*filled <= full:
		return true
	case short && len(rec.cells) != r.width:
		return apart || !slices.ContainsFunc(next.cells, hasFigures)
	case filled < full || apart || len(rec.cells) != r.width:
		return r.headsFigures(at+1, full) && !r.isUnits(at+1)
	}
	return false
}

// headsFigures reports whether a record is all words, above a column of figures.
func (r *reading) headsFigures(at, full int) bool {
	cells, below := r.records[at].cells, r.records[at+1:]
	if len(below) == 0 || len(cells) < full || slices.Contains(cells[:full], "") || slices.ContainsFunc(cells, hasFigures) {
		return false
	}
	for column := range full {
		if !slices.ContainsFunc(below, func(rec record) bool { return column >= len(rec.cells) || !hasFigures(rec.cells[column]) }) {
			return true
		}
	}
	return false
}

func countEqual(cells []string, value string) (n int) {
	for _, cell := range cells {
		if cell == value {
			n++
		}
	}
	return n
}

// numericShape starts the rows at the first record with as many numbers as is
// usual. A record of the full width just above it is the header.
func (r *reading) numericShape(full int) (shape, bool) {
	counts := make([]int, len(r.records))
	for at, rec := range r.records {
		counts[at] = countNumbers(rec.cells)
	}
	usual := slices.Sorted(slices.Values(counts))[len(counts)/2]
	if usual == 0 {
		return shape{}, false
	}
	first := slices.IndexFunc(counts, func(n int) bool { return 2*n >= usual })
	if first > 1 && r.isUnits(first-1) && used(r.records[first-2].cells) == full {
		return r.under(first - 2), true
	}
	if first > 0 && used(r.records[first-1].cells) == full {
		if first--; !isSpoiledRow(r.records[first].cells, r.records[first+1].cells) {
			return r.under(first), true
		}
	}
	return shape{separator: r.separator, width: full, skip: r.records[first].first}, true
}

// isSpoiledRow reports whether, wherever a row has a number, cells say that theirs is missing.
func isSpoiledRow(cells, row []string) bool {
	for column, cell := range row[:min(len(row), len(cells))] {
		if isNumber(cell) && !isMissing(cells[column]) {
			return false
		}
	}
	return true
}

func countNumbers(cells []string) (n int) {
	for _, cell := range cells {
		if isNumber(cell) {
			n++
		}
	}
	return n
}

// A sample is the cells of a table's first rows.
type sample [][]string

// tally returns how many cells of a column pass a test, and how many are not empty.
func (s sample) tally(column int, test func(string) bool) (passed, filled int) {
	for _, cells := range s {
		if column < len(cells) && cells[column] != "" {
			if filled++; test(cells[column]) {
				passed++
			}
		}
	}
	return passed, filled
}

func (s sample) mostly(column int, test func(string) bool) bool {
	passed, filled := s.tally(column, test)
	return 2*passed > filled
}

func (s sample) all(column int, test func(string) bool) bool {
	passed, filled := s.tally(column, test)
	return passed == filled && filled > 0
}
