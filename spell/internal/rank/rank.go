// Package rank finds and orders the words that a typed word may stand for.
//
// Candidates come in widening rings: common words within two edits, uncommon
// ones, words that sound the same, and so on out to those that sound nearly the
// same. A ring is searched, and a candidate in it scored, only if it could
// still come near the best so far, so the usual slip never needs the far ones.
package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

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

// A Ranker belongs to one goroutine.
type Ranker struct {
	Lexicons
	model *Model // nil for the neutral one
	scale Scale

	query
	reach   Reach
	best    float32
	leaders [16]float32 // the best scores, in order
	found   []Candidate
	explain bool // keep the features, for training

	neighbors []search.Neighbor
	forms     []lexicon.Form
	scored    []int // the ids met in the rings so far, in one lexicon
	met       []uint64
	splitter

	novelKey  string // the last one given to Novelty
	novelCost float32
}

// A query is the typed word, prepared.
type query struct {
	word, key string
	capitals  lexicon.Case
	marked    bool // it has accents or apostrophes
	length    int
	prepared  bool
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
	return lexicon.View(v.syllables), lexicon.View(v.sound)
}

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
	for i := range reach.wanted {
		r.leaders[i] = math.MaxFloat32
	}
	if r.length == 0 {
		return nil
	}
	if reach.splits {
		r.split()
		r.offerPossessive()
	}
	if r.prepared = false; r.length <= channel.MaxLetters {
		for layer := range r.Lexicons {
			r.searchRings(layer)
		}
	}
	worst := r.worst()
	r.found = slices.DeleteFunc(r.found, func(c Candidate) bool { return c.Score > worst })
	slices.SortStableFunc(r.found, func(a, b Candidate) int { return cmp.Compare(a.Score, b.Score) })
	return r.found
}

// worst returns the greatest score that can still be in the answer.
func (r *Ranker) worst() float32 {
	if r.reach.wanted == 0 {
		return r.best + r.reach.margin
	}
	return min(r.best+r.reach.margin, r.leaders[r.reach.wanted-1])
}

// keep adds a candidate to those found.
func (r *Ranker) keep(c *Candidate) {
	r.best, r.found = min(r.best, c.Score), append(r.found, *c)
	score := c.Score
	for i, leader := range r.leaders[:r.reach.wanted] {
		r.leaders[i], score = min(leader, score), max(leader, score)
	}
}

// prepare is put off until there is a candidate, as often there is none.
func (r *Ranker) prepare() {
	if r.prepared {
		return
	}
	r.prepared = true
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
