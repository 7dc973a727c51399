package fst

import (
	"errors"
	"math/bits"
	"unsafe"

	"github.com/blevesearch/vellum"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A walker is a [vellum.Automaton]. vellum goes depth first, so a state is only
// its depth in bytes, and what it stands for is on a stack.
type walker struct {
	*engine
	fst         *vellum.FST
	keys, ranks vellum.FSTIterator
	collector   *search.Collector
	err         error

	query string
	table table
	stack []step
	key   []byte
	text  []byte
}

// A step is the walk's state after one more byte.
type step struct {
	letters int  // whole ones so far
	letter  rune // the bits so far of the next
	missing int  // bytes of it
	// distance is the table's, to the path or with Prefix to its closest prefix.
	distance int32
}

const dead = -1

func (e *engine) NewWalker() search.Walker[string] { return e.newWalker() }

func (e *engine) newWalker() *walker {
	return &walker{engine: e, table: table{swaps: e.Metric == metrics.OSA || e.Metric == metrics.Damerau}}
}

// tableIsExact reports whether the table holds the metric itself. For the
// others it only picks candidates.
func (e *engine) tableIsExact() bool {
	return e.Metric == metrics.Levenshtein || e.Metric == metrics.OSA
}

// radius returns the distance in the table that covers so many of the metric's edits.
func (t Transducer) radius(edits int) int {
	switch t.Metric {
	case metrics.Damerau:
		return edits + edits/2 // a swap across a gap is 2 or more, and one more by OSA
	case metrics.LCS:
		return 2 * edits
	}
	return edits
}

func (w *walker) Walk(query string, c *search.Collector) error {
	return w.walkUpTo(wordstore.Unlimited, query, c)
}

// walkUpTo is Walk, but may leave out entries that are more than most edits away.
func (w *walker) walkUpTo(most int, query string, c *search.Collector) error {
	if w.fst, w.err = w.load(); w.err != nil || len(w.order) == 0 {
		return w.err
	}
	c.SetOrder(w.order)
	w.collector, w.query = c, query
	w.table.query = edit.AppendLetters(w.table.query[:0], query)
	everything := len(w.table.query)
	if !w.Prefix {
		everything = max(everything, int(w.longest))
	}
	reach := func() int { return min(wordstore.Reach(c), everything, most) }
	// The nearest few are sought ever further out.
	for done := -1; done < reach() && w.err == nil; {
		if done += 1 + max(done, 0)/2; c.Count() == 0 || done > reach() {
			done = reach()
		}
		w.walk(min(w.radius(done), everything))
	}
	return w.err
}

func (w *walker) walk(radius int) {
	w.table.start(radius)
	w.stack = append(w.stack[:0], step{distance: w.table.whole(0)})
	err := w.keys.Reset(w.fst, nil, nil, w)
	for ; err == nil; err = w.keys.Next() {
		key, rank := w.keys.Current()
		w.offer(&w.stack[len(key)], rank, rank+1)
	}
	w.check(err)
}

func (w *walker) check(err error) {
	if err != nil && !errors.Is(err, vellum.ErrIteratorDone) {
		w.err = err
	}
}

func (w *walker) Start() int               { return 0 }
func (w *walker) CanMatch(depth int) bool  { return depth != dead }
func (w *walker) WillAlwaysMatch(int) bool { return false }
func (w *walker) IsMatch(depth int) bool   { return w.stack[depth].distance < w.table.tooFar() }

func (w *walker) Accept(depth int, b byte) int {
	s := w.stack[depth]
	if s.missing > 0 {
		s.letter, s.missing = s.letter<<6|rune(b&0x3f), s.missing-1
	} else {
		ones := bits.LeadingZeros8(^b)
		s.letter, s.missing = rune(b&(0x7f>>ones)), max(ones-1, 0)
	}
	w.key = append(w.key[:depth], b)
	if s.missing == 0 && !w.enter(&s) {
		return dead
	}
	w.stack = append(w.stack[:depth+1], s)
	return depth + 1
}

// enter adds a step's letter to the path, and reports whether to go on below it.
func (w *walker) enter(s *step) bool {
	s.letters++
	least, whole := w.table.extend(s.letters, s.letter), w.table.whole(s.letters)
	if !w.Prefix {
		s.distance = whole
		return least < w.table.tooFar()
	}
	s.distance = min(s.distance, whole)
	if least < w.table.tooFar() && (least < s.distance || !w.tableIsExact()) {
		return true
	}
	// No longer prefix is closer, so every key below is at the same distance.
	if s.distance < w.table.tooFar() {
		w.offer(s, w.rankFrom(w.key), w.rankFrom(append(w.key, 0xff)))
	}
	return false
}

// rankFrom returns the rank of the first key that is not before key.
func (w *walker) rankFrom(key []byte) uint64 {
	if err := w.ranks.Reset(w.fst, key, nil, nil); err != nil {
		w.check(err)
		return uint64(w.fst.Len())
	}
	_, rank := w.ranks.Current()
	return rank
}

// offer offers the entries with ranks from first up to end, at the distance of a step.
func (w *walker) offer(s *step, first, end uint64) {
	distance := int(s.distance)
	if !w.tableIsExact() {
		w.text = appendEntry(w.text[:0], w.table.path[:s.letters])
		text := unsafe.String(unsafe.SliceData(w.text), len(w.text))
		if w.Prefix {
			distance = metrics.Prefix{Edit: w.Metric}.Distance(w.query, text)
		} else {
			distance = w.Metric.Distance(w.query, text)
		}
		// Past the radius, a longer prefix may still be closer: a wider walk will tell.
		if distance == metrics.Infinite || w.Prefix && w.table.radius < min(w.radius(distance), len(w.table.query)) {
			return
		}
	}
	w.collector.Spend(1)
	for slot, end := w.firstSlot(first), w.firstSlot(end); slot < end; slot++ {
		w.collector.Offer(slot, float64(distance))
	}
}
