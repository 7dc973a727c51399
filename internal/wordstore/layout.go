package wordstore

import (
	"context"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels"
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
	guard  search.Guard
	// heads says that a slot holds only a word's first [headLength] letters, backwards.
	heads bool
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
	search.LazySection(s, &l.order, &l.guard)
	search.LazySection(s, &l.blocks, &l.guard)
	search.LazySection(s, &l.data, &l.guard)
}

// touch checks what the tasks will read of a saved layout.
func (l *Layout) touch(tasks []task) {
	for _, t := range tasks {
		search.Touch(l.guard, l.blocks[t.block:][:1])
		search.Touch(l.guard, l.rowsOf(l.blocks[t.block]))
		if len(l.order) > 0 {
			search.Touch(l.guard, l.order[t.block*lanes.Width:][:lanes.Width])
		}
	}
}

func (l *Layout) rowsOf(b block) []byte {
	return l.data[int(b.row)*lanes.Width:][:b.rows()*lanes.Width]
}

func (l *Layout) word(slot int32) int32 {
	if len(l.order) == 0 {
		return slot
	}
	return l.order[slot]
}

// A Run is so many slots, a whole number of blocks, for words of one length.
type Run struct{ Slots, Length int }

// LayRuns puts word order[i] in slot i, and keeps order. The runs cover it.
func (w *Words) LayRuns(ctx context.Context, order []int32, runs []Run, threads int) (Layout, error) {
	l := Layout{order: order, blocks: make([]block, 0, len(order)/lanes.Width)}
	for _, run := range runs {
		length := uint16(min(run.Length, endless))
		for range run.Slots / lanes.Width {
			l.blocks = append(l.blocks, block{shape: shape{length, length}})
		}
	}
	return l, w.fill(ctx, &l, len(order), threads)
}

// lay gives each word the slot of its number.
func (w *Words) lay(heads bool) Layout {
	l, most := Layout{blocks: make([]block, (w.Len()+lanes.Width-1)/lanes.Width), heads: heads}, endless
	if heads {
		most = headLength
	}
	for b := range l.blocks {
		shortest, longest := endless, 0
		for word := b * lanes.Width; word < min((b+1)*lanes.Width, w.Len()); word++ {
			length := min(w.Length(int32(word)), most)
			shortest, longest = min(shortest, length), max(longest, length)
		}
		l.blocks[b].shape = shape{uint16(shortest), uint16(longest)}
	}
	_ = w.fill(context.Background(), &l, w.Len(), 1) // fails only if cancelled
	return l
}

// fill transposes the words into blocks whose shapes are set.
func (w *Words) fill(ctx context.Context, l *Layout, slots, threads int) error {
	rows := uint32(0)
	for b := range l.blocks {
		l.blocks[b].row = rows
		rows += l.blocks[b].rows()
	}
	l.data = pages.Make[byte](int(rows) * lanes.Width)
	plain := (w.alphabet.isASCII() || w.alphabet.keepsASCII) && !l.heads
	return parallel.For(ctx, len(l.blocks), threads, func(run *parallel.Run) error {
		var codes []byte
		var texts [lanes.Width]string
		for b := range run.All {
			if !l.blocks[b].fitsLanes() {
				continue
			}
			// Found in a loop of their own, the words' cache misses overlap.
			clear(texts[:])
			for lane := range min(lanes.Width, slots-b*lanes.Width) {
				if word := l.word(int32(b*lanes.Width + lane)); word != Vacant {
					texts[lane] = w.Text(word)
				}
			}
			data := l.rowsOf(l.blocks[b])
			if plain && lanes.PutASCII(kernels.Active(), data, &texts, 0) {
				continue
			}
			clear(data)
			for lane, text := range &texts {
				if codes = w.AppendCodes(codes[:0], text); l.heads {
					codes = codes[:min(len(codes), headLength)]
					slices.Reverse(codes)
				}
				lanes.Put(data, lane, codes)
			}
		}
		return nil
	})
}
