package spell

import (
	"cmp"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
	"github.com/fuzzy/fuzzy/spell/internal/syntax"
)

// A neighbour is the word on one side of a suspect, if there is one.
type neighbour struct {
	word string
	id   int // in the main lexicon, or -1
}

// A choice is a candidate in the place of one suspect.
type choice struct {
	*option
	support float32 // from the neighbours and from the rest of the text
	suits   bool    // it is known to go with a neighbour
}

// An option is a candidate, with what is asked of it in every place.
type option struct {
	rank.Candidate
	shape rank.Shape
	shift float32 // of the odds, were it the best
	trace trace   // or 0 if it is no one token, and so gets the benefit of the doubt
}

// The weights of the support for a choice, in nats.
const (
	affinityWeight = 0.75
	uncountedPair  = -0.3
	boundWeight    = 0.45 // of how far below 0 the affinity of such a pair must be

	usedSupport     = 1   // the text has the word
	frequencyWeight = 0.5 // of how much more often it does than other texts
	pairSupport     = 1.5 // the text has it beside the same neighbour
	mostUsage       = 5   // those three seldom give more
)

// weighNeighbours lists the choices of a hearing, and reports whether any could
// lead to a finding.
func (r *reader) weighNeighbours(h *hearing) bool {
	x := r.Lexicons[0]
	for _, n := range [...]*neighbour{&h.left, &h.right} {
		if n.id = -1; n.word != "" {
			var key [2 * longestNeighbour]byte
			n.id, _ = x.Find(lexicon.View(lexicon.AppendKey(key[:0], lexicon.Normalize(n.word))))
			h.odds += otherNeighbourShift + shiftIf(n.id >= 0, knownNeighbourShift-otherNeighbourShift)
		} else if !r.isSource && h.kind() == syntax.Prose {
			h.odds += otherNeighbourShift
		}
	}
	first, hopeful := len(r.choices), r.all
	for i := range h.options {
		c := choice{option: &h.options[i], support: shiftIf(h.options[i].trace == 0, usedSupport)}
		c.pair(x, h.left.id, c.First)
		c.pair(x, c.Last, h.right.id)
		r.choices = append(r.choices, c)
		hopeful = hopeful || !r.clears(h.odds+c.shift+supportWeight*min(c.support+mostUsage, mostSupport))
	}
	if h.choices = r.choices[first:]; !hopeful {
		r.choices = r.choices[:first]
	}
	return hopeful
}

func (c *choice) pair(x *lexicon.Lexicon, first, second int) {
	if first < 0 || second < 0 || !x.HasPairs() {
		return
	}
	if nats, known := x.Affinity(first, second); known {
		c.support, c.suits = c.support+affinityWeight*nats, c.suits || nats > 0
	} else {
		c.support += uncountedPair + boundWeight*min(max(x.MostAffinity(first, second)-1, -4), 0)
	}
}

// weighUsage supports the choices that the text itself uses: a writer keeps to
// some words, and to some phrases.
func (r *reader) weighUsage() {
	if len(r.choices) == 0 {
		return
	}
	each := func(visit func(c *choice, left, right trace)) {
		for i := range r.hearings {
			h := &r.hearings[i]
			left, right := traceOf(h.left.word), traceOf(h.right.word)
			for j := range h.choices {
				if c := &h.choices[j]; c.trace != 0 {
					visit(c, left, right)
				}
			}
		}
	}
	r.tally.reset(3 * len(r.choices))
	each(func(c *choice, left, right trace) { r.tally.wantBetween(left, c.trace, right) })
	r.tally.count(r.traces)
	// The text's own counts weigh as much as the language's at this length.
	const trusted = 3000
	length := 1 + float64(len(r.traces))/trusted
	each(func(c *choice, left, right trace) {
		count := r.tally.of(c.trace).count
		c.support += frequencyWeight*float32(math.Log((1+float64(count)*math.Exp(float64(c.Cost))/trusted)/length)) + shiftIf(count > 0, usedSupport)
		for _, pair := range [...]*sightings{r.tally.find(left, c.trace), r.tally.find(c.trace, right)} {
			if pair.count > 0 {
				c.support, c.suits = c.support+pairSupport, true
			}
		}
	})
}

// merit is the logarithm of a choice's chance, but for a constant. The scores of
// candidates carry the noise of the pairs that they were fitted to, so this comes
// from the plain noisy channel.
func (c *choice) merit() float32 {
	const slipTrust, costTrust, editCost, swapMerit = 0.75, 0.65, 2, 1.2
	return c.support - slipTrust*c.Slip - costTrust*c.Cost - editCost*float32(c.Edits) + shiftIf(c.shape == rank.Swap, swapMerit)
}

// choose puts the best choice first, and adds what it shows to the odds.
func (h *hearing) choose() {
	if len(h.choices) == 0 {
		h.odds = hopelessOdds
		return
	}
	slices.SortStableFunc(h.choices, func(a, b choice) int { return cmp.Compare(a.Score-a.support, b.Score-b.support) })
	best, total := &h.choices[0], 0.0
	for i := range h.choices {
		total += math.Exp(float64(h.choices[i].merit() - best.merit()))
	}
	h.share, h.odds = float32(1/total), h.odds+best.shift+supportWeight*min(best.support, mostSupport)
}
