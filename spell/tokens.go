package spell

import (
	"encoding/binary"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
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

	// For each token of a piece of text.
	keys   [pieceBytes][2]uint64
	places [pieceBytes]uint32 // its home, and then its slot
	notice [pieceBytes]uint16
}

// reset empties the table, and shrinks one that a huge text has grown.
func (t *tokenTable) reset() {
	const firstBits, mostSlots = 10, 1 << 18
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

// keyOf returns the key of a token. None holds a zero byte.
func keyOf(text string) (low, high uint64) {
	switch n := len(text); {
	case n > 16:
		hash := xxh3.HashString128(text)
		return hash.Lo | 1, hash.Hi
	case n >= 8:
		return load(text, 0), load(text, n-8) >> (8 * uint(16-n))
	case n >= 4:
		head, tail := binary.LittleEndian.Uint32([]byte(text[:4])), binary.LittleEndian.Uint32([]byte(text[n-4:]))
		return uint64(head) | uint64(tail)<<(8*uint(n-4)), 0
	}
	for i := range len(text) {
		low |= uint64(text[i]) << (8 * i)
	}
	return low, 0
}

// shortKeyOf is keyOf for a token of at most 16 bytes, with 16 to read.
func shortKeyOf(text string, start, length int) (low, high uint64) {
	const masks = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	return load(text, start) & load(masks, 16-length), load(text, start+8) & load(masks, 24-length)
}

func (t *tokenTable) home(low, high uint64) uint32 {
	return uint32((low*0x9e3779b97f4a7c15 ^ high) * 0xd6e8feb86659fd93 >> (t.shift & 63))
}

// probe returns the first slot from at on that has the key or is free.
func probe(slots []token, at uint32, low, high uint64) uint32 {
	for (slots[at].key[0]^low)|(slots[at].key[1]^high) != 0 && slots[at].key[0] != 0 {
		at = (at + 1) & uint32(len(slots)-1)
	}
	return at
}

func (t *tokenTable) slot(low, high uint64) *token {
	return &t.slots[probe(t.slots, t.home(low, high), low, high)]
}

// expect finds the keys and homes of a piece's tokens, and starts to load those,
// so that their cache misses overlap.
func (t *tokenTable) expect(text string, starts, ends []int) {
	for 2*(t.count+len(ends)) > len(t.slots) {
		t.grow()
	}
	keys, places, starts := t.keys[:len(ends)], t.places[:len(ends)], starts[:len(ends)]
	for i, end := range ends {
		var low, high uint64
		if start := starts[i]; end-start <= 16 && start+16 <= len(text) {
			low, high = shortKeyOf(text, start, end-start)
		} else {
			low, high = keyOf(text[start:end])
		}
		keys[i][0], keys[i][1], places[i] = low, high, t.home(low, high)
	}
	prefetch.Each(t.slots, 1, places)
}

// meet counts the tokens that were expected, and returns the numbers of those
// that are not known to be fine.
func (t *tokenTable) meet(f *edgeFinder, ends []int) []uint16 {
	slots, serial, noticed := t.slots, t.serial, 0
	for i, end := range ends[:min(len(ends), pieceBytes)] {
		low, high := t.keys[i][0], t.keys[i][1]
		at := probe(slots, t.places[i], low, high)
		s, kind := &slots[at], f.kindBefore(end)&3
		// Whether this is its first time in the text is a toss-up, so there is no branch.
		same := uint16((uint64(s.serial^serial) - 1) >> 32)
		s.serial, s.count, s.kinds = serial, min(s.count&same+1, 1000), s.kinds&same|1<<kind
		if s.parts[usageIn(kind)] != noParts {
			if s.key[0] == 0 {
				s.key = [2]uint64{low, high}
				t.count++
			}
			t.places[i], t.notice[noticed] = at, uint16(i)
			noticed++
		}
	}
	return t.notice[:noticed]
}

// usageIn is asIdentifier for code, and asWord for prose and literals.
func usageIn(kind syntax.Kind) usage { return usage(kind / syntax.Code & 1) }

// isFine reports whether word, as an identifier, is known to hold no doubt.
func (t *tokenTable) isFine(word string) bool {
	return t.slot(keyOf(word)).parts[asIdentifier] == noParts
}

// setFine notes that for later, if there is room without moving the tokens.
func (t *tokenTable) setFine(word string) {
	low, high := keyOf(word)
	if s := t.slot(low, high); s.key[0] == 0 && 8*t.count < 5*len(t.slots) {
		s.key, s.parts[asIdentifier] = [2]uint64{low, high}, noParts
		t.count++
	}
}

func (t *tokenTable) grow() {
	old := t.slots
	t.slots, t.shift = pages.Make[token](2*len(old)), t.shift-1
	for i := range old {
		if s := &old[i]; s.key[0] != 0 {
			*t.slot(s.key[0], s.key[1]) = *s
		}
	}
}

// inText returns what the current text shows of a token, which may be nothing.
func (t *tokenTable) inText(text string) token {
	if s := t.slot(keyOf(text)); s.serial == t.serial {
		return *s
	}
	return token{}
}
