package rank

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
)

// MaxRun is the most bytes in a word that is worth splitting.
const MaxRun = 256

// The costs of running words together, in nats.
const (
	spaceCost     = 5.5 // of leaving out a space
	nextSpaceCost = 0.6 // who leaves out one leaves out the rest
	strangerCost  = 3.5 // of two words in a row that are not known to go together
)

// A piece is a word that ends the cheapest reading of the letters up to end,
// among those that end in this word.
type piece struct {
	start, end int
	id         int // in the main lexicon, or -1
	form       lexicon.Form
	previous   int // the piece before, or -1
	cost       float32
}

type splitter struct{ pieces []piece }

// split offers the likeliest readings of the key as several words: Viterbi's
// algorithm over the lexicon's pairs of words.
func (r *Ranker) split() {
	key := r.key
	if len(key) > MaxRun || r.length < 3 {
		return
	}
	r.pieces = r.pieces[:0]
	if r.reach.rings < rings {
		r.splitInTwo()
		return
	}
	var reached [MaxRun + 1]bool
	reached[0] = true
	for start := range key {
		if !reached[start] {
			continue
		}
		for layer, x := range r.Lexicons {
			for end := start + 1; end <= min(len(key), start+int(x.Longest)) && end-start < len(key); end++ {
				if id, ok := x.Find(key[start:end]); ok && r.addPiece(layer, id, start, end) {
					reached[end] = true
				}
			}
		}
	}
	for at := range r.pieces {
		if r.pieces[at].end == len(key) {
			r.offerSplit(at)
		}
	}
}

// splitInTwo tries only what makes a slip of a split: a small word at either end.
func (r *Ranker) splitInTwo() {
	const small = 4
	key, x := r.key, r.Lexicons[0]
	for cut := 1; cut < len(key) && x.HasPairs(); cut++ {
		short := key[:cut]
		if 2*cut > len(key) {
			short = key[cut:]
		}
		if len(short) > small {
			continue
		}
		if id, ok := x.Find(short); !ok || x.Commonest(id).Cost() > commonPhrase-2 {
			continue
		}
		first, _ := x.Find(key[:cut])
		second, _ := x.Find(key[cut:])
		if _, known := x.Affinity(first, second); known && r.addPiece(0, first, 0, cut) && r.addPiece(0, second, cut, len(key)) {
			r.offerSplit(len(r.pieces) - 1)
		}
	}
}

func (r *Ranker) addPiece(layer, id, start, end int) bool {
	form := r.Lexicons[layer].Commonest(id)
	p := piece{start: start, end: end, id: id, form: form, previous: -1, cost: r.cost(layer, form)}
	// A dictionary lists letters and abbreviations, into which anything splits.
	if form.Is(lexicon.Rare|lexicon.Offensive) || p.cost > longestShot(utf8.RuneCountInString(r.key[start:end]), r.key[start]) {
		return false
	}
	if layer > 0 {
		p.id = -1
	}
	if start > 0 {
		var least float32
		for at, before := range r.pieces {
			if before.end != start {
				continue
			}
			if cost := before.cost - r.affinity(before.id, p.id); p.previous < 0 || cost < least {
				p.previous, least = at, cost
			}
		}
		p.cost += least
	}
	r.pieces = append(r.pieces, p)
	return true
}

// longestShot is the greatest cost of a piece of so many letters.
func longestShot(letters int, first byte) float32 {
	switch {
	case letters > 2 || first >= 0xe3: // from kana on, one letter is often a word
		return 100
	case letters == 2:
		return 15
	}
	return 6
}

// affinity is what following one word of the main lexicon takes off the cost
// of another. Either id may be -1.
func (l Lexicons) affinity(first, second int) float32 {
	if nats, known := l[0].Affinity(first, second); known {
		return nats
	}
	return -strangerCost
}

func (r *Ranker) offerSplit(last int) {
	p := r.pieces[last]
	c := Candidate{Key: r.key, Cost: p.cost, Last: p.id, Form: p.form}
	for at := last; at >= 0; at = r.pieces[at].previous {
		c.Words, c.First = c.Words+1, r.pieces[at].id
		if form := r.pieces[at].form; form.Level() > c.Form.Level() {
			c.Form = form
		}
	}
	if r.length < 2*c.Words {
		return
	}
	c.Edits = c.Words - 1
	c.Slip = spaceCost + float32(c.Words-2)*nextSpaceCost
	c.phrase = " "
	before := len(r.found)
	if r.offer(c, features{}); len(r.found) == before {
		return
	}
	words := make([]string, 0, c.Words)
	for at := last; at >= 0; at = r.pieces[at].previous {
		words = append(words, r.pieces[at].form.Text(r.key[r.pieces[at].start:r.pieces[at].end]))
	}
	slices.Reverse(words)
	r.found[before].phrase = strings.Join(words, " ")
}

// offerPossessive reads a last "s" as one that has lost its apostrophe.
func (r *Ranker) offerPossessive() {
	const slip, possessiveCost = 6, 3
	stem, ok := strings.CutSuffix(r.key, "s")
	// After some letters it is likelier a plural gone wrong, as in "heros".
	if !ok || len(stem) < 3 || strings.Contains("fhosxy", stem[len(stem)-1:]) {
		return
	}
	if id, ok := r.Lexicons[0].Find(stem); ok {
		if form := r.Lexicons[0].Commonest(id); form.Is(lexicon.Noun) && !form.Is(lexicon.Offensive) {
			r.offer(Candidate{
				Key: r.key, Slip: slip, Cost: form.Cost() + possessiveCost, Words: 1, Form: form, First: id, Last: -1,
				phrase: form.Text(stem) + "'s",
			}, features{})
		}
	}
}
