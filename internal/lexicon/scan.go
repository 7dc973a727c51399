// A speller asks a few thousand questions, at several limits, of a list that
// fits in the processor's cache. Tables for each limit would take longer to build
// or to page in than a bit-sliced scan takes to answer them all.

package lexicon

import (
	"context"
	"errors"
	"math/bits"
	"unicode/utf8"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels/bitslice"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
	"github.com/fuzzy/fuzzy/search"
)

// longestScanned is the most letters in a word that a scan finds.
const longestScanned = 63

// A scan is a [search.Method] and its engine, for OSA distances up to
// [bitslice.MaxEdits].
type scan struct {
	columns []bitslice.Column
	groups  [longestScanned + 1]scanGroup // by length
	order   []int32                       // the words, group after group
	text    []byte
	starts  []uint32 // of each word in text, and the end
	// Words one edit apart are equal after at most a letter is cut from each. Most
	// unknown words have no such neighbour, and this spares them the scan.
	cuts bloom
}

type scanGroup struct{ firstColumn, firstWord, count int32 }

func (*scan) Build(_ context.Context, words []string, _ int) (search.Engine[string], error) {
	s := &scan{starts: make([]uint32, 1, len(words)+1)}
	var members [longestScanned + 1][]int32
	for i, word := range words {
		s.text = append(s.text, word...)
		s.starts = append(s.starts, uint32(len(s.text)))
		if length := utf8.RuneCountInString(word); length <= longestScanned {
			members[length] = append(members[length], int32(i))
		}
	}
	columns := 0
	for length, group := range members {
		s.groups[length] = scanGroup{int32(columns), int32(len(s.order)), int32(len(group))}
		s.order = append(s.order, group...)
		columns += (len(group) + bitslice.Width - 1) / bitslice.Width * length
	}
	s.cuts = newBloom(len(s.text) + len(words))
	var hashes []uint64
	for _, word := range words {
		hashes = appendCuts(hashes[:0], word)
		for _, hash := range hashes {
			s.cuts.add(hash)
		}
	}
	s.columns = make([]bitslice.Column, columns)
	for length, group := range members {
		for place, i := range group {
			block := s.columns[int(s.groups[length].firstColumn)+place/bitslice.Width*length:]
			bitslice.Put(block, place%bitslice.Width, words[i])
		}
	}
	return s, nil
}

// appendCuts appends the hash of word, and those of it without each letter.
func appendCuts(dst []uint64, word string) []uint64 {
	const base = 0x9e3779b97f4a7c15
	// Each starts as the polynomial of the letters before the cut, less what they
	// and the cut letter add to that of the rest, which is shifted down by one.
	first, power, lower := len(dst), uint64(base), uint64(1)
	var whole, shifted uint64
	for _, letter := range word {
		shifted += uint64(letter) * lower
		dst = append(dst, whole-shifted)
		whole += uint64(letter) * power
		power, lower = power*base, power
	}
	dst = append(dst, whole-shifted)
	for i := first; i < len(dst); i++ {
		upper, lower := bits.Mul64(dst[i]+shifted, base)
		dst[i] = upper ^ lower
	}
	return dst
}

func (s *scan) Sections(sections *search.Sections) {
	search.Section(sections, &s.columns)
	search.Value(sections, &s.groups)
	search.Section(sections, &s.order)
	search.Section(sections, &s.text)
	search.Section(sections, &s.starts)
	search.Section(sections, (*[]uint64)(&s.cuts))
}

// Item implements [search.Keeper].
func (s *scan) Item(position int) string {
	return View(s.text[s.starts[position]:s.starts[position+1]])
}

// View returns b as a string, which lasts until b changes.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (s *scan) NewWalker() search.Walker[string] { return &scanWalker{scan: s} }

type scanWalker struct {
	*scan
	query   bitslice.Query
	pattern edit.Pattern
	places  []int32
	passed  []int32
	hashes  []uint64
}

func (w *scanWalker) Walk(query string, c *search.Collector) error {
	if c.Limit() > bitslice.MaxEdits {
		return errors.New("the limit is too great for a bit-sliced scan")
	}
	edits := int(c.Limit())
	if edits <= 1 && !w.mayHaveNeighbour(query, edits) {
		return nil
	}
	w.query.Reset(query)
	w.passed = w.passed[:0]
	for length := max(0, w.query.Len()-edits); length <= min(w.query.Len()+edits, longestScanned); length++ {
		g := w.groups[length]
		w.places = w.query.Sift(w.places[:0], w.columns[g.firstColumn:], int(g.count), length, edits)
		for _, place := range w.places {
			word := w.order[g.firstWord+place]
			w.passed = append(w.passed, word)
			prefetch.String(w.Item(int(word)))
		}
	}
	if len(w.passed) > 0 {
		w.pattern.Reset(query)
	}
	for _, word := range w.passed {
		c.Offer(word, float64(w.pattern.OSA(w.Item(int(word)), edits)))
	}
	return nil
}

func (w *scanWalker) mayHaveNeighbour(query string, edits int) (may bool) {
	if w.hashes = appendCuts(w.hashes[:0], query); edits == 0 {
		return w.cuts.has(w.hashes[len(w.hashes)-1])
	}
	for _, hash := range w.hashes {
		may = w.cuts.has(hash) || may // all, so that their cache misses overlap
	}
	return may
}
