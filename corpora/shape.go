// A table's shape is found by reading its first records under each separator.
// The right separator is the one that gives the most records one same width,
// and the header is the first record that fills that width.

package corpora

import "slices"

// sampleRecords is how many records decide a table's shape.
const sampleRecords = 100

type shape struct {
	separator byte
	width     int
	header    []string
	skip      int // lines before the first row
}

type record struct {
	cells       []string
	first, next int // lines
}

// A reading is the first records that are not empty, under one separator.
type reading struct {
	separator byte
	records   []record
	width     int     // the commonest number of cells
	fit       float64 // the share of records that have it
	err       error   // that ended the reading early
}

func (a *lookahead) read(separator byte, o TableOptions) reading {
	r := reading{separator: separator}
	widths := make(map[int]int)
	for at := 0; len(r.records) < sampleRecords; {
		text, ok := a.peek(at)
		if !ok {
			break
		}
		cells, next, err := a.split(nil, at, separator)
		if r.err == nil {
			r.err = err
		}
		if used(cells) > 0 && !(o.Numbers && isComment(text)) {
			r.records = append(r.records, record{cells, at, next})
			if !o.Numbers || separator != blanks || countNumbers(cells)*2 > len(cells) {
				widths[len(cells)]++
			}
		}
		at = next
	}
	for width, n := range widths {
		if n > widths[r.width] || n == widths[r.width] && width > r.width {
			r.width = width
		}
	}
	r.fit = float64(widths[r.width]) / float64(max(1, len(r.records)))
	return r
}

func (a *lookahead) findShape(o TableOptions) (shape, error) {
	// On a tie the earlier wins: cells hold commas more often than tabs.
	separators := []byte{'\t', ';', ',', '|'}
	if o.Numbers {
		separators = []byte{'\t', ';', blanks, ',', '|'}
	}
	var readings []reading
	for _, separator := range separators {
		readings = append(readings, a.read(separator, o))
	}
	single := a.read(noSeparator, o)
	if err := a.lines.Err(); err != nil {
		return shape{}, err
	}
	readings = slices.DeleteFunc(readings, func(r reading) bool { return r.width < 2 })
	slices.SortStableFunc(readings, func(x, y reading) int { return int(1e6 * (y.fit - x.fit)) })
	readings = append(readings, single)
	if len(single.records) == 0 {
		return shape{separator: noSeparator}, single.err
	}
	best := readings[0].shape(o)
	if len(o.Columns) > 0 && !hasColumns(best.header, o.Columns) {
		for _, r := range readings {
			for at, candidate := range r.records {
				if hasColumns(candidate.cells, o.Columns) {
					return r.under(at), nil
				}
			}
		}
	}
	return best, nil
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
	return r.under(max(0, slices.IndexFunc(r.records, func(rec record) bool { return !r.isTitle(rec, full) })))
}

// under returns the shape whose header is the given record.
func (r *reading) under(header int) shape {
	cells, width := r.records[header].cells, 0
	for _, rec := range r.records[header:] {
		width = max(width, min(used(rec.cells), len(cells)))
	}
	return shape{r.separator, width, cells[:width], r.records[header].next}
}

func (r *reading) isTitle(rec record, full int) bool {
	filled := 0
	for _, cell := range rec.cells {
		if cell != "" {
			filled++
		}
	}
	return used(rec.cells) < full && (len(rec.cells) != r.width || 2*filled <= full)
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
