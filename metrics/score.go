package metrics

import (
	"sync"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A Score rates the likeness of two strings from 0 to 1, as rapidfuzz 3 does
// without preprocessing. It is a [search.Measure] of strings, whose distance is
// minus the score. Goroutines may share it.
type Score uint8

// The scores. All are symmetric. A token is a run of anything but white space.
const (
	// Ratio is the share of both strings' letters that are left when the
	// fewest are deleted to make them equal.
	Ratio Score = iota
	// Partial is the best Ratio between the shorter string and a stretch of
	// the longer one: of the same length, or shorter at either end.
	Partial
	// TokenSort is the Ratio after sorting each string's tokens.
	TokenSort
	// TokenSet ignores the order and repetition of tokens, and is 1 if one
	// string has all the tokens of the other. It is 0 if either has none.
	TokenSet
	// Weighted, rapidfuzz's WRatio, is the best of Ratio and of the token and
	// partial scores, discounted. It is 0 if either string is empty.
	Weighted
	// Jaro rates the letters that both strings have at about the same place,
	// and how many of those are in order.
	Jaro
	// JaroWinkler raises a Jaro score above 0.7 by a tenth of what it lacks for
	// each of the first four letters that agree.
	JaroWinkler
)

var scoreNames = []string{"ratio", "partial", "token-sort", "token-set", "weighted", "jaro", "jaro-winkler"}

// String returns the name that [ParseScore] reads, such as "token-set".
func (s Score) String() string { return nameOf("score", scoreNames, uint8(s)) }

// ParseScore returns the score named ratio, partial, token-sort, token-set,
// weighted, jaro or jaro-winkler.
func ParseScore(name string) (Score, error) {
	value, err := parseName("score", scoreNames, name)
	return Score(value), err
}

// Similarity returns the score of a and b.
func (s Score) Similarity(a, b string) float64 { return s.from(a, b, 0) }

// AtLeast returns the score and true if it reaches least, and otherwise 0 and
// false. The higher least is, the less time it takes.
func (s Score) AtLeast(a, b string, least float64) (score float64, ok bool) {
	return atLeast(s.from(a, b, least), least)
}

func atLeast(score, least float64) (float64, bool) {
	if score >= least {
		return score, true
	}
	return 0, false
}

var scoreQueries = sync.Pool{New: func() any { return new(ScoreQuery) }}

// from is exact from least upwards, and otherwise returns some lower value.
func (s Score) from(a, b string, least float64) float64 {
	if s == Ratio {
		return Indel.Normalized().from(a, b, least)
	}
	q := scoreQueries.Get().(*ScoreQuery)
	q.score = s
	q.Reset(a)
	score := q.from(b, least)
	scoreQueries.Put(q)
	return score
}

// A ScoreQuery is a string prepared for comparison with many others. It
// belongs to one goroutine.
type ScoreQuery struct {
	score         Score
	plain, sorted needle // the query as it is, and with its tokens sorted
	tokens        tokens
	other         tokens // of the text at hand
	split         tokenSplit
	spare         needle
	windows       windows
	jaro          jaro
}

// Prepare does the work that depends on the query alone.
func (s Score) Prepare(query string) *ScoreQuery {
	q := &ScoreQuery{score: s}
	q.Reset(query)
	return q
}

// Reset prepares another query, reusing the buffers.
func (q *ScoreQuery) Reset(query string) {
	q.plain.reset(query)
	if q.score.byTokens() {
		q.tokens.reset(query)
		q.sorted.reset(q.tokens.sorted)
	} else if q.score == Jaro || q.score == JaroWinkler {
		q.jaro.reset(query)
	}
}

func (s Score) byTokens() bool { return s == TokenSort || s == TokenSet || s == Weighted }

// Similarity is [Score.Similarity] of the query and text.
func (q *ScoreQuery) Similarity(text string) float64 { return q.from(text, 0) }

// AtLeast is [Score.AtLeast] of the query and text.
func (q *ScoreQuery) AtLeast(text string, least float64) (score float64, ok bool) {
	return atLeast(q.from(text, least), least)
}

func (q *ScoreQuery) from(text string, least float64) float64 {
	if least > 1 {
		return 0
	}
	switch q.score {
	case Ratio:
		return q.plain.ratio(text, least).value()
	case Partial:
		return q.windows.best(&q.plain, text, least).value()
	case TokenSort:
		q.other.reset(text)
		return q.sorted.ratio(q.other.sorted, least).value()
	case TokenSet:
		q.other.reset(text)
		return q.tokenSet(least).value()
	case Weighted:
		return q.weighted(text, least).value()
	case Jaro, JaroWinkler:
		return q.jaro.score(&q.plain, text, q.score == JaroWinkler, least)
	}
	panic("metrics: unknown " + q.score.String())
}

// A needle is a string whose bit masks are made when first needed.
type needle struct {
	text    string
	letters int
	ready   bool
	masks   edit.Pattern
}

func (n *needle) reset(text string) {
	n.text, n.letters, n.ready = text, edit.CountLetters(text), false
}

func (n *needle) pattern() *edit.Pattern {
	if !n.ready {
		n.masks.Reset(n.text)
		n.ready = true
	}
	return &n.masks
}

func (n *needle) ratio(text string, least float64) fraction {
	total := n.letters + edit.CountLetters(text)
	return remainder(total, n.pattern().Indel(text, wordstore.Budget(total, least)))
}

// weights returns how Weighted discounts the other scores for strings of these
// lengths: the token scores if they are alike, and else the partial ones.
func weights(a, b int) (partial, token fraction, alike bool) {
	short, long := min(a, b), max(a, b)
	token = fraction{19, 20}
	switch {
	case 2*long < 3*short:
		return nothing, token, true
	case long <= 8*short:
		partial = fraction{9, 10}
	default:
		partial = fraction{3, 5}
	}
	return partial, token.times(partial), false
}

func (q *ScoreQuery) weighted(text string, least float64) fraction {
	if text == "" || q.plain.text == "" {
		return nothing
	}
	best := q.plain.ratio(text, least)
	// try lets a discounted score improve on the best, if it can.
	try := func(weight fraction, score func(least float64) fraction) {
		if needed := max(least, best.value()); needed <= weight.value() {
			best = best.max(score(needed / weight.value()).times(weight))
		}
	}
	partial, token, alike := weights(q.plain.letters, edit.CountLetters(text))
	if !alike {
		try(partial, func(least float64) fraction { return q.windows.best(&q.plain, text, least) })
	}
	try(token, func(least float64) fraction {
		q.other.reset(text)
		switch {
		case q.tokens.only(q.plain.text) && q.other.only(text):
			return nothing // the same scores again, but discounted further
		case alike:
			return q.sorted.ratio(q.other.sorted, least).max(q.tokenSet(least))
		}
		return q.partialTokens(least)
	})
	return best
}
