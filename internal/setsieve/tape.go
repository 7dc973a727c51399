package setsieve

import "github.com/fuzzy/fuzzy/internal/pages"

// Coding sets turns one long list into others. Were each a slice, the copies
// made as they grow would double the peak memory. Instead they are tapes of
// small chunks, and the chunks of a tape that has been read go to the others.

const (
	chunkLen  = 1 << 10
	usualSlab = 1 << 20
)

type chunk = [chunkLen]uint64

// A stock hands out chunks, which may hold old values.
type stock struct {
	free []*chunk
	slab []uint64
	made int // values, in all slabs
}

func (s *stock) take() *chunk {
	if last := len(s.free) - 1; last >= 0 {
		chunk := s.free[last]
		s.free = s.free[:last]
		return chunk
	}
	if len(s.slab) == 0 {
		// The ends of a slab get no large pages, so slabs keep growing with the stock.
		size := max(min(3*s.made+chunkLen, usualSlab), s.made/8/chunkLen*chunkLen)
		s.slab, s.made = pages.Make[uint64](size), s.made+size
	}
	chunk := (*chunk)(s.slab)
	s.slab = s.slab[chunkLen:]
	return chunk
}

// A tape is a list that grows at its end and is consumed from its start.
type tape struct {
	stock      *stock
	chunks     []*chunk
	start, end int
}

func (t *tape) at(i uint32) uint64 { return t.chunks[i/chunkLen][i%chunkLen] }

func (t *tape) room() []uint64 {
	if t.end == len(t.chunks)*chunkLen {
		t.chunks = append(t.chunks, t.stock.take())
	}
	return t.chunks[len(t.chunks)-1][uint(t.end)%chunkLen:]
}

func (t *tape) push(value uint64) {
	t.room()[0] = value
	t.end++
}

func (t *tape) write(values []uint64) {
	for len(values) > 0 {
		n := copy(t.room(), values)
		t.end, values = t.end+n, values[n:]
	}
}

// pieces yields the next n values, without consuming them.
func (t *tape) pieces(n int) func(yield func([]uint64) bool) {
	return func(yield func([]uint64) bool) {
		for at, end := t.start, t.start+n; at < end; {
			piece := t.chunks[at/chunkLen][at%chunkLen:]
			piece = piece[:min(len(piece), end-at)]
			if at += len(piece); !yield(piece) {
				return
			}
		}
	}
}

// drop consumes the next n values.
func (t *tape) drop(n int) {
	t.stock.free = append(t.stock.free, t.chunks[t.start/chunkLen:(t.start+n)/chunkLen]...)
	t.start += n
}
