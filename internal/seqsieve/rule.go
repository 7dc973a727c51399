package seqsieve

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/stripe"
	"github.com/fuzzy/fuzzy/search"
)

// A Rule defines the edits from a query to a target. The zero value aligns the
// whole query with the closest part of the target.
type Rule struct {
	Global      bool    // the whole target must be covered
	Hamming     bool    // substitutions only
	BothStrands bool    // the query's reverse complement counts too
	Overhang    int     // letters at each end of the query that may hang past the target for free
	Identity    float64 // if above 0, the least 1 - edits/len(query) of a match
}

// Unlimited is a limit that any alignment is within.
const Unlimited = math.MaxInt32

// Budget returns the most edits that Identity allows a query of some length.
// An empty query has no identity, so the budget is then -1.
func (r Rule) Budget(length int) int {
	if r.Identity <= 0 {
		return Unlimited
	}
	// One division rounds as the decimal did that Identity was read from.
	edits := min(length, int((1-r.Identity)*float64(length))+1)
	for edits >= 0 && !(float64(length-edits)/float64(length) >= r.Identity) {
		edits--
	}
	return edits
}

// WholeEdits returns the most edits within a limit of package search.
func WholeEdits(limit float64) int { return int(math.Floor(max(-1, min(limit, Unlimited)))) }

// A band is the diagonals from lo to hi. An alignment is on diagonal k where it
// pairs letter i of the query with letter i+k of the target.
type band struct{ lo, hi int }

var everywhere = band{-Unlimited, math.MaxInt >> 2}

func (r Rule) options(b band) edit.Options {
	if r.Global {
		return edit.Options{Overhang: r.Overhang}
	}
	return edit.Options{Mode: edit.Infix, Overhang: r.Overhang, Banded: b != everywhere, Lo: b.lo, Hi: b.hi}
}

// lengthEdits returns the edits that the two lengths alone force.
func (r Rule) lengthEdits(query, target int) int {
	if r.Global && target > query {
		return target - query
	}
	return max(0, query-2*min(r.Overhang, query)-target)
}

// distance measures one strand. Above limit, the result is not exact.
func (r Rule) distance(aligner *edit.Aligner[byte], query, target string, b band, limit int) int {
	switch {
	case r.Hamming:
		edits, _ := r.slide(query, target, b, limit)
		return edits
	case r.Global && r.Overhang == 0 && len(query) <= 64:
		return edit.LevenshteinCodes(Bytes(query), Bytes(target), limit)
	}
	return aligner.Distance(Bytes(query), Bytes(target), limit, r.options(b))
}

// slide returns the first diagonal with the fewest mismatches, or limit+1.
func (r Rule) slide(query, target string, b band, limit int) (edits, diagonal int) {
	m, n, hang := len(query), len(target), min(r.Overhang, len(query))
	b = band{max(b.lo, -hang), min(b.hi, n-m+hang)}
	if r.Global {
		b = band{max(b.lo, n-m), min(b.hi, 0)}
	}
	edits = limit + 1
	for k := b.lo; k <= b.hi && edits > 0; k++ {
		found := edits
		if last := min(b.hi, n-m); 0 <= k && k < last { // none of these diagonals hangs
			if place, mismatches := stripe.FirstUngapped(query, target[k:last+m], edits-1); place < 0 {
				k = last
			} else {
				k, found = k+place, mismatches
			}
		} else {
			found = stripe.Mismatches(query[max(0, -k):min(m, n-k)], target[max(0, k):], edits-1)
		}
		if found < edits {
			edits, diagonal = found, k
		}
	}
	return edits, diagonal
}

// complements lists the complement of each byte from A to Z.
const complements = "TVGHEFCDIJMLKNOPQYSAUBWXRZ"

// AppendReverseComplement appends the minus strand of upper-case DNA to dst.
func AppendReverseComplement(dst []byte, letters string) []byte {
	dst = slices.Grow(dst, len(letters))
	minus := dst[len(dst):][:len(letters)]
	for i, c := range []byte(letters) {
		if c-'A' < 26 {
			c = complements[c-'A']
		}
		minus[len(minus)-1-i] = c
	}
	return dst[:len(dst)+len(letters)]
}

// strands holds a query and, if the rule has two, its reverse complement.
type strands struct {
	query  [2]string
	count  int
	buffer []byte
}

func (s *strands) reset(query string, both bool) {
	s.query[0], s.count = query, 1
	if both {
		s.buffer = AppendReverseComplement(s.buffer[:0], query)
		s.query[1], s.count = View(s.buffer), 2
	}
}

// Measure returns the rule for any index of package search. It is a metric, or
// bounded by one, if it is Global with no Overhang and no Identity.
func (r Rule) Measure() search.Measure[string] {
	metric := r.Global && r.Overhang == 0 && r.Identity <= 0
	measure := search.Pairwise(search.Traits{Metric: metric && !r.Hamming, Whole: true}, r.NewQuery)
	if metric && r.Hamming {
		return hammingMeasure{measure, r}
	}
	return measure
}

type hammingMeasure struct {
	search.Measure[string]
	rule Rule
}

func (h hammingMeasure) Bound() (search.Measure[string], func(float64) float64) {
	h.rule.Hamming = false
	return h.rule.Measure(), func(distance float64) float64 { return distance }
}

// NewQuery returns a query that measures by the rule.
func (r Rule) NewQuery() search.Query[string] { return &ruler{Rule: r} }

type ruler struct {
	Rule
	strands strands
	budget  int
	aligner edit.Aligner[byte]
}

func (r *ruler) Reset(query string) {
	r.strands.reset(query, r.BothStrands)
	r.budget = r.Budget(len(query))
}

func (r *ruler) Distance(target string, limit float64) float64 {
	best, most := math.Inf(1), min(r.budget, WholeEdits(limit))
	for _, query := range r.strands.query[:r.strands.count] {
		if most < 0 {
			break
		}
		if edits := r.distance(&r.aligner, query, target, everywhere, most); edits <= most {
			best, most = float64(edits), edits-1
		}
	}
	return best
}
