// Package rank finds and orders the words that a typed word may stand for.
//
// Candidates come in widening rings: within one edit, within two or sounding
// the same, within three, sounding nearly the same. A ring is searched, and a
// candidate in it scored, only if it could still come near the best so far, so
// the usual slip never needs the far ones.
package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/spell/internal/channel"
)

// A Candidate is a word, or several, that may have been meant.
type Candidate struct {
	Score float32 // in nats, comparable only among the candidates for one word
	Slip  float32 // the cost of typing the word, given this one
	Cost  float32 // the cost of meaning this one
	Edits int     // between the keys
	Words int     // above 1 if spaces were left out
	Key   string
	Form  lexicon.Form
	// First and Last are the ids of its outer words in the main lexicon, or -1.
	First, Last int

	phrase   string // the text, if it is not just the form's
	features *features
	ring     int
}

// Text spells the candidate as the dictionary does.
func (c *Candidate) Text() string {
	if c.phrase != "" {
		return c.phrase
	}
	return c.Form.Text(c.Key)
}

// Sure reports whether the candidate is of a kind that may be put in unasked:
// an ordinary word close by, or two that go together.
func (c *Candidate) Sure() bool {
	const dearestTwoSlips = 12
	return (c.Edits < 2 || c.Edits == 2 && c.Slip < dearestTwoSlips) && c.Words <= 2 && c.Form.Case() != lexicon.Upper && !c.Form.Is(lexicon.Rare) && (c.phrase == "" || c.Words == 2 && c.Cost < commonPhrase)
}

// The rings, nearest first.
const (
	oneEdit = iota
	twoEdits
	sameSound
	threeEdits
	nearSound
	farSound
	rings
)

// A Reach says how hard to look. Margins are in nats behind the best score.
type Reach struct {
	rings      int
	ringMargin float32 // for searching one more ring
	margin     float32 // for keeping a candidate
}

// Glance finds what is needed to tell a slip from a new word: the nearest ring
// or, if wide, the next two as well.
func Glance(wide bool) Reach {
	if wide {
		return Reach{sameSound + 1, 0, 6}
	}
	return Reach{oneEdit + 1, 0, 6}
}

// Thorough finds suggestions.
func Thorough() Reach { return Reach{rings, 1, 9} }

// A Ranker belongs to one goroutine.
type Ranker struct {
	Lexicons
	model *Model // nil for the neutral one
	scale Scale

	query
	reach   Reach
	best    float32
	found   []Candidate
	explain bool // keep the features, for training

	neighbors []search.Neighbor
	forms     []lexicon.Form
	scored    []int // the ids met in the rings so far, in one lexicon
	met       []uint64
	splitter
}

// A query is the typed word, prepared.
type query struct {
	word, key string
	capitals  lexicon.Case
	marked    bool // it has accents or apostrophes
	length    int
	letters   edit.Pattern
	typo      channel.Typo
	neutral   channel.Neutral
	voice     voice
	other     voice // the candidate's
	sound     edit.Pattern
	syllables edit.Pattern
}

// A voice is how a word is spoken. Its strings last until the next set.
type voice struct{ syllables, sound []byte }

func (v *voice) set(key string) (syllables, sound string) {
	v.syllables = lexicon.AppendSyllables(v.syllables[:0], key)
	v.sound = lexicon.AppendSound(v.sound[:0], v.syllables)
	return View(v.syllables), View(v.sound)
}

// View returns b as a string, which lasts until b changes.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// New returns a ranker, with language-neutral costs if model is nil.
func New(lexicons Lexicons, model *Model) *Ranker {
	r := &Ranker{Lexicons: lexicons, model: model, scale: neutralScale()}
	if model != nil {
		r.scale = model.Scale
	}
	return r
}

// Rank returns the candidates for a normalized word, best first. They last
// until the next call.
func (r *Ranker) Rank(word string, reach Reach) []Candidate {
	r.word, r.key, r.capitals = word, lexicon.Key(word), lexicon.CaseOf(word)
	r.length = utf8.RuneCountInString(r.key)
	r.marked = strings.Contains(word, "'") || !lexicon.IsASCII(word)
	r.reach, r.best, r.found = reach, math.MaxFloat32, r.found[:0]
	if r.length == 0 {
		return nil
	}
	r.split()
	r.offerPossessive()
	if r.length <= channel.MaxLetters {
		r.prepare()
		for layer := range r.Lexicons {
			r.searchRings(layer)
		}
	}
	r.found = slices.DeleteFunc(r.found, func(c Candidate) bool { return c.Score > r.best+reach.margin })
	Sort(r.found)
	return r.found
}

// Sort puts the best candidates first, and keeps the order of equal ones.
func Sort(candidates []Candidate) {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) })
}

func (r *Ranker) prepare() {
	r.letters.Reset(r.key)
	if r.model == nil {
		r.neutral.Reset(r.key)
		return
	}
	r.typo.Reset(&r.model.Channel, r.key)
	syllables, sound := r.voice.set(r.key)
	r.syllables.Reset(syllables)
	r.sound.Reset(sound)
}

func (r *Ranker) searchRings(layer int) {
	x := r.Lexicons[layer]
	if size := x.Keys.NextID()/64 + 1; len(r.met) < size {
		r.met = make([]uint64, size)
	}
	for ring := range r.reach.rings {
		if !r.worthSearching(ring, layer) {
			continue
		}
		index, query, limit := x.Keys, r.key, [rings]float64{oneEdit: 1, twoEdits: 2, threeEdits: 3, nearSound: 1, farSound: 2}[ring]
		if bySound(ring) {
			index, query = x.Sounds, View(r.voice.sound)
		}
		// Only a limit that is no number fails a search of words.
		r.neighbors, _ = index.Search(r.neighbors[:0], query, search.Within(limit))
		for _, n := range r.neighbors {
			if !bySound(ring) {
				r.consider(layer, ring, n.ID, int(n.Distance))
				continue
			}
			for _, id := range x.Sounding(n.ID) {
				r.consider(layer, ring, int(id), int(n.Distance))
			}
		}
	}
	for _, id := range r.scored {
		r.met[id/64] = 0
	}
	r.scored = r.scored[:0]
}

func bySound(ring int) bool { return ring == sameSound || ring >= nearSound }

// worthSearching leaves out the rings that would hold half the dictionary, and
// those that can hold nothing good enough.
func (r *Ranker) worthSearching(ring, layer int) bool {
	switch {
	case bySound(ring) && (r.model == nil || len(r.voice.sound) < [rings]int{sameSound: 1, nearSound: 3, farSound: 6}[ring]):
		return false
	case r.Lexicons[layer].Longest == 0, r.length < [rings]int{twoEdits: 3, threeEdits: 5}[ring]:
		return false
	case ring == oneEdit:
		return true
	case r.model == nil:
		commonest := r.cost(layer, r.Lexicons[layer].Commonest(0))
		return commonest+r.scale.LeastSlip[min(ring+1, 3)] < r.best+r.reach.ringMargin+4*flag(ring == twoEdits && r.reach.rings == rings)
	case ring == twoEdits && r.reach.rings == rings:
		return r.scale.LeastScore[ring] < r.best+r.reach.margin
	}
	return r.scale.LeastScore[ring] < r.best+r.reach.ringMargin
}
