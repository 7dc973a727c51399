package spell

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// A token is a run of letters, digits, underscores, apostrophes and bytes beyond
// ASCII. It is known by its hash, whose lowest bits are left free for flags.
const flagBits = 1<<usages - 1

// load returns the eight bytes from text[at] on, which the caller knows are there.
func load(text string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), at))[:])
}

func hashOf(token string) uint64 {
	switch n := len(token); {
	case n > 16:
		return xxh3.HashString(token) &^ flagBits
	case n >= 8:
		return mix(load(token, 0), load(token, n-8)>>(8*uint(16-n)))
	case n >= 4:
		head, tail := binary.LittleEndian.Uint32([]byte(token[:4])), binary.LittleEndian.Uint32([]byte(token[n-4:]))
		return mix(uint64(head)|uint64(tail)<<(8*uint(n-4)), 0)
	}
	var low uint64
	for i := range len(token) {
		low |= uint64(token[i]) << (8 * i)
	}
	return mix(low, 0)
}

// hash returns the hashes of a piece's tokens.
func (p *piece) hash(text string, tokens int) []uint64 {
	hashes := p.hashes[:tokens]
	// All but the last few have 16 bytes to read.
	padded := tokens
	for padded > 0 && p.at+int(p.starts[padded-1])+16 > len(text) {
		padded--
	}
	for i := 0; i < tokens; i++ {
		if i < padded {
			i = p.hashShort(text, i, padded)
		}
		if i < tokens {
			start, end := p.token(i)
			hashes[i] = hashOf(text[start:end])
		}
	}
	return hashes
}

// hashShort hashes the tokens from i on, up to end or to one of over 16 bytes.
//
//go:noinline
func (p *piece) hashShort(text string, i, end int) int {
	const ones = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
	masks, at := ones+"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00", p.at
	for ; uint(i) < min(uint(end), pieceBytes); i++ {
		start := int(p.starts[i])
		unused := start + 16 - int(p.ends[i])
		if unused < 0 {
			break
		}
		p.hashes[i] = mix(load(text, at+start)&load(masks, unused), load(text, at+start+8)&load(masks, unused+8))
	}
	return i
}

// Each constant holds a byte that no token does, so no factor is 0.
func mix(low, high uint64) uint64 {
	upper, lower := bits.Mul64(low^0xa0761d2f78bd642f, high^0xe7037ed1a0b428db)
	return (upper ^ lower) &^ flagBits
}

// A fineSet remembers the tokens that hold no doubt. A slot has a hash, and a
// flag for each usage in which the token is not yet known to be fine. A newcomer
// takes the slot over, so that a look-up needs no branch.
type fineSet [1 << fineBits]uint64

const fineBits = 16

func newFineSet() *fineSet {
	s := new(fineSet)
	for i := 0; i < len(s); i += 512 {
		s[i] = flagBits // a fresh page that is read first would fault twice
	}
	return s
}

func (s *fineSet) slot(hash uint64) *uint64 { return &s[hash>>(64-fineBits)] }

func (s *fineSet) has(hash uint64, use usage) bool {
	return (*s.slot(hash)^hash)&(^uint64(flagBits)|1<<use) == 0
}

func (s *fineSet) add(hash uint64, use usage) {
	slot := s.slot(hash)
	if *slot&^flagBits != hash {
		*slot = hash | flagBits
	}
	*slot &^= 1 << use
}

// A trace is what is kept of each token of a text: part of its hash, and its kind.
type trace uint32

const traceKind trace = 3

func traceOf(token string) trace { return trace(hashOf(token)) }

// sift writes the traces of a piece's tokens, and marks those that are not known
// to be fine. No store's address depends on a slot, which would hold up later loads.
func (s *fineSet) sift(text string, p *piece, traces []trace) (noticed []uint64) {
	hashes := p.hash(text, len(traces))
	noticed = p.noticed[:(len(hashes)+63)/64]
	for i := range noticed {
		noticed[i] = s.siftSome(hashes[64*i:min(64*i+64, len(hashes))], p.kinds[64*i:], traces[64*i:])
	}
	return noticed
}

//go:noinline
func (s *fineSet) siftSome(hashes []uint64, kinds []syntax.Kind, traces []trace) (noticed uint64) {
	// The bits that must agree, by kind. Quoted code is not checked.
	const hash = ^uint64(flagBits)
	tested := [...]uint64{syntax.Prose: hash | 1<<asWord, syntax.Literal: hash | 1<<asWord, syntax.Code: hash | 1<<asIdentifier, syntax.Quoted: 0}
	_, kinds, traces = s[0], kinds[:len(hashes)], traces[:len(hashes)]
	for i := len(hashes) - 1; i >= 0; i-- {
		h, kind := hashes[i], kinds[i]&3
		traces[i] = trace(h) | trace(kind)
		_, differs := bits.Sub64(0, (*s.slot(h)^h)&tested[kind], 0)
		noticed += noticed + differs
	}
	return noticed
}

// A hashTable gives numbers above 0 to hashes, and loses none.
type hashTable struct {
	slots []hashSlot // open addressing
	count int
}

// A hashSlot is in halves, so that it needs no padding.
type hashSlot struct{ low, high, number uint32 }

func (t *hashTable) find(low, high uint32) *hashSlot {
	for at := int(high); ; at++ {
		if s := &t.slots[at&(len(t.slots)-1)]; s.low == low && s.high == high || s.number == 0 {
			return s
		}
	}
}

// get returns 0 for a hash that has no number.
func (t *hashTable) get(hash uint64) uint32 {
	if t.count == 0 {
		return 0
	}
	return t.find(uint32(hash), uint32(hash>>32)).number
}

func (t *hashTable) set(hash uint64, number uint32) {
	if 8*t.count >= 5*len(t.slots) {
		old := t.slots
		t.slots = pages.Make[hashSlot](max(4*len(old), 1<<10))
		clear(t.slots) // so that no fresh page faults twice
		for _, s := range old {
			if s.number != 0 {
				*t.find(s.low, s.high) = s
			}
		}
	}
	s := t.find(uint32(hash), uint32(hash>>32))
	if s.number == 0 {
		t.count++
	}
	*s = hashSlot{uint32(hash), uint32(hash >> 32), number}
}
