package corpora

import (
	"errors"
	"strconv"
	"strings"
)

// Number returns a cell of the row as a number, which may be NaN or infinite.
// A decimal comma is read as a point. A mark that could as well separate
// thousands, as in 1,234, is an error unless the table shows which it is.
func (t *Table) Number(column int) (float64, error) {
	cell := t.cells[column]
	x, ok := parseNumber(cell)
	switch {
	case !ok:
		return 0, t.cellError(column, "is not a number")
	case t.decimalComma && mayBeThousands(cell, '.'), !t.decimalComma && t.Separator != ';' && mayBeThousands(cell, ','):
		return 0, t.cellError(column, "could be a fraction or thousands; save the numbers without thousands separators, and with a decimal point")
	}
	return x, nil
}

func (t *Table) cellError(column int, fault string) error {
	return t.ahead.lines.in.Errorf(t.line, "row %d, column %d: %q %s", t.row, column+1, excerpt(t.cells[column], 40), fault)
}

func parseNumber(cell string) (float64, bool) {
	if comma := strings.IndexByte(cell, ','); comma >= 0 && comma < len(cell)-1 {
		cell = cell[:comma] + "." + cell[comma+1:]
	}
	if rest, ok := strings.CutPrefix(cell, "−"); ok {
		cell = "-" + rest
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// mayBeThousands reports whether a number has one to three digits before the
// mark, and three after it.
func mayBeThousands(number string, mark byte) bool {
	at := len(number) - 4
	if at < 1 || number[at] != mark {
		return false
	}
	whole := strings.TrimLeft(number[:at], "+-−")
	return whole != "" && len(whole) <= 3 && whole[0] != '0' && strings.Trim(number[at+1:], "0123456789") == ""
}

func showsDecimalComma(cell string) bool {
	if !strings.Contains(cell, ",") || mayBeThousands(cell, ',') {
		return false
	}
	_, ok := parseNumber(cell)
	return ok
}
