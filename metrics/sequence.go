package metrics

import (
	"slices"
	"unicode"

	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
)

// Tokens is an [Edit] that counts edits of whole elements: the words of a
// sentence, the lines of a file, the events of a log. It is a
// [search.Measure] of slices.
//
//	metrics.Tokens[string](metrics.Levenshtein).Distance(heard, said)
type Tokens[T comparable] Edit

// Bytes is an [Edit] that counts bytes, whatever they encode.
//
//	metrics.Bytes(metrics.Hamming).Distance(sent, received)
type Bytes = Tokens[byte]

// Distance returns the least number of edits that turn a into b.
func (t Tokens[T]) Distance(a, b []T) int { return t.upTo(a, b, Infinite) }

// Within is [Edit.Within] for slices.
func (t Tokens[T]) Within(a, b []T, limit int) (distance int, ok bool) {
	return within(t.upTo(a, b, max(limit, 0)), limit)
}

func (t Tokens[T]) upTo(a, b []T, limit int) int {
	if Edit(t) == Hamming {
		return hammingSlices(a, b)
	}
	if x, ok := any(a).([]byte); ok && Edit(t) != Damerau {
		return codesUpTo(Edit(t), x, any(b).([]byte), limit)
	}
	return t.Prepare(a).upTo(b, limit)
}

func hammingSlices[T comparable](a, b []T) int {
	if len(a) != len(b) {
		return Infinite
	}
	distance := 0
	for i := range a {
		if a[i] != b[i] {
			distance++
		}
	}
	return distance
}

// codesUpTo serves the distances that the kernels take as they are.
func codesUpTo[C edit.Code](e Edit, a, b []C, limit int) int {
	switch e {
	case Levenshtein:
		return edit.LevenshteinCodes(a, b, limit)
	case OSA:
		return edit.OSACodes(a, b, limit)
	case Indel:
		return edit.IndelCodes(a, b, limit)
	case Hamming:
		return hammingSlices(a, b)
	case LCS:
		return lcsFromIndel(len(a), len(b), limit, func(limit int) int { return edit.IndelCodes(a, b, limit) })
	}
	panic("metrics: unknown " + e.String())
}

// surrogates is how many code points UTF-8 cannot spell, from 0xd800 on.
const surrogates = 0x800

// A vocabulary gives each token a letter. Those that it lacks are all 0, which is
// sound as long as one side of every comparison has none of them.
type vocabulary[T comparable] map[T]rune

func (v vocabulary[T]) learn(tokens []T) {
	if _, bytes := any(tokens).([]byte); bytes {
		return
	}
	for _, token := range tokens {
		if v[token] == 0 {
			code := rune(len(v) + 1)
			if code >= 0xd800 {
				code += surrogates
			}
			v[token] = code
		}
	}
}

func (v vocabulary[T]) appendCodes(dst []rune, tokens []T) []rune {
	dst = slices.Grow(dst, len(tokens))
	if bytes, ok := any(tokens).([]byte); ok {
		for _, b := range bytes {
			dst = append(dst, rune(b))
		}
		return dst
	}
	for _, token := range tokens {
		dst = append(dst, v[token])
	}
	return dst
}

// A TokenQuery is a slice prepared for comparison with many others. It belongs
// to one goroutine.
type TokenQuery[T comparable] struct {
	edit         Edit
	vocabulary   vocabulary[T]
	query, other []rune
	pattern      *edit.Pattern // for Damerau alone
	damerau      damerau
}

// Prepare does the work that depends on the query alone.
func (t Tokens[T]) Prepare(query []T) *TokenQuery[T] {
	q := &TokenQuery[T]{edit: Edit(t), vocabulary: vocabulary[T]{}}
	if q.edit == Damerau {
		q.pattern = new(edit.Pattern)
	}
	q.Reset(query)
	return q
}

// Reset prepares another query, reusing the buffers.
func (q *TokenQuery[T]) Reset(query []T) {
	clear(q.vocabulary)
	q.vocabulary.learn(query)
	q.query = q.vocabulary.appendCodes(q.query[:0], query)
	if q.pattern != nil {
		q.pattern.ResetLetters(q.query)
	}
}

// Distance is [Tokens.Distance] from the query to tokens.
func (q *TokenQuery[T]) Distance(tokens []T) int { return q.upTo(tokens, Infinite) }

// Within is [Tokens.Within] from the query to tokens.
func (q *TokenQuery[T]) Within(tokens []T, limit int) (distance int, ok bool) {
	return within(q.upTo(tokens, max(limit, 0)), limit)
}

func (q *TokenQuery[T]) upTo(tokens []T, limit int) int {
	if gap := len(tokens) - len(q.query); max(gap, -gap) > limit {
		return Infinite
	}
	q.other = q.vocabulary.appendCodes(q.other[:0], tokens)
	if q.pattern != nil {
		return q.damerau.distance(q.pattern, q.other, limit)
	}
	return codesUpTo(q.edit, q.query, q.other, limit)
}

// Traits are those of the [Edit].
func (t Tokens[T]) Traits() search.Traits { return Edit(t).Traits() }

// Bound is [Edit.Bound] for slices.
func (t Tokens[T]) Bound() (metric search.Measure[[]T], radius func(distance float64) float64) {
	return Tokens[T](Edit(t).bound()), sameRadius
}

// Arrange puts the shorter items first.
func (t Tokens[T]) Arrange(items [][]T) []int32 { return byLength(items, t.length) }

// Pack lays out items for an index. It spells each as a string, a letter for a
// token, so that slices get the kernels that strings have.
func (t Tokens[T]) Pack(items [][]T) search.Store[[]T] {
	s := &spelledStore[T]{vocabulary: vocabulary[T]{}}
	for _, item := range items {
		s.vocabulary.learn(item)
	}
	if len(s.vocabulary) > unicode.MaxRune-surrogates {
		return packPairwise(items, func() counting[[]T] { return t.Prepare(nil) })
	}
	speller := spelledProbe[T]{vocabulary: s.vocabulary}
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = speller.spell(item)
	}
	s.strings = Edit(t).Pack(spelled)
	return s
}

type spelledStore[T comparable] struct {
	vocabulary vocabulary[T]
	strings    search.Store[string]
}

func (s *spelledStore[T]) Sections(sections *search.Sections) {
	if len(s.vocabulary) > 0 {
		sections.Opaque()
	}
	s.strings.Sections(sections)
}

func (s *spelledStore[T]) NewProbe() search.Probe[[]T] {
	return &spelledProbe[T]{Probe: s.strings.NewProbe(), vocabulary: s.vocabulary}
}

type spelledProbe[T comparable] struct {
	search.Probe[string]
	vocabulary vocabulary[T]
	codes      []rune
}

func (p *spelledProbe[T]) Reset(query []T) { p.Probe.Reset(p.spell(query)) }

func (p *spelledProbe[T]) Distances(span search.Span, out []float64) {
	search.Distances(p.Probe, span, out)
}

func (p *spelledProbe[T]) spell(tokens []T) string {
	p.codes = p.vocabulary.appendCodes(p.codes[:0], tokens)
	return string(p.codes)
}
