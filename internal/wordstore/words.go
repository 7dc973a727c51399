// Package wordstore keeps strings in the layout of the lane kernels, and
// measures a query against them. It serves the edit distances of package
// metrics as their [search.Store], and the word sieve.
package wordstore

import (
	"cmp"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
)

// Words are strings end to end, and the codes of their letters.
type Words struct {
	text     []byte
	starts   []int64 // one for each word, and the end
	alphabet alphabet
	guard    search.Guard
}

// NewWords copies items.
func NewWords(items []string) *Words {
	size := 0
	for _, item := range items {
		size += len(item)
	}
	text, starts := pages.Make[byte](size)[:0], pages.Make[int64](len(items)+1)
	for i, item := range items {
		text = append(text, item...)
		starts[i+1] = int64(len(text))
	}
	w := &Words{text: text, starts: starts}
	w.alphabet = newAlphabet(w)
	return w
}

// Len returns the number of words.
func (w *Words) Len() int { return len(w.starts) - 1 }

// Size returns the number of bytes in all words.
func (w *Words) Size() int { return len(w.text) }

// Text returns a word, without copying it.
func (w *Words) Text(word int32) string {
	if w.guard.Active() {
		search.Touch(w.guard, w.starts[word:word+2])
		search.Touch(w.guard, w.text[w.starts[word]:w.starts[word+1]])
	}
	text := w.text[w.starts[word]:w.starts[word+1]]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Check checks all of saved words, as is due before laying them out again.
func (w *Words) Check() error {
	return cmp.Or(search.Check(w.guard, w.starts), search.Check(w.guard, w.text))
}

// Length returns the number of letters in a word.
func (w *Words) Length(word int32) int {
	if w.alphabet.isASCII() {
		return int(w.starts[word+1] - w.starts[word])
	}
	return edit.CountLetters(w.Text(word))
}

// IsASCII reports whether all words are, and have no NUL.
func (w *Words) IsASCII() bool { return w.alphabet.isASCII() }

// SharesCodes reports whether there are so many letters that some have one code.
func (w *Words) SharesCodes() bool { return w.alphabet.lastOwn < allCodes }

// AppendCodes appends the codes of the letters of text, from 1, or 0 for a
// letter that no word has. It leaves room for eight more, so that a machine word
// can be loaded from any of them.
func (w *Words) AppendCodes(dst []byte, text string) []byte {
	codes, _ := w.alphabet.appendCodes(dst, text)
	return codes
}

// Sections implements [search.Flat].
func (w *Words) Sections(s *search.Sections) {
	search.LazySection(s, &w.text, &w.guard)
	search.LazySection(s, &w.starts, &w.guard)
	w.alphabet.Sections(s)
}

// ByLength returns the numbers below n in the order of their length, and of
// themselves on a tie. ends[l] is where those of length l end in that order.
func ByLength(n int, length func(int32) int) (order, ends []int32) {
	order, lengths := make([]int32, n), make([]int32, n)
	for i := range lengths {
		l := length(int32(i))
		if l >= len(ends) {
			ends = append(ends, make([]int32, l+1-len(ends))...)
		}
		lengths[i] = int32(l)
		ends[l]++
	}
	start := int32(0)
	for l, count := range ends {
		ends[l] = start
		start += count
	}
	for i, l := range lengths {
		order[ends[l]] = int32(i)
		ends[l]++
	}
	return order, ends
}
