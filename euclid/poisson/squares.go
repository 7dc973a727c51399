package poisson

import (
	"math/bits"
	"math/rand/v2"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
)

// levels is how many times a cell can be quartered, counting the cell itself.
const levels = 32

// cached is how many squares or cells stay near the processor by themselves.
const cached = 1 << 15

// A square is a part of a cell: the x-th across and the y-th up at its level.
type square struct{ cell, x, y uint32 }

// squares holds the squares that may have room, and deals them with a chance in
// proportion to their area. Each level's list is kept in random order, so its last
// is a fair pick, and the picks to come are known in time to load their cells.
type squares struct {
	random      rand.PCG
	lists       [levels][]square
	first, last int // no level outside these has a square
	// places are drawn some additions ahead, in time to load those parts of a list.
	places [levels][8]uint64
	added  [levels]uint8
}

func (s *squares) start(seed uint64, columns, rows int) {
	s.random.Seed(seed, 0x9e3779b97f4a7c15)
	for level := range s.places {
		for i := range s.places[level] {
			s.places[level][i] = s.random.Uint64()
		}
	}
	s.lists[0], s.lists[1] = pages.Make[square](columns * rows)[:0], pages.Make[square](columns * rows)[:0]
	for row := range rows {
		for column := range columns {
			s.add(0, square{cell: uint32(row*(columns+2*reach) + column)})
		}
	}
}

func (s *squares) uniform() float64 { return float64(int64(s.random.Uint64()>>11)) * 0x1p-53 }

func (s *squares) add(level int, q square) {
	list := append(s.lists[level], q)
	place := &s.places[level][s.added[level]%8]
	at, _ := bits.Mul64(*place, uint64(len(list)))
	list[len(list)-1], list[at] = list[at], q
	*place, s.added[level] = s.random.Uint64(), s.added[level]+1
	if later, _ := bits.Mul64(*place, uint64(len(list))); len(list) > cached {
		prefetch.Slice(list[later:min(int(later)+6, len(list))])
	}
	s.lists[level], s.last = list, max(s.last, level)
}

func (s *squares) pickLevel() (level int, ok bool) {
	for ; len(s.lists[s.first]) == 0; s.first++ {
		if s.lists[s.first] = nil; s.first == s.last {
			return 0, false
		}
	}
	var upTo [levels]float64
	total, area := 0.0, 1.0
	for level := s.first; level <= s.last; level++ {
		total += float64(area * float64(len(s.lists[level])))
		upTo[level], area = total, area/4
	}
	level = s.first
	for at := s.uniform() * total; upTo[level] <= at; {
		level++
	}
	return level, true
}

func (s *squares) take(level int) square {
	list := s.lists[level]
	s.lists[level] = list[:len(list)-1]
	return list[len(list)-1]
}

// upcoming returns a square that the level will most likely deal soon.
func (s *squares) upcoming(level int) (square, bool) {
	const lead = 4
	if list := s.lists[level]; len(list) >= lead {
		return list[len(list)-lead], true
	}
	return square{}, false
}
