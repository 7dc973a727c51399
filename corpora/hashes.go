package corpora

import (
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
	// IDs holds what follows each code on its line. It is nil if nothing does.
	IDs []string
	// Lines holds each code's line, from 1. Blank lines are skipped but counted.
	Lines []int
}

// Hashes reads one hexadecimal code a line, with or without 0x. A space, tab,
// comma or semicolon parts it from its id, if it has one. A first line of words
// is a header. row, if not nil, is given every line byte for byte, with the
// position of its code: -1 for what is no code, such as a byte-order mark.
func (in *Input) Hashes(row func(code int, raw string)) (*Hashes, error) {
	h, lines := new(Hashes), in.Lines()
	if row != nil {
		row(-1, in.Mark())
	}
	var words []uint64
	for sawText := false; lines.Next(); {
		text := Trim(lines.Text())
		if text == "" {
			continue
		}
		digits, id := cutHash(text)
		more, ok := appendHex(words, digits)
		position := len(h.Lines)
		switch {
		case !ok && !sawText && !strings.ContainsAny(digits, "0123456789"):
			position = -1
		case !ok:
			return nil, in.Errorf(lines.Number(), "%q is not a hexadecimal code; a line has its code first, and then any id", excerpt(digits, 40))
		case 4*len(digits) > MaxHashBits:
			return nil, in.Errorf(lines.Number(), "the code is wider than the limit of %d bits", MaxHashBits)
		case position > 0 && 4*len(digits) != h.Bits:
			return nil, in.Errorf(lines.Number(), "the code has %d digits, but that on line %d has %d; write all with their leading zeros", len(digits), h.Lines[0], h.Bits/4)
		default:
			words, h.Bits, h.Lines = more, 4*len(digits), append(h.Lines, lines.Number())
			if id != "" {
				h.IDs = append(append(h.IDs, make([]string, position-len(h.IDs))...), id)
			}
		}
		if sawText = true; row != nil {
			row(position, lines.Raw())
		}
	}
	if h.IDs != nil {
		h.IDs = append(h.IDs, make([]string, len(h.Lines)-len(h.IDs))...)
	}
	width := (h.Bits + 63) / 64
	h.Codes = make([][]uint64, len(h.Lines))
	for i := range h.Codes {
		h.Codes[i] = words[i*width:][:width:width]
	}
	return h, lines.Err()
}

func cutHash(line string) (digits, id string) {
	end := 0
	for end < len(line) && line[end] > ' ' && line[end] != ',' && line[end] != ';' {
		end++
	}
	digits = unquote(line[:end])
	if len(digits) > 2 && digits[0] == '0' && digits[1]|0x20 == 'x' {
		digits = digits[2:]
	}
	if id = Trim(line[end:]); id != "" && (id[0] == ',' || id[0] == ';') {
		id = Trim(id[1:])
	}
	return digits, unquote(id)
}

// appendHex takes no branch on a digit, as digits and letters come at random.
func appendHex(words []uint64, digits string) (_ []uint64, ok bool) {
	const letters, numerals = 0b1111110, 0b1111111111 // from '`' and from '0'
	valid := uint64(min(len(digits), 1))
	for ; digits != ""; digits = digits[min(16, len(digits)):] {
		var word uint64
		for _, b := range []byte(digits[:min(16, len(digits))]) {
			valid &= uint64(numerals)>>(b-'0') | uint64(letters)>>(b|0x20-'`')
			word = word<<4 | uint64(b&15+b>>6*9)
		}
		words = append(words, word)
	}
	return words, valid != 0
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
