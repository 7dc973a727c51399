package seqsieve

import (
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/stripe"
)

// A Finder searches an index by one rule. It belongs to one goroutine.
type Finder struct {
	// Verified counts the places that have been measured.
	Verified int

	index   *Index
	rule    Rule
	admits  func(target int32) bool
	strands strands
	stocks  []*stock
	ledger  ledger
	fine    *Finder // of the finer index

	queued   [2][]Hit // by strand; Edits is a lower bound
	scanners [2]stripe.Scanner
	prepared [2]bool
	windows  []stripe.Window
	aligner  edit.Aligner[byte]
	runs     []edit.Run
}

// NewFinder returns a finder.
func (x *Index) NewFinder(rule Rule) *Finder {
	f := &Finder{index: x, rule: rule}
	f.ledger.at = make([]int32, x.Targets.Len())
	for _, c := range []*census{&x.short.census, &x.long.census} {
		for strand := range 2 {
			if c.Targets > 0 && (strand == 0 || rule.BothStrands) {
				f.stocks = append(f.stocks, &stock{finder: f, census: c, long: c == &x.long.census, strand: strand})
			}
		}
	}
	return f
}

// Find returns the targets within limit edits of query, by edits and then in
// their own order: the first count of them, or all if count is 0. If admits is
// not nil, only the targets that it passes count. The hits are valid until the
// next call.
func (f *Finder) Find(query string, limit, count int, admits func(target int32) bool) []Hit {
	if f.isPrimer(query) {
		return f.findPrimer(query, limit, count, admits)
	}
	return f.find(query, limit, count, admits)
}

func (f *Finder) find(query string, limit, count int, admits func(target int32) bool) []Hit {
	limit = min(limit, f.rule.Budget(len(query)))
	if !f.rule.Global || f.rule.Hamming {
		limit = min(limit, len(query))
	}
	if limit < 0 {
		return nil
	}
	f.ledger.reset(limit, count)
	f.strands.reset(query, f.rule.BothStrands)
	f.admits, f.prepared = admits, [2]bool{}
	for _, s := range f.stocks {
		s.begin()
	}
	for from, open := 0, true; open && from <= f.ledger.limit; {
		upTo := f.ledger.limit
		if f.ledger.wanted > 0 {
			upTo = min(upTo, from+from/4)
		}
		open = false
		for _, s := range f.stocks {
			if from <= f.ledger.limit {
				s.deal(from, upTo)
				open = open || !s.done
			}
		}
		from = upTo + 1
	}
	return f.ledger.close(count)
}

// Align returns a best alignment of a hit of query, and whether it is of the
// reverse complement. That is the leftmost one on the first strand that has
// one, however the hit was found. Its runs are valid until the next call.
func (f *Finder) Align(query string, hit Hit) (found edit.Alignment, minus bool) {
	f.strands.reset(query, f.rule.BothStrands && hit.strand == 1)
	found, ok := f.align(f.strands.query[hit.strand], hit)
	if ok {
		return found, hit.strand == 1
	}
	f.strands.reset(query, true)
	found, _ = f.align(f.strands.query[1], hit)
	return found, true
}

func (f *Finder) align(query string, hit Hit) (edit.Alignment, bool) {
	if f.rule.Hamming {
		target := f.index.around(hit.Target, hit.band, query)
		edits, diagonal := f.rule.slide(query, target, hit.band, hit.Edits)
		if edits > hit.Edits {
			return edit.Alignment{}, false
		}
		return f.ungapped(query, target, diagonal, edits), true
	}
	// The end moves right while that costs nothing, so the band must not stop it.
	for b, margin := hit.band, 2*hit.Edits+1; ; margin *= 4 {
		if b != everywhere {
			b.hi += margin
		}
		found, ok := f.aligner.Align(Bytes(query), Bytes(f.index.around(hit.Target, b, query)), hit.Edits, f.rule.options(b))
		if !ok || found.TargetEnd-found.QueryEnd+hit.Edits < b.hi {
			return found, ok
		}
	}
}

func (f *Finder) ungapped(query, target string, diagonal, edits int) edit.Alignment {
	start, end := max(0, -diagonal), min(len(query), len(target)-diagonal)
	f.runs = f.runs[:0]
	for i := start; i < end; i++ {
		op := edit.Match
		if query[i] != target[i+diagonal] {
			op = edit.Substitute
		}
		if len(f.runs) == 0 || f.runs[len(f.runs)-1].Op != op {
			f.runs = append(f.runs, edit.Run{Op: op})
		}
		f.runs[len(f.runs)-1].Len++
	}
	return edit.Alignment{
		Distance: edits, QueryStart: start, QueryEnd: end,
		TargetStart: start + diagonal, TargetEnd: end + diagonal, Runs: f.runs,
	}
}
