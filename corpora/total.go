package corpora

import (
	"math"
	"slices"
	"strings"
)

// A total sums a table's last column of numbers. Only the sum tells a row of
// totals from a last entry that happens to be called Total.
type total struct {
	column    int // -1 for none
	parse     func(cell string) (float64, bool)
	sum, size float64 // of the numbers, and of their magnitudes
	last      float64 // the current row's number, if it is parsed
	parsed    bool
}

func newTotal(s *shape, o *TableOptions) total {
	t := total{column: -1, parse: parseNumber}
	if o.keyed != nil {
		t.parse = parseCount
	}
	for column := s.width - 1; column > 0 && t.column < 0 && !o.NoHeader; column-- {
		if s.sample.mostly(column, isNumber) {
			t.column = column
		}
	}
	return t
}

// isTotal adds a row to the sum, and reports whether it rather states the sum.
func (t *total) isTotal(cells []string) bool {
	if t.column < 0 {
		return false
	}
	x, ok := t.parse(cells[t.column])
	if t.last, t.parsed = x, ok; !ok {
		return false
	}
	const rounding = 1e-3 // of the numbers as they are printed
	stated := math.Abs(x-t.sum) < rounding*t.size && slices.ContainsFunc(cells[:t.column], isTotalLabel)
	t.sum, t.size = t.sum+x, t.size+math.Abs(x)
	return stated
}

func isTotalLabel(cell string) bool {
	return among("total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "totale", "totaal", "suma", "итого", "合计", "合計")(
		strings.ToLower(strings.TrimSuffix(cell, ":")))
}

// atEnd reports whether only empty rows are left.
func (t *Table) atEnd() bool {
	for at := range sampleRecords {
		text, ok := t.ahead.peek(at)
		if !ok {
			return true
		}
		if strings.Trim(text, " \t\""+string(t.Separator)) != "" {
			break
		}
	}
	return false
}
