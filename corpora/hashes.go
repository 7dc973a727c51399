package corpora

import (
	"slices"
	"strconv"
	"strings"
)

// MaxHashBits is the widest code that is read.
const MaxHashBits = 1 << 16

// Hashes are bit codes of one width, such as perceptual hashes.
type Hashes struct {
	Bits int // four for each hexadecimal digit
	// Codes hold 16 digits in each word, from the left; the last may have fewer.
	Codes [][]uint64
	// IDs holds the id of each code, or "". It is nil if none has one.
	IDs []string
	// Lines holds each code's line, from 1. Blank lines are skipped but counted.
	Lines []int
}

// Hashes reads a [Table] of hexadecimal codes, with or without 0x, and optional ids.
// It may lack a header, and a space too may part a code from the id after it.
// row, if not nil, is given the header and then each row byte for byte, with the
// position of its code: -1 for the header, which may be only a byte-order mark.
func (in *Input) Hashes(row func(code int, raw string)) (*Hashes, error) {
	t, err := in.Table(TableOptions{keyed: &keyedFormat{isRow: hasCode, isKeyName: isCodeName, alwaysKeyed: true}})
	if err != nil {
		return nil, err
	}
	if row != nil {
		row(-1, t.RawHeader)
	}
	h := new(Hashes)
	var words []uint64
	for split := t.hashSplitter(); t.Next(); {
		code, id := split(t.cells)
		digits, position := hexDigits(code), len(h.Lines)
		if 4*len(digits) > MaxHashBits {
			return nil, in.Errorf(t.line, "the code is wider than the limit of %d bits", MaxHashBits)
		}
		var ok bool
		if words, ok = appendHex(extend(words, len(digits)/16+1), digits); !ok {
			return nil, in.Errorf(t.line, "%q is not a hexadecimal code; a line has its code first, and then any id", excerpt(digits, 40))
		}
		if position > 0 && 4*len(digits) != h.Bits {
			return nil, in.Errorf(t.line, "the code has %d digits, but that on line %d has %d; write all with their leading zeros", len(digits), h.Lines[0], h.Bits/4)
		}
		h.Bits, h.Lines = 4*len(digits), append(extend(h.Lines, 1), t.line)
		if id != "" {
			h.IDs = append(extend(h.IDs, position+1-len(h.IDs))[:position], id)
		}
		if row != nil {
			row(position, t.raw)
		}
	}
	if t.err != nil {
		return nil, t.err
	}
	if h.IDs != nil {
		h.IDs = extend(h.IDs, len(h.Lines)-len(h.IDs))[:len(h.Lines)]
	}
	width := (h.Bits + 63) / 64
	h.Codes = make([][]uint64, len(h.Lines))
	for i := range h.Codes {
		h.Codes[i] = words[i*width:][:width:width]
	}
	return h, nil
}

func isCodeName(name string) bool {
	return strings.Contains(name, "hash") && !hasFigures(name) || name == "code"
}

// hasCode reports whether a record starts with a code, or has one that is too
// long to be there by chance.
func hasCode(cells []string) bool {
	code, id := cutHash(cells[0])
	if len(cells) == 1 { // a separator after the code speaks for itself
		return isCode(code) && (len(code) == len(cells[0]) || cells[0][len(code)] == ' ' && !strings.ContainsAny(Trim(cells[0][len(code):])[:1], ",;"))
	}
	return id == "" && isCode(code) || (id == "" || !isLongCode(code)) && slices.ContainsFunc(cells, isLongCode)
}

func hexDigits(code string) string {
	if code = unquote(code); len(code) > 2 && code[0] == '0' && code[1]|0x20 == 'x' {
		return code[2:]
	}
	return code
}

func isCode(cell string) bool {
	digits := hexDigits(cell)
	return digits != "" && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
}

func isLongCode(cell string) bool { return len(cell) >= 8 && isCode(cell) }

// hashSplitter returns the way to a row's code and id. The codes are in the column
// of that name, else in the first with long ones.
func (t *Table) hashSplitter() func(cells []string) (code, id string) {
	if t.Width <= 1 {
		return func(cells []string) (string, string) { return cutHash(cells[0]) }
	}
	code := t.firstColumn(func(column int) bool {
		return t.Header != nil && isCodeName(strings.ToLower(t.Header[column])) && t.sample.mostly(column, isCode)
	})
	if code < 0 {
		code = max(0, t.firstColumn(func(column int) bool { return t.sample.mostly(column, isLongCode) }))
	}
	id := t.columnNamed(among("id"))
	if id < 0 || id == code {
		id = t.firstColumn(func(column int) bool {
			return column != code && (t.Header == nil || t.Header[column] != "" || column > 0)
		})
	}
	return func(cells []string) (string, string) { return cells[code], cells[max(id, 0)] }
}

func cutHash(line string) (code, id string) {
	end := 0
	for end < len(line) && line[end] > ' ' && line[end] != ',' && line[end] != ';' {
		end++
	}
	if id = Trim(line[end:]); id != "" && (id[0] == ',' || id[0] == ';') {
		id = Trim(id[1:])
	}
	return line[:end], unquote(id)
}

func appendHex(words []uint64, digits string) (_ []uint64, ok bool) {
	for ok = digits != ""; digits != "" && ok; digits = digits[min(16, len(digits)):] {
		var word uint64
		word, ok = parseHex(digits[:min(16, len(digits))])
		words = append(words, word)
	}
	return words, ok
}

// hexValues is 16 plus the value of each digit.
var hexValues = [256]byte{'0': 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 'A': 26, 27, 28, 29, 30, 31, 'a': 26, 27, 28, 29, 30, 31}

// parseHex takes no branch on a digit, as digits and letters come at random.
func parseHex(digits string) (word uint64, ok bool) {
	all := byte(16)
	for i := range len(digits) {
		value := hexValues[digits[i]]
		word, all = word<<4|uint64(value&15), all&value
	}
	return word, all != 0
}

// Text returns a code in hexadecimal.
func (h *Hashes) Text(i int) string {
	var text strings.Builder
	for at, word := range h.Codes[i] {
		digits := strconv.FormatUint(word, 16)
		text.WriteString(strings.Repeat("0", max(0, min(16, h.Bits/4-16*at)-len(digits))) + digits)
	}
	return text.String()
}
