package sieve

import "github.com/fuzzy/fuzzy/internal/pages"

// Coding sets turns one long list into others. Were each a slice, the copies
// made as they grow would double the peak memory. Instead they are tapes of
// small chunks, and the chunks of a tape that has been read go to the others.

const (
	setChunkLen    = 1 << 10
	setLargestSlab = 1 << 20
)

type setChunk = [setChunkLen]uint64

// A setStock hands out chunks, which may hold old values.
type setStock struct {
	free     []*setChunk
	slab     []uint64
	slabSize int
}

func (s *setStock) take() *setChunk {
	if last := len(s.free) - 1; last >= 0 {
		chunk := s.free[last]
		s.free = s.free[:last]
		return chunk
	}
	if len(s.slab) == 0 {
		s.slabSize = min(max(4*s.slabSize, setChunkLen), setLargestSlab)
		s.slab = pages.Make[uint64](s.slabSize)
	}
	chunk := (*setChunk)(s.slab)
	s.slab = s.slab[setChunkLen:]
	return chunk
}

// A setTape is a list that grows at its end and is consumed from its start.
type setTape struct {
	stock      *setStock
	chunks     []*setChunk
	start, end int
}

func (t *setTape) at(i uint32) uint64 { return t.chunks[i/setChunkLen][i%setChunkLen] }

func (t *setTape) room() []uint64 {
	if t.end == len(t.chunks)*setChunkLen {
		t.chunks = append(t.chunks, t.stock.take())
	}
	return t.chunks[len(t.chunks)-1][uint(t.end)%setChunkLen:]
}

func (t *setTape) push(value uint64) {
	t.room()[0] = value
	t.end++
}

func (t *setTape) write(values []uint64) {
	for len(values) > 0 {
		n := copy(t.room(), values)
		t.end, values = t.end+n, values[n:]
	}
}

// pieces yields the next n values, without consuming them.
func (t *setTape) pieces(n int) func(yield func([]uint64) bool) {
	return func(yield func([]uint64) bool) {
		for at, end := t.start, t.start+n; at < end; {
			piece := t.chunks[at/setChunkLen][at%setChunkLen:]
			piece = piece[:min(len(piece), end-at)]
			if at += len(piece); !yield(piece) {
				return
			}
		}
	}
}

// drop consumes the next n values.
func (t *setTape) drop(n int) {
	t.stock.free = append(t.stock.free, t.chunks[t.start/setChunkLen:(t.start+n)/setChunkLen]...)
	t.start += n
}
