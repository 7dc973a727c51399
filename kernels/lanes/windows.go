package lanes

import (
	"encoding/binary"
	"slices"
)

// windows holds a query's match masks, eight letters at a time. In the table
// for position p, bit i of a code's mask says that letter p+i is that code.
// There is a table for each position from -lead to the query's length.
type windows struct {
	tables []byte
	// whole tables have a mask for each code. The others, which vector
	// shuffles look up, have 16 for a code's low half and 16 for its high half.
	whole bool
	codes []byte // the letters that are set in whole tables
}

const lead = 7

func (w *windows) tableBytes() int {
	if w.whole {
		return 256
	}
	return 32
}

func (w *windows) from(position int) []byte { return w.tables[(position+lead)*w.tableBytes():] }

func (w *windows) reset(codes []byte) {
	if size := (lead + len(codes) + 1) * w.tableBytes(); size > len(w.tables) {
		w.tables = slices.Grow(w.tables, size-len(w.tables))[:size]
	}
	if w.whole {
		w.flip(w.codes)
		w.codes = append(w.codes[:0], codes...)
		w.flip(codes)
	} else {
		w.fillHalves(codes)
	}
}

// flip toggles the bits of a query in whole tables.
func (w *windows) flip(codes []byte) {
	for position, code := range codes {
		for i := 0; i < 8 && code != 0; i++ {
			w.tables[(position+lead-i)*256+int(code)] ^= 1 << i
		}
	}
}

// fillHalves goes backwards: each table is the next, shifted, with one more letter.
func (w *windows) fillHalves(codes []byte) {
	var a, b, c, d uint64
	for position := len(codes); position >= -lead; position-- {
		a, b, c, d = double(a), double(b), double(c), double(d)
		if uint(position) < uint(len(codes)) && codes[position] != 0 {
			low, high := &oneHot[codes[position]&15], &oneHot[codes[position]>>4]
			a, b, c, d = a|low[0], b|low[1], c|high[0], d|high[1]
		}
		table := (*[32]byte)(w.tables[(position+lead)*32:])
		binary.LittleEndian.PutUint64(table[0:], a)
		binary.LittleEndian.PutUint64(table[8:], b)
		binary.LittleEndian.PutUint64(table[16:], c)
		binary.LittleEndian.PutUint64(table[24:], d)
	}
}

// oneHot[i] is 16 bytes of which the i-th is 1.
var oneHot = [16][2]uint64{
	{1}, {1 << 8}, {1 << 16}, {1 << 24}, {1 << 32}, {1 << 40}, {1 << 48}, {1 << 56},
	{0, 1}, {0, 1 << 8}, {0, 1 << 16}, {0, 1 << 24}, {0, 1 << 32}, {0, 1 << 40}, {0, 1 << 48}, {0, 1 << 56},
}
