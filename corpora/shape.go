// A table's shape is found by reading its first records under each separator.
// The right separator is the one that gives the most records one same width,
// and the header is the first record that fills that width.

package corpora

import (
	"cmp"
	"slices"
	"strings"
)

// sampleRecords is how many records decide a table's shape.
const sampleRecords = 100

type shape struct {
	separator byte
	width     int
	header    []string
	skip      int // lines before the first row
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
	for at := 0; len(r.records) < sampleRecords; {
		text, ok := a.peek(at)
		if !ok {
			break
		}
		if o.Numbers && isComment(text) {
			at++
			continue
		}
		cells, next, err := a.split(nil, at, separator)
		if used(cells) > 0 || err != nil {
			r.records = append(r.records, record{cells, at, next, err})
			// Spaces separate numbers, but not words.
			if separator != blanks || 2*countNumbers(cells) > len(cells) {
				widths = append(widths, len(cells))
			}
		}
		at = next
	}
	width, count := commonest(widths)
	r.width, r.fit = width, float64(count)/float64(max(1, len(r.records)))
	return r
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
	}
	var readings []reading
	for _, separator := range separators {
		if r := a.read(separator, o); r.width > 1 {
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
		if rec.err != nil && rec.first < s.skip {
			return s, rec.err
		}
		s.decimalComma = s.decimalComma || rec.first >= s.skip && slices.ContainsFunc(rec.cells, showsDecimalComma)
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

// under returns the shape whose header is the given record.
func (r *reading) under(header int) shape {
	cells, width := r.records[header].cells, 0
	for _, rec := range r.records[header:] {
		width = max(width, min(used(rec.cells), len(cells)))
	}
	return shape{separator: r.separator, width: width, header: cells[:width], skip: r.records[header].next}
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
		return r.headsFigures(at+1, full)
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

// hasFigures reports whether a cell starts as a number or a date does.
func hasFigures(cell string) bool {
	cell = strings.TrimLeft(cell, "+-.")
	return cell != "" && '0' <= cell[0] && cell[0] <= '9'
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
	if first > 0 && used(r.records[first-1].cells) == full {
		return r.under(first - 1), true
	}
	return shape{separator: r.separator, width: full, skip: r.records[first].first}, true
}

func countNumbers(cells []string) (n int) {
	for _, cell := range cells {
		if _, ok := parseNumber(cell); ok {
			n++
		}
	}
	return n
}
