// Package wordstore keeps strings in the layout of the lane kernels, and
// measures a query against them. It serves the edit distances of package
// metrics as their [search.Store], and the word sieve.
package wordstore

import (
	"unicode/utf8"
	"unsafe"

	"github.com/fuzzy/fuzzy/search"
)

// Words are strings end to end, and the codes of their letters.
type Words struct {
	text     []byte
	starts   []int64 // one for each word, and the end
	alphabet alphabet
}

// NewWords copies items.
func NewWords(items []string) *Words {
	size := 0
	for _, item := range items {
		size += len(item)
	}
	text, starts := make([]byte, 0, size), make([]int64, len(items)+1)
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

func (w *Words) bytes(word int32) []byte { return w.text[w.starts[word]:w.starts[word+1]] }

// Text returns a word, without copying it.
func (w *Words) Text(word int32) string {
	text := w.bytes(word)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Length returns the number of letters in a word.
func (w *Words) Length(word int32) int {
	if w.alphabet.isASCII() {
		return int(w.starts[word+1] - w.starts[word])
	}
	return utf8.RuneCountInString(w.Text(word))
}

// Sections implements [search.Flat].
func (w *Words) Sections(s *search.Sections) {
	search.Section(s, &w.text)
	search.Section(s, &w.starts)
	search.Section(s, &w.alphabet.pages)
	search.Section(s, &w.alphabet.codes)
	search.Value(s, &w.alphabet.lastOwn)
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
