package metrics

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// isBlank reports what Python's str.split splits at, as rapidfuzz does.
func isBlank(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// A phrase is tokens joined by single spaces, in a buffer that is reused.
type phrase []byte

func (p *phrase) add(token string) {
	if len(*p) > 0 {
		*p = append(*p, ' ')
	}
	*p = append(*p, token...)
}

// text is valid until the buffer is next written.
func (p phrase) text() string { return unsafe.String(unsafe.SliceData(p), len(p)) }

// tokens are those of one string, valid until the next reset.
type tokens struct {
	distinct []string // in order, without repeats
	repeats  bool
	sorted   string // all of them in order, joined by spaces
	buffer   phrase
}

func (t *tokens) reset(text string) {
	all, start := t.distinct[:0], 0
	for at := 0; at <= len(text); {
		letter, size := ' ', 1
		if at < len(text) {
			// Beyond ASCII, white space starts with one of four bytes.
			if c := text[at]; ' ' < c && c != 0xc2 && c-0xe1 > 2 {
				at++
				continue
			}
			letter, size = utf8.DecodeRuneInString(text[at:])
		}
		if isBlank(letter) {
			if start < at {
				all = append(all, text[start:at])
			}
			start = at + size
		}
		at += size
	}
	if len(all) == 1 {
		t.distinct, t.repeats, t.sorted = all, false, all[0]
		return
	}
	slices.Sort(all)
	t.buffer = t.buffer[:0]
	for _, token := range all {
		t.buffer.add(token)
	}
	t.distinct, t.sorted = slices.Compact(all), t.buffer.text()
	t.repeats = len(t.distinct) < len(all)
}

var spareTokens = sync.Pool{New: func() any { return new(tokens) }}

// SortTokens returns the tokens of text in order, joined by single spaces.
// [TokenSort] is the [Ratio] of two such strings.
func SortTokens(text string) string {
	t := spareTokens.Get().(*tokens)
	defer spareTokens.Put(t)
	if t.reset(text); t.sorted == text {
		return text
	}
	return strings.Clone(t.sorted)
}

// only reports whether the text that was split is one token and nothing else.
func (t *tokens) only(text string) bool {
	return len(t.distinct) == 1 && len(t.distinct[0]) == len(text)
}

// A tokenSplit divides the distinct tokens of two strings into those that
// only one has, and those that they share.
type tokenSplit struct {
	onlyA, onlyB phrase
	shared       int // letters, with a space after each token
}

func (s *tokenSplit) reset(a, b []string) {
	s.onlyA, s.onlyB, s.shared = s.onlyA[:0], s.onlyB[:0], 0
	for len(a) > 0 && len(b) > 0 {
		switch order := strings.Compare(a[0], b[0]); {
		case order < 0:
			s.onlyA.add(a[0])
			a = a[1:]
		case order > 0:
			s.onlyB.add(b[0])
			b = b[1:]
		default:
			s.shared += edit.CountLetters(a[0]) + 1
			a, b = a[1:], b[1:]
		}
	}
	for _, token := range a {
		s.onlyA.add(token)
	}
	for _, token := range b {
		s.onlyB.add(token)
	}
}

// tokenSet is the best Ratio among three strings: the shared tokens alone, and
// followed by the rest of the query's or of the other's.
func (q *ScoreQuery) tokenSet(least float64) fraction {
	if len(q.tokens.distinct) == 0 || len(q.other.distinct) == 0 {
		return nothing
	}
	split := &q.split
	split.reset(q.tokens.distinct, q.other.distinct)
	a, b := split.onlyA.text(), split.onlyB.text()
	if a == "" || b == "" {
		return everything
	}
	lettersA, lettersB := edit.CountLetters(a), edit.CountLetters(b)
	best := sharedAlone(split.shared, min(lettersA, lettersB))
	total := 2*split.shared + lettersA + lettersB
	return best.max(remainder(total, edit.Indel(a, b, wordstore.Budget(total, max(least, best.value())))))
}

// sharedAlone is the Ratio between the shared tokens and those followed by the
// rest of a string. shared counts a space after each token, so if there is no
// rest, its length is -1.
func sharedAlone(shared, rest int) fraction {
	if shared == 0 {
		return nothing
	}
	return remainder(2*(shared-1)+1+rest, 1+rest)
}

// partialTokens is 1 if the query and the other share a token, and otherwise
// the better Partial of their sorted tokens, with and without repeats.
func (q *ScoreQuery) partialTokens(least float64) fraction {
	split := &q.split
	split.reset(q.tokens.distinct, q.other.distinct)
	if split.shared > 0 {
		return everything
	}
	best := q.windows.best(&q.sorted, q.other.sorted, least)
	if q.tokens.repeats || q.other.repeats {
		q.spare.reset(split.onlyA.text())
		best = best.max(q.windows.best(&q.spare, split.onlyB.text(), max(least, best.value())))
	}
	return best
}
