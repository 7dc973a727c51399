// Package pieces finds where any of a few short patterns occurs exactly in a
// block of text, 256 positions at a time.
//
// The block is folded into eight rows. For each class of letters, byte i of a
// plane says, in its eight bits, which rows have such a letter at position i.
// The next position is then the next byte, so a pattern occurs where its
// letters' planes, each read one byte further on, all have a bit set.
package pieces

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/fuzzy/fuzzy/kernels"
)

// BlockLength is how many positions a block has. Its planes fit the first cache.
const BlockLength = rows * stride

const (
	rows   = 8
	stride = 4096
)

// A Letter is one condition of a piece: the text at Offset from a position is
// in the given class.
type Letter struct{ Offset, Class int }

// A Filter is a list of pieces, ready for the blocks of one [Layout].
type Filter struct {
	steps []int32 // offsets in the planes, with -1 after each piece
}

// A Layout lists the classes of letters and says how far pieces look ahead.
type Layout struct {
	Classes []string // the letters of each class
	Reach   int      // above every Offset
}

func (l Layout) planeLength() int { return (stride + l.Reach + 63) &^ 63 }

// TextLength returns how many letters [Block.Load] reads.
func (l Layout) TextLength() int { return BlockLength - stride + l.planeLength() }

// Filter prepares one or more pieces, none of which is empty.
func (l Layout) Filter(pieces [][]Letter) Filter {
	var f Filter
	for _, piece := range pieces {
		for _, letter := range piece {
			f.steps = append(f.steps, int32(letter.Class*l.planeLength()+letter.Offset))
		}
		f.steps = append(f.steps, -1)
	}
	return f
}

// A Block is a part of a text, laid out for filters. It belongs to one goroutine.
type Block struct {
	found   [stride]byte
	summary [stride / 64]uint64 // which bytes of found are not 0
	marked  [stride + 4]uint16  // the same, as a list
	planes  []byte
	vectors bool
}

// Load lays out the start of text, which has at least l.TextLength() letters.
func (b *Block) Load(l Layout, text string) { b.load(l, text, kernels.Active()) }

func (b *Block) load(l Layout, text string, tier kernels.Tier) {
	length := l.planeLength()
	text, b.vectors = text[:l.TextLength()], tier >= kernels.AVX2
	b.planes = slices.Grow(b.planes[:0], (len(l.Classes)+1)*length)[:(len(l.Classes)+1)*length]
	spare := b.planes[len(l.Classes)*length:]
	for i, class := range l.Classes {
		plane := b.planes[i*length:][:length]
		if class == "" {
			clear(plane)
			continue
		}
		b.mark(plane, text, class[0])
		for _, letter := range []byte(class[1:]) {
			b.mark(spare, text, letter)
			for at := 0; at < length; at += 8 {
				binary.LittleEndian.PutUint64(plane[at:], word(plane[at:])|word(spare[at:]))
			}
		}
	}
}

func word(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

func (b *Block) mark(plane []byte, text string, letter byte) {
	if b.vectors {
		markAVX2(plane, text, stride, letter)
		return
	}
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for at := 0; at < len(plane); at += 8 {
		var marks uint64
		for row := range rows {
			x := word([]byte(text[row*stride+at:][:8])) ^ ones*uint64(letter)
			marks = marks>>1 | ^(x&low7 + low7 | x | low7)
		}
		binary.LittleEndian.PutUint64(plane[at:], marks)
	}
}

// Find appends, in no order, the positions below BlockLength at which all the
// letters of some piece hold. f comes from the layout that was loaded.
func (b *Block) Find(positions []int32, f Filter) []int32 {
	b.match(f.steps)
	count := 0
	for w, summary := range &b.summary {
		// Writing four whether they are there or not spares a branch on each.
		next := b.marked[count:]
		for count += bits.OnesCount64(summary); ; next = next[4:] {
			for i := range (*[4]uint16)(next) {
				next[i] = uint16(w*64 + bits.TrailingZeros64(summary))
				summary &= summary - 1
			}
			if summary == 0 {
				break
			}
		}
	}
	for _, at := range b.marked[:count] {
		for found := b.found[at%stride]; found != 0; found &= found - 1 {
			positions = append(positions, int32(bits.TrailingZeros8(found)*stride+int(at)))
		}
	}
	return positions
}

func (b *Block) match(steps []int32) {
	if b.vectors {
		matchAVX2(b.found[:], &b.summary[0], &b.planes[0], steps)
		return
	}
	clear(b.summary[:])
	for at := 0; at < stride; at += 8 {
		some, all := uint64(0), ^uint64(0)
		for _, step := range steps {
			if step < 0 {
				some, all = some|all, ^uint64(0)
			} else {
				all &= word(b.planes[at+int(step):])
			}
		}
		binary.LittleEndian.PutUint64(b.found[at:], some)
		if some != 0 {
			b.summary[at/64] |= 0xff << (at % 64)
		}
	}
}
