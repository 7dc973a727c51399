package metrics

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
)

// Closest returns the position of the entry in list that is nearest to the
// query, the first on a tie, and its distance. ok is false if none lies at a
// finite distance. It takes the list as it is; for more than a few queries,
// build an index.
func (e Edit) Closest(query string, list []string) (position, distance int, ok bool) {
	f, q := finders.Get().(*finder), editQueries.Get().(*EditQuery)
	defer f.release()
	defer editQueries.Put(q)
	q.edit = e
	q.Reset(query)
	f.list, f.distance = list, wholeQuery[string]{q}.Distance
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
	f, q := finders.Get().(*finder), s.Prepare(query)
	defer f.release()
	f.list, f.distance = list, func(text string, limit float64) float64 { return 0 - q.from(text, 0-limit) }
	if s == Ratio {
		f.metric, f.edits = lanes.Indel, func(a, b int) int { return wordstore.Budget(a+b, -f.best) }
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

	order   []int // the entries, by their size in bytes
	length  int   // of the query
	inLanes bool
	query   *lanes.Query
	batch   lanes.Batch
}

const (
	finderBlocks = 4                   // are measured under one limit
	finderSizes  = lanes.MaxLength + 2 // the last is for all that are longer
)

var finders = sync.Pool{New: func() any { return &finder{query: lanes.NewQuery(kernels.Active())} }}

func (f *finder) release() {
	f.list, f.distance, f.edits = nil, nil, nil
	finders.Put(f)
}

// find goes outwards from the query's size. The best is likely to be near, and
// then length alone turns most of the others away.
func (f *finder) find(query string) bool {
	f.position, f.best = len(f.list), math.MaxFloat64
	starts := f.sortBySize()
	f.prepareLanes(query)
	for step := range 2 * finderSizes {
		size := min(len(query), finderSizes-1) + (step+1)/2*(step%2*2-1)
		if 0 <= size && size < finderSizes && starts[size] < starts[size+1] {
			f.visit(size, f.order[starts[size]:starts[size+1]])
		}
	}
	return f.position < len(f.list)
}

// sortBySize sets order, and returns where each size starts in it.
func (f *finder) sortBySize() (starts [finderSizes + 1]int) {
	list, order := f.list, slices.Grow(f.order[:0], len(f.list))[:len(f.list)]
	for _, entry := range list {
		starts[min(len(entry), finderSizes-1)]++
	}
	for size := range finderSizes {
		starts[size+1] += starts[size]
	}
	for i := len(list) - 1; i >= 0; i-- {
		start := &starts[min(len(list[i]), finderSizes-1)]
		*start--
		order[*start] = i
	}
	f.order = order
	return starts
}

func (f *finder) visit(size int, entries []int) {
	inLanes := f.inLanes && f.length+size <= lanes.MaxLength
	for some := range slices.Chunk(entries, finderBlocks*lanes.Width) {
		inReach := inLanes && f.reach(size) >= 0
		if inLanes && !inReach && size < f.length {
			return // no entry has more letters than bytes
		}
		if inReach && f.sift(some, size) || inLanes && !inReach && allASCII(f.list, some, size) {
			continue
		}
		if some = f.tryOthers(some, inLanes); len(some) > 0 && f.reach(size) >= 0 {
			f.sift(some, size)
		}
	}
}

// allASCII reports whether some entries of one size are. It has no branch that
// depends on them, so their cache misses overlap.
func allASCII(list []string, some []int, size int) bool {
	var all uint64
	switch {
	case size >= 8:
		for at := 0; at < size; at += 16 {
			first, second := min(at, size-8), min(at+8, size-8)
			for _, i := range some {
				all |= eightBytes(list[i][first:first+8]) | eightBytes(list[i][second:second+8])
			}
		}
	case size >= 4:
		for _, i := range some {
			all |= uint64(fourBytes(list[i]) | fourBytes(list[i][size-4:]))
		}
	case size > 0:
		for _, i := range some {
			all |= uint64(list[i][0] | list[i][size/2] | list[i][size-1])
		}
	}
	return all&highBits == 0
}

// tryOthers tries the entries that the lanes cannot take, and returns the rest.
func (f *finder) tryOthers(entries []int, inLanes bool) []int {
	rest := entries[:0]
	for _, i := range entries {
		if inLanes && edit.IsASCII(f.list[i]) {
			rest = append(rest, i)
		} else {
			f.try(i)
		}
	}
	return rest
}

// asciiMark makes a letter its code, so that even NUL has one.
const asciiMark = 0x80

func (f *finder) prepareLanes(query string) {
	f.length = edit.CountLetters(query)
	if f.inLanes = f.edits != nil && f.length <= lanes.MaxLength && len(f.list) >= lanes.Width; !f.inLanes {
		return
	}
	codes := make([]byte, f.length)
	for i, letter := range edit.AppendLetters(nil, query) {
		if letter < utf8.RuneSelf {
			codes[i] = byte(letter) | asciiMark
		}
	}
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

// sift measures entries of one size in lanes, and tries those that have a chance.
// It does nothing unless all are ASCII.
func (f *finder) sift(entries []int, size int) (ascii bool) {
	b, blockBytes := &f.batch, (size+1)*lanes.Width
	b.Data, b.Rows = slices.Grow(b.Data[:0], finderBlocks*blockBytes), b.Rows[:0]
	b.Longest, b.Uniform = size, true
	var words [lanes.Width]string
	for some := range slices.Chunk(entries, lanes.Width) {
		for lane := range words {
			words[lane] = f.list[some[min(lane, len(some)-1)]]
		}
		start := len(b.Data)
		b.Data, b.Rows = b.Data[:start+blockBytes], append(b.Rows, uint32(start/lanes.Width))
		if !lanes.PutASCII(kernels.Active(), b.Data[start:], &words, asciiMark) {
			return false
		}
	}
	f.query.Measure(f.metric, &f.batch, f.reach(size))
	for block := range f.batch.Rows {
		for hits := f.query.Hits(block); hits != 0; hits &= hits - 1 {
			lane := bits.TrailingZeros32(hits)
			if k := block*lanes.Width + lane; k < len(entries) && f.query.Distance(block, lane) <= f.reach(size) {
				f.try(entries[k])
			}
		}
	}
	return true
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
