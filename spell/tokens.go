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

// shortHashOf is hashOf for a token of at most 16 bytes, with 16 to read.
func shortHashOf(text string, start, length int) uint64 {
	const masks = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	return mix(load(text, start)&load(masks, 16-length), load(text, start+8)&load(masks, 24-length))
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
	hashes, last := p.hashes[:len(traces)], len(text)-16
	for i := range hashes {
		if start, length := p.starts[i], p.ends[i]-p.starts[i]; length <= 16 && start <= last {
			hashes[i] = shortHashOf(text, start, length)
		} else {
			hashes[i] = hashOf(text[start : start+length])
		}
	}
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

// A hashSet loses nothing, unlike a [fineSet].
type hashSet struct {
	slots []uint64 // open addressing
	count int
}

func (s *hashSet) find(hash uint64) *uint64 {
	for at := hash >> 32; ; at++ {
		if slot := &s.slots[at&uint64(len(s.slots)-1)]; *slot == hash || *slot == 0 {
			return slot
		}
	}
}

func (s *hashSet) has(hash uint64) bool { return s.count > 0 && *s.find(hash) != 0 }

func (s *hashSet) add(hash uint64) {
	if s.count++; 2*s.count > len(s.slots) {
		old := s.slots
		s.slots = pages.Make[uint64](max(4*len(old), 1<<10))
		for _, hash := range old {
			if hash != 0 {
				*s.find(hash) = hash
			}
		}
	}
	*s.find(hash) = hash
}
