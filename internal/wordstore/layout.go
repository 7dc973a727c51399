package wordstore

import (
	"context"
	"math"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// Vacant marks a slot of a [Layout] that holds no word.
const Vacant = -1

// A Layout is words in slots, transposed in blocks for the lane kernels. A
// word may fill several slots.
type Layout struct {
	order  []int32 // the word in each slot; if empty, slot i holds word i
	blocks []block
	data   []byte
}

type block struct {
	row uint32 // where it starts in data
	shape
}

// A shape is the least and the greatest length in a block. A block that has a
// word too long for the lanes has no rows, and is measured word by word.
type shape struct{ shortest, longest uint16 }

const endless = math.MaxUint16 // stands for every length from there on

func (s shape) fitsLanes() bool { return s.longest <= lanes.MaxLength }

func (s shape) rows() uint32 {
	if !s.fitsLanes() {
		return 0
	}
	return uint32(s.longest) + 1
}

// gap is a lower bound on the distance from a query of the given length.
func (s shape) gap(length int) int {
	length = min(length, endless)
	return max(int(s.shortest)-length, length-int(s.longest), 0)
}

// Sections implements [search.Flat].
func (l *Layout) Sections(s *search.Sections) {
	search.Section(s, &l.order)
	search.Section(s, &l.blocks)
	search.Section(s, &l.data)
}

func (l *Layout) word(slot int32) int32 {
	if len(l.order) == 0 {
		return slot
	}
	return l.order[slot]
}

// Lay puts word order[i] in slot i, and keeps order. If order is nil, each
// word takes the slot of its number.
func (w *Words) Lay(ctx context.Context, order []int32, threads int) (Layout, error) {
	slots := len(order)
	if order == nil {
		slots = w.Len()
	}
	l := Layout{order: order, blocks: make([]block, (slots+lanes.Width-1)/lanes.Width)}
	eachWord := func(b int, visit func(lane int, word int32)) {
		for lane := range min(lanes.Width, slots-b*lanes.Width) {
			if word := l.word(int32(b*lanes.Width + lane)); word != Vacant {
				visit(lane, word)
			}
		}
	}
	rows := uint32(0)
	for b := range l.blocks {
		shortest, longest := endless, 0
		eachWord(b, func(_ int, word int32) {
			length := min(w.Length(word), endless)
			shortest, longest = min(shortest, length), max(longest, length)
		})
		l.blocks[b] = block{rows, shape{uint16(shortest), uint16(longest)}}
		rows += l.blocks[b].rows()
	}
	l.data = make([]byte, int(rows)*lanes.Width)
	err := parallel.For(ctx, len(l.blocks), threads, func(run *parallel.Run) error {
		var letters []rune
		var codes []byte
		for b := range run.All {
			if !l.blocks[b].fitsLanes() {
				continue
			}
			data := l.data[int(l.blocks[b].row)*lanes.Width:][:l.blocks[b].rows()*lanes.Width]
			eachWord(b, func(lane int, word int32) {
				if w.alphabet.isASCII() {
					lanes.Put(data, lane, w.bytes(word))
					return
				}
				letters = edit.AppendLetters(letters[:0], w.Text(word))
				codes, _ = w.alphabet.encode(codes, letters)
				lanes.Put(data, lane, codes)
			})
		}
		return nil
	})
	return l, err
}
