package metrics

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
)

// Closest returns the position of the entry in list that is nearest to the
// query, the first on a tie, and its distance. ok is false if none lies at a
// finite distance. It takes the list as it is; for more than a few queries,
// build an index.
func (e Edit) Closest(query string, list []string) (position, distance int, ok bool) {
	f := finder{list: list, distance: wholeQuery[string]{e.Prepare(query)}.Distance}
	if e == LCS {
		f.metric, f.edits = lanes.Indel, func(a, b int) int { return 2*min(wholeLimit(f.best), a+b) - max(a-b, b-a) }
	} else {
		f.metric, f.edits = e.inLanes(), func(_, _ int) int { return wholeLimit(f.best) }
	}
	if !f.find(query) {
		return 0, 0, false
	}
	return f.position, int(f.best), true
}

// Closest is [Edit.Closest] for the highest score.
func (s Score) Closest(query string, list []string) (position int, score float64, ok bool) {
	q := s.Prepare(query)
	f := finder{list: list, distance: func(text string, limit float64) float64 { return 0 - q.from(text, 0-limit) }}
	if s == Ratio {
		f.metric, f.edits = lanes.Indel, func(a, b int) int { return budget(a+b, -f.best) }
	}
	if !f.find(query) {
		return 0, 0, false
	}
	return f.position, 0 - f.best, true
}

// A finder seeks the one best entry of a list that nobody has prepared.
type finder struct {
	list     []string
	distance func(text string, limit float64) float64
	// edits, if not nil, returns how far under metric an entry of length b may
	// lie from a query of length a, and still be as good as the best.
	edits  func(a, b int) int
	metric lanes.Metric

	position int
	best     float64

	length  int // of the query
	query   *lanes.Query
	batch   lanes.Batch
	waiting []int // entries of one size, all ASCII
}

// finderBlocks of entries are measured under one limit.
const finderBlocks = 4

// find goes outwards from the query's size. The best is likely to be near, and
// then length alone turns most of the others away.
func (f *finder) find(query string) bool {
	f.position, f.best = len(f.list), math.MaxFloat64
	const sizes = lanes.MaxLength + 2 // the last is for all that are longer
	var first [sizes]int              // of each size's entries, counted from 1
	next := make([]int, len(f.list))
	for i := len(f.list) - 1; i >= 0; i-- {
		size := min(len(f.list[i]), sizes-1)
		next[i], first[size] = first[size], i+1
	}
	f.prepareLanes(query)
	for step := range 2 * sizes {
		size := min(len(query), sizes-1) + (step+1)/2*(step%2*2-1)
		if size < 0 || size >= sizes || first[size] == 0 {
			continue
		}
		inLanes := f.query != nil && f.length+size <= lanes.MaxLength
		inReach := inLanes && f.reach(size) >= 0
		if inLanes && !inReach && size < f.length {
			continue // no entry has more letters than bytes
		}
		for i := first[size] - 1; i >= 0; i = next[i] - 1 {
			if !inLanes || !isASCII(f.list[i]) {
				f.try(i)
			} else if inReach {
				if f.waiting = append(f.waiting, i); len(f.waiting) == finderBlocks*lanes.Width {
					f.sift(size)
				}
			}
		}
		f.sift(size)
	}
	return f.position < len(f.list)
}

// prepareLanes codes ASCII as lanes.PutASCII does.
func (f *finder) prepareLanes(query string) {
	if f.length = countLetters(query); f.edits == nil || f.length > lanes.MaxLength || len(f.list) < lanes.Width {
		return
	}
	codes := make([]byte, f.length)
	for i, letter := range edit.AppendLetters(nil, query) {
		if letter < utf8.RuneSelf {
			codes[i] = lanes.ASCIICode(byte(letter))
		}
	}
	f.query = lanes.NewQuery(kernels.Active())
	f.query.Reset(codes)
}

// reach returns the most edits that matter for ASCII entries of a size, or -1.
func (f *finder) reach(size int) int {
	edits, gap := f.edits(f.length, size), max(size-f.length, f.length-size)
	if edits < gap || gap > 0 && f.metric == lanes.Hamming {
		return -1
	}
	return edits
}

// sift measures the waiting entries in lanes, and tries those that have a chance.
func (f *finder) sift(size int) {
	waiting := f.waiting
	if f.waiting = f.waiting[:0]; len(waiting) == 0 || f.reach(size) < 0 {
		return
	}
	var words [finderBlocks * lanes.Width]string
	for k, i := range waiting {
		words[k] = f.list[i]
	}
	f.batch.PutASCII(words[:len(waiting)])
	f.query.Measure(f.metric, &f.batch, f.reach(size))
	for block := range f.batch.Rows {
		for hits := f.query.Hits(block); hits != 0; hits &= hits - 1 {
			lane := bits.TrailingZeros32(hits)
			if k := block*lanes.Width + lane; k < len(waiting) && f.query.Distance(block, lane) <= f.reach(size) {
				f.try(waiting[k])
			}
		}
	}
}

func (f *finder) try(i int) {
	limit := f.best
	if i > f.position {
		limit = math.Nextafter(limit, -2)
	}
	if distance := f.distance(f.list[i], limit); distance <= limit {
		f.position, f.best = i, distance
	}
}
