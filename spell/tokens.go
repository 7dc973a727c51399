package spell

import (
	"encoding/binary"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A token is a run of letters, digits, underscores, apostrophes and bytes beyond
// ASCII. Two fit in a cache line.
type token struct {
	key    [2]uint64 // its bytes or, if it is longer, their hash
	parts  [usages]int32
	serial uint32 // of the last text that held it; the rest is about that text
	count  uint16
	kinds  uint16 // a bit for each kind of span that held it
}

// The first numbers of a token's parts have meanings of their own.
const (
	unexamined = iota
	noParts
	firstParts
)

// A tokenTable is a hash table with the keys in its slots, as a look-up is most
// of the time spent on a text.
type tokenTable struct {
	slots  []token
	shift  uint
	count  int
	serial uint32
}

// reset empties the table, and shrinks one that a huge text has grown.
func (t *tokenTable) reset() {
	const firstBits, mostSlots = 10, 1 << 16
	if t.count = 0; t.slots == nil || len(t.slots) > mostSlots {
		t.slots, t.shift = make([]token, 1<<firstBits), 64-firstBits
	} else {
		clear(t.slots)
	}
}

func (t *tokenTable) startText() { t.serial++ }

// load returns the eight bytes from text[at] on, which the caller knows are there.
func load(text string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at))[:])
}

// keyOf returns the key of text[:length]. No token holds a zero byte.
func keyOf(text string, length int) (low, high uint64) {
	if length > 16 {
		hash := xxh3.HashString128(text[:length])
		return hash.Lo | 1, hash.Hi
	}
	var padded [16]byte
	copy(padded[:], text[:length])
	return binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])
}

// shortKeyOf is keyOf for a token of at most 16 bytes, with 16 to read.
func shortKeyOf(text string, start, length int) (low, high uint64) {
	const masks = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	return load(text, start) & load(masks, 16-length), load(text, start+8) & load(masks, 24-length)
}

func (t *tokenTable) slot(low, high uint64) *token {
	for at := (low*0x9e3779b97f4a7c15 ^ high) * 0xd6e8feb86659fd93 >> (t.shift & 63); ; at = (at + 1) & uint64(len(t.slots)-1) {
		if s := &t.slots[at]; s.key[0] == low && s.key[1] == high || s.key[0] == 0 {
			return s
		}
	}
}

// meet counts the tokens between each two edges. It keeps, in the space of
// edges, those that are not known to be fine.
func (t *tokenTable) meet(text string, edges []int, kinds uint16, use usage) []int {
	for 2*t.count+len(edges) > len(t.slots) {
		t.grow()
	}
	kept, serial := 0, t.serial
	for i := 1; i < len(edges); i += 2 {
		start, end := edges[i-1], edges[i]
		if text[start]-'0' < 10 {
			continue
		}
		var low, high uint64
		if end-start <= 16 && start+16 <= len(text) {
			low, high = shortKeyOf(text, start, end-start)
		} else {
			low, high = keyOf(text[start:], end-start)
		}
		s := t.slot(low, high)
		if s.key[0] == 0 {
			s.key = [2]uint64{low, high}
			t.count++
		}
		// Whether this is its first time in the text is a toss-up, so there is no branch.
		same := uint16((uint64(s.serial^serial) - 1) >> 32)
		s.serial, s.count, s.kinds = serial, min(s.count&same+1, 1000), s.kinds&same|kinds
		if s.parts[use&1] != noParts {
			edges[kept], edges[kept+1], kept = start, end, kept+2
		}
	}
	return edges[:kept]
}

// isFine reports whether word, as an identifier, is known to hold no doubt.
func (t *tokenTable) isFine(word string) bool {
	return t.slot(keyOf(word, len(word))).parts[asIdentifier] == noParts
}

// setFine notes that for later, if there is room without moving the tokens.
func (t *tokenTable) setFine(word string) {
	low, high := keyOf(word, len(word))
	if s := t.slot(low, high); s.key[0] == 0 && 8*t.count < 5*len(t.slots) {
		s.key, s.parts[asIdentifier] = [2]uint64{low, high}, noParts
		t.count++
	}
}

func (t *tokenTable) grow() {
	old := t.slots
	t.slots, t.shift = make([]token, 2*len(old)), t.shift-1
	for i := range old {
		if s := &old[i]; s.key[0] != 0 {
			*t.slot(s.key[0], s.key[1]) = *s
		}
	}
}

// inText returns what the current text shows of a token, which may be nothing.
func (t *tokenTable) inText(text string) token {
	if s := t.slot(keyOf(text, len(text))); s.serial == t.serial {
		return *s
	}
	return token{}
}
