// Records are split as RFC 4180 says, and as spreadsheets read what it does not
// cover: a quote that does not enclose a whole cell is an ordinary character.
// encoding/csv cannot serve, as it loses the raw bytes and cannot read one
// stretch of input under several separators.

package corpora

import (
	"slices"
	"strings"
)

// MaxRowBytes is the longest that a table's row may grow by line breaks inside
// quotes. Each line may count 64 bytes more.
const MaxRowBytes = 256 << 20

// MaxColumns is the most cells in a table's row.
const MaxColumns = 1 << 22

// Separators that are not one plain byte.
const (
	noSeparator = '\n' // a single column
	blanks      = ' '  // any run of spaces and tabs
)

type line struct {
	text, raw string
	number    int
}

// A lookahead lets lines be read several times before they are consumed.
type lookahead struct {
	lines   *Lines
	queue   []line
	oneLine bool // no cell holds a line break
	settled bool // no line will be read under another separator
}

// peek returns the i-th line not yet consumed.
func (a *lookahead) peek(i int) (text string, ok bool) {
	for len(a.queue) <= i {
		if !a.lines.Next() {
			return "", false
		}
		a.queue = append(a.queue, line{a.lines.Text(), a.lines.Raw(), a.lines.Line()})
	}
	return a.queue[i].text, true
}

// consume drops n lines and returns their raw bytes.
func (a *lookahead) consume(n int) (raw string) {
	if n == 1 {
		raw = a.queue[0].raw
	} else {
		var joined strings.Builder
		for _, l := range a.queue[:n] {
			joined.WriteString(l.raw)
		}
		raw = joined.String()
	}
	if n == len(a.queue) {
		a.queue = a.queue[:0]
	} else {
		a.queue = a.queue[n:]
	}
	return raw
}

// split appends the trimmed cells of the record that starts at line first,
// which has been peeked, and returns the line after the record.
func (a *lookahead) split(cells []string, first int, separator byte) (_ []string, next int, err error) {
	at, rest := first, a.queue[first].text
	if separator == blanks {
		for field := range strings.FieldsSeq(Trim(rest)) {
			if cells = append(cells, strings.Trim(field, `"`)); len(cells) > MaxColumns {
				return cells, at + 1, a.errTooWide(first)
			}
		}
		return cells, at + 1, nil
	}
	for more := true; more; {
		cell, end, simple := simplyQuoted(rest, separator)
		if !simple {
			if end = strings.IndexByte(rest, separator); end < 0 {
				end = len(rest)
			}
			cell = rest[:end]
		}
		if more = end < len(rest); len(cell) < 3 || mayBePadded(cell) {
			cell = Trim(cell)
		}
		if !simple && cell != "" && cell[0] == '"' {
			q, err := a.quoted(at, rest[strings.IndexByte(rest, '"')+1:], separator)
			if err != nil {
				return cells, at + 1, err
			}
			if q.closed {
				cell, at, rest, end, more = q.cell, q.line, q.rest, 0, q.rest != ""
			}
		}
		if cells = append(cells, cell); more {
			rest = rest[end+1:]
		}
		if len(cells) > MaxColumns {
			return cells, at + 1, a.errTooWide(first)
		}
	}
	return cells, at + 1, nil
}

func (a *lookahead) errTooWide(at int) error {
	return a.lines.in.Errorf(a.queue[at].number, "the row has more cells than the limit of %d", MaxColumns)
}

// simplyQuoted reads the usual quoted cell, which has no other quote, no line
// break and no space around it. end is the place of the separator after it.
func simplyQuoted(rest string, separator byte) (cell string, end int, ok bool) {
	if rest == "" || rest[0] != '"' {
		return "", 0, false
	}
	end = strings.IndexByte(rest[1:], '"') + 2
	return rest[1:max(1, end-1)], end, end > 1 && (end == len(rest) || rest[end] == separator)
}

type quotedCell struct {
	closed bool
	cell   string
	line   int    // of the closing quote
	rest   string // of that line, from the separator on
}

// quoted reads a cell from just after its opening quote, in line first.
func (a *lookahead) quoted(first int, rest string, separator byte) (quotedCell, error) {
	var parts []string
	at, size := first, 0
	for ok := true; ok && size <= MaxRowBytes; rest, ok = a.peek(at) {
		if end := closingQuote(rest); end >= 0 {
			after := rest[end+1:]
			gap := strings.IndexByte(after, separator)
			if gap < 0 {
				gap = len(after)
			}
			if Trim(after[:gap]) != "" {
				break
			}
			cell := rest[:end]
			if parts != nil {
				cell = strings.Join(append(parts, cell), "\n")
				if separator == '\t' && strings.Contains(cell, "\t") && a.equallyTabbed(first, at) {
					break
				}
			}
			return quotedCell{true, Trim(strings.ReplaceAll(cell, `""`, `"`)), at, after[gap:]}, nil
		}
		if a.oneLine {
			break
		}
		parts, size, at = append(parts, rest), size+len(rest)+64, at+1
		if a.settled && separator != '\t' && at == len(a.queue) {
			a.peekQuoted()
		}
	}
	// Many programs write tab-separated text with no quoting at all.
	if at == first || separator == '\t' {
		return quotedCell{}, nil
	}
	if at >= len(a.queue) && a.lines.Err() != nil {
		return quotedCell{}, a.lines.Err()
	}
	if size > MaxRowBytes {
		return quotedCell{}, a.lines.in.Errorf(a.queue[first].number, "a quote opens a cell and is not closed within the limit of %d MiB", MaxRowBytes>>20)
	}
	return quotedCell{}, a.lines.in.Errorf(a.queue[first].number, "a quote opens a cell and is never closed")
}

// peekQuoted queues as one all the lines at hand that lie wholly inside quotes.
func (a *lookahead) peekQuoted() {
	l := a.lines
	end := closingQuote(l.text)
	if end < 0 {
		end = len(l.text)
	}
	if end = strings.LastIndexByte(l.text[:end], '\n') + 1; end > 0 && l.verbatim {
		raw := l.text[:end]
		text := toLF(raw)
		a.queue = append(a.queue, line{text[:len(text)-1], raw, l.number + 1})
		l.text, l.number = l.text[end:], l.number+strings.Count(raw, "\n")
	}
}

// equallyTabbed reports whether each line from first to last is a row by itself.
func (a *lookahead) equallyTabbed(first, last int) bool {
	tabs := strings.Count(a.queue[first].text, "\t")
	return !slices.ContainsFunc(a.queue[first:last+1], func(l line) bool {
		return l.text != "" && strings.Count(l.text, "\t") != tabs
	})
}

// closingQuote returns the place of the first quote that is not doubled, or -1.
func closingQuote(s string) int {
	for from := 0; ; from += 2 {
		found := strings.IndexByte(s[from:], '"')
		if found < 0 {
			return -1
		}
		if from += found; !strings.HasPrefix(s[from+1:], `"`) {
			return from
		}
	}
}

// used returns the number of cells up to the last that is not empty.
func used(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}
