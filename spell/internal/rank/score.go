package rank

import (
	"math"

	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// The costs of slips that keys do not show, in nats.
const (
	firstMarkCost = 2   // an accent or apostrophe left out or misplaced
	nextMarkCost  = 0.6 // who leaves out one leaves out the rest
	commonPhrase  = 11  // the cost of a usual pair of words
)

// consider scores the spellings of one key, unless a bound rules them out.
func (r *Ranker) consider(layer, ring, id, distance int) {
	if r.met[id/64]>>(id%64)&1 != 0 {
		return
	}
	r.met[id/64] |= 1 << (id % 64)
	r.scored = append(r.scored, id)
	x, w := r.Lexicons[layer], &r.scale.Weights
	r.forms = x.AppendForms(r.forms[:0], id)
	commonest := r.forms[0]
	margin := r.reach.margin
	if ring > twoEdits && !r.explain {
		margin = min(margin, farMargin)
	}
	room := r.best + margin - w[wordCost]*r.cost(layer, commonest) - w[wordLevel]*float32(commonest.Level())
	edits := distance
	if bySound(ring) {
		edits = min(ring, 3) // nearer ones were met before
		room -= w[soundEdits] * float32(distance)
	}
	if room < r.scale.LeastSlip[edits] {
		return
	}
	key := x.Key(id)
	if bySound(ring) {
		if edits = r.letters.OSA(key, math.MaxInt); room < r.scale.LeastSlip[min(edits, farEdits)] {
			return
		}
	}
	if edits > 1 && edits > (r.length+len(key))/3 || edits >= r.length && edits > 0 && r.length > 1 {
		return // too little is left of the word
	}
	var f features
	r.compare(&f, key, edits)
	c := Candidate{Key: key, Edits: edits, Words: 1, First: -1, Last: -1, ring: ring}
	if layer == 0 {
		c.First, c.Last = id, id
	}
	for _, c.Form = range r.forms {
		if !c.Form.Is(lexicon.Offensive) {
			c.Cost, c.Slip = r.cost(layer, c.Form), f[slipCost]+r.markCost(c.Form, key, edits)
			r.offer(c, f)
		}
	}
}

// farMargin keeps far candidates only as rivals of the best, not to fill a list.
const farMargin = 4

// compare sets the features that depend only on the two keys.
func (r *Ranker) compare(f *features, key string, edits int) {
	if r.model == nil {
		f[slipCost] = r.neutral.Cost(key)
		return
	}
	if edits == 0 {
		return
	}
	syllables, sound := r.other.set(key)
	f[slipCost] = r.typo.Cost(key, edits)
	f[strayLetters] = strays(r.key, key)
	if syllables != View(r.voice.syllables) {
		f[syllableEdits] = float32(r.syllables.OSA(syllables, math.MaxInt))
		f[soundEdits] = float32(r.sound.OSA(sound, math.MaxInt))
		if typed := r.voice.syllables; len(typed) > 0 && len(syllables) > 0 {
			f[otherEnding] = flag(typed[len(typed)-1] != syllables[len(syllables)-1])
		}
	}
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// markCost prices the accents and apostrophes in which a form differs.
func (r *Ranker) markCost(form lexicon.Form, key string, edits int) float32 {
	if form.Plain() && !r.marked {
		return 0
	}
	marks := edit.OSA(strings.ToLower(r.word), strings.ToLower(form.Text(key)), math.MaxInt) - edits
	if marks <= 0 {
		return 0
	}
	return firstMarkCost + min(nextMarkCost*float32(marks-1), firstMarkCost)
}

// offer completes a candidate's features, and keeps it if it is near the best.
func (r *Ranker) offer(c Candidate, f features) {
	f[slipCost], f[rootSlipCost] = c.Slip, float32(math.Sqrt(float64(c.Slip)))
	f[wordCost], f[wordLevel] = c.Cost, float32(c.Form.Level())
	f[rareWord] = flag(c.Form.Is(lexicon.Rare))
	f[otherCase] = flag(!fitsCase(c.Form.Case(), r.capitals))
	c.Score = f.dot(&r.scale.Weights)
	if c.Words > 1 {
		// Single words differ less in being misspelled than in being used; there
		// is no such allowance for the far rarer strings of words.
		c.Score += (1 - r.scale.Weights[wordCost]) * max(0, c.Cost-commonPhrase)
	}
	if c.Score > r.best+r.reach.margin {
		return
	}
	if r.explain {
		c.features = new(f)
	}
	r.best, r.found = min(r.best, c.Score), append(r.found, c)
}

// fitsCase reports whether a word listed in one case may be typed in the other.
func fitsCase(listed, typed lexicon.Case) bool {
	return listed == lexicon.Lower || listed == typed || typed == lexicon.Upper
}

// strays counts the bytes that either string has more of than the other.
func strays(a, b string) float32 {
	var surplus [32]int16
	for i := range len(a) {
		surplus[a[i]%32]++
	}
	shared := 0
	for i := range len(b) {
		if surplus[b[i]%32]--; surplus[b[i]%32] >= 0 {
			shared++
		}
	}
	return float32(len(a) + len(b) - 2*shared)
}
