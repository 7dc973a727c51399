package rank

import (
	"math"
	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// The costs of slips that keys do not show, in nats.
const (
	firstMarkCost   = 2   // an accent or apostrophe left out or misplaced
	strayAccentCost = 4   // typed in a word that has none, which takes an effort
	nextMarkCost    = 0.6 // who leaves out one leaves out the rest
	byEarCost       = 5
	byEarEditCost   = 2
	commonPhrase    = 11 // the cost of a usual pair of words
)

// unmeasured stands for the edits to a key that was found by its sound.
const unmeasured = -1

// consider scores the spellings of one key, unless a bound rules them out. It
// returns false if the key is too rare for its ring.
func (r *Ranker) consider(layer, ring, id, edits, soundsApart int) bool {
	if r.met[id/64]>>(id%64)&1 != 0 {
		return true
	}
	x, w := r.Lexicons[layer], &r.scale.Weights
	commonest, margin := x.Commonest(id), r.reach.margin
	if ring > near && !r.explain {
		margin = min(margin, farMargin)
	}
	rarity := w[wordCost]*r.cost(layer, commonest) + w[wordLevel]*float32(commonest.Level())
	room := r.best + margin - rarity - w[soundEdits]*float32(soundsApart)
	least := edits
	if edits == unmeasured {
		least = 1 + 2*min(soundsApart, 1) // nearer ones were met before
	}
	if room < r.scale.LeastSlip[least] || r.cost(layer, commonest)+usualSlip*float32(least-1) > r.reach.ceiling+2 {
		return false
	}
	r.met[id/64] |= 1 << (id % 64)
	r.scored = append(r.scored, id)
	r.prepare()
	key := x.Key(id)
	if edits == unmeasured {
		edits = r.letters.OSA(key, math.MaxInt)
	}
	most := (r.length + len(key)) / 3
	if r.reach.rings < rings {
		most = min(most, len(key)/2, 3)
	} else if ring == sameSound {
		most = r.length - 1
	}
	unrecognisable := edits > max(most, 1) || edits >= r.length && r.length > 1
	var f features
	if unrecognisable || room < r.scale.LeastSlip[min(edits, farEdits)] || !r.compare(&f, key, edits, room, r.worst()-rarity) {
		return true
	}
	c := Candidate{Key: key, Edits: edits, Words: 1, First: -1, Last: -1, ring: ring}
	if layer == 0 {
		c.First, c.Last = id, id
	}
	r.forms = x.AppendForms(r.forms[:0], id)
	for _, c.Form = range r.forms {
		if !c.Form.Is(lexicon.Offensive) {
			c.Cost, c.Slip = r.cost(layer, c.Form), f[slipCost]+r.markCost(c.Form, key, edits)
			if edits == 0 && c.Form.Case() == lexicon.Mixed && r.length > 3 {
				c.Cost = min(c.Cost, addedCost) // "iphone" is hardly a slip for anything else
			}
			r.offer(c, f)
		}
	}
	return true
}

// farMargin keeps far candidates only as rivals of the best, not to fill a list.
const farMargin = 4

// compare sets the features that depend only on the two keys, the cheap ones
// first. It gives up once they look like adding more than room to the score,
// or are sure to add more than utmost.
func (r *Ranker) compare(f *features, key string, edits int, room, utmost float32) bool {
	if r.model == nil {
		f[slipCost] = r.neutral.Cost(key)
		return true
	}
	if edits == 0 {
		return true
	}
	w := &r.scale.Weights
	// Few slips cost less than this much an edit.
	f[slipCost], f[strayLetters] = 3*float32(edits), strays(r.key, key)
	f[rootSlipCost] = float32(math.Sqrt(float64(f[slipCost])))
	if f.dot(w) > room {
		return false
	}
	if syllables, sound := r.other.set(key); syllables != lexicon.View(r.voice.syllables) {
		f[syllableEdits] = float32(r.syllables.OSA(syllables, math.MaxInt))
		if f.dot(w) > room {
			return false
		}
		f[soundEdits] = float32(r.sound.OSA(sound, math.MaxInt))
		if typed := r.voice.syllables; len(typed) > 0 && len(syllables) > 0 {
			f[otherEnding] = flag(typed[len(typed)-1] != syllables[len(syllables)-1])
		}
		if f.dot(w) > room {
			return false
		}
	}
	f[slipCost], f[rootSlipCost] = 0, 0
	ceiling := dearestSlip(utmost-f.dot(w), w)
	f[slipCost] = r.typo.Cost(key, edits, ceiling)
	if f[syllableEdits] == 0 {
		// Who spells by ear makes many slips for one reason.
		f[slipCost] = min(f[slipCost], byEarCost+byEarEditCost*float32(edits))
	}
	return f[slipCost] <= ceiling
}

// dearestSlip returns the cost of a slip that adds room to a score.
func dearestSlip(room float32, w *features) float32 {
	const anySlip = 1000
	a, b := float64(w[slipCost]), float64(w[rootSlipCost])
	if a <= 0 || room > anySlip {
		return anySlip
	}
	root := (math.Sqrt(b*b+4*a*float64(max(room, 0))) - b) / (2 * a)
	return float32(root * root)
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
	if form.Plain() && !strings.Contains(r.word, "'") {
		return strayAccentCost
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
	if c.Score > r.worst() {
		return
	}
	if r.explain {
		c.features = new(f)
	}
	r.keep(&c)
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
