package corpora

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Float returns a cell of the row as a number, which may be NaN or infinite.
// A decimal comma is read as a point. A mark that could as well separate
// thousands, as in 1,234, is an error unless the table shows which it is.
func (t *Table) Float(column int) (float64, error) {
	cell := t.cells[column]
	x, ok := t.total.last, t.total.parsed && column == t.total.column
	if !ok {
		x, ok = parseNumber(cell)
	}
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

// parseNumber takes a lone comma or point for the decimal mark.
func parseNumber(cell string) (float64, bool) {
	if x, ok := parseShort(cell); ok || cell == "" {
		return x, ok
	}
	if strings.IndexByte(cell, ',') < 0 {
		if x, ok := parseFloat(cell); ok {
			return x, true
		}
	}
	return parseFloat(respell(cell, false))
}

// parseCount reads a finite number from 0 up. It takes a lone comma or point
// before three digits to separate thousands.
func parseCount(cell string) (float64, bool) {
	if x, ok := parseShort(cell); ok && !mayBeThousands(cell, '.') && !mayBeThousands(cell, ',') {
		return x, x >= 0
	}
	if !hasFigures(cell) {
		return 0, false
	}
	x, ok := parseFloat(respell(cell, true))
	return x, ok && x >= 0 && isFinite(x)
}

func isNumber(cell string) bool {
	_, ok := parseNumber(cell)
	return ok
}

func isCount(cell string) bool {
	_, ok := parseCount(cell)
	return ok
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func parseFloat(s string) (float64, bool) {
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// parseShort reads up to 15 digits with any decimal mark. They and the power of ten are
// exact, so the one division rounds rightly.
func parseShort(s string) (float64, bool) {
	digits, negative := strings.CutPrefix(s, "-")
	if len(digits) > 15 || digits == "" || digits == "." {
		return 0, false
	}
	whole, decimals := 0, -1
	for i := range len(digits) {
		if digit := digits[i] - '0'; digit < 10 {
			whole = 10*whole + int(digit)
		} else if decimals < 0 && (digits[i] == '.' || digits[i] == ',' && i < len(digits)-1) {
			decimals = len(digits) - 1 - i
		} else {
			return 0, false
		}
	}
	x := float64(whole) / math.Pow10(max(decimals, 0))
	if negative {
		x = -x
	}
	return x, true
}

// respell writes a number as Go reads it: in ASCII, with a decimal point and no
// separators of thousands. One group of three digits counts as thousands only
// if that is preferred, or if nothing else can be meant.
func respell(cell string, preferThousands bool) string {
	cell = strings.Map(func(r rune) rune {
		switch {
		case '＋' <= r && r <= '９':
			return r - '０' + '0'
		case r == '−':
			return '-'
		case r == '’', r == '\u00a0', r == '\u202f', r == ' ' && preferThousands:
			return '\''
		}
		return r
	}, cell)
	if at := strings.IndexAny(cell, ",.'"); at > 0 && at+4 <= len(cell) && mayBeThousands(cell[:at+4], cell[at]) {
		mark, joined, rest := cell[at], []byte(cell[:at]), cell[at:]
		for ; len(rest) >= 4 && rest[0] == mark && isDigits(rest[1:4]); rest = rest[4:] {
			joined = append(joined, rest[1:4]...)
		}
		if rest == "" && (preferThousands || mark == '\'' || len(cell) > at+4) || rest != "" && rest[0] != mark && (rest[0] == '.' || rest[0] == ',') {
			cell = string(joined) + rest
		}
	}
	if strings.HasSuffix(cell, ",") {
		return cell
	}
	return strings.Replace(cell, ",", ".", 1)
}

func isDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

// hasFigures reports whether a cell starts as a number or a date does.
func hasFigures(cell string) bool {
	return strings.IndexFunc(strings.TrimLeft(cell, "+-−."), unicode.IsDigit) == 0
}

// isMissing reports whether a cell says that a number is not known.
func isMissing(cell string) bool {
	return strings.HasPrefix(cell, "#") && !isComment(cell) || len(cell) <= 8 &&
		slices.Contains([]string{"-", "–", "—", "?", "n/a", "n.a.", "na", "nan", "inf", "infinity", "null", "nil", "none", "missing", "unknown"}, strings.ToLower(cell))
}

// mayBeThousands reports whether a number has one to three digits before the
// mark, and three after it.
func mayBeThousands(number string, mark byte) bool {
	at := len(number) - 4
	if at < 1 || number[at] != mark {
		return false
	}
	whole := strings.TrimLeft(number[:at], "+-−")
	return whole != "" && len(whole) <= 3 && whole[0] != '0' && isDigits(number[at+1:])
}

func showsDecimalComma(cell string) bool {
	return strings.Count(cell, ",") == 1 && strings.LastIndexByte(cell, ',') > strings.LastIndexByte(cell, '.') &&
		!mayBeThousands(cell, ',') && isNumber(cell)
}
