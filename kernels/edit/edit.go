// Package edit measures and aligns one pair of sequences.
//
// Every distance takes a limit, which may be [math.MaxInt]. The result is exact
// if it is at most the limit, and otherwise some value above the limit.
//
// The input picks the method, for a length n and a distance d:
//
//	a limit of up to about 3        try each possible edit             few.go
//	up to 64 letters                one word of bit vectors            word.go
//	d up to 61, distance only       a word that slides down a band     window.go
//	indel d up to 192, likewise     four words that slide down a band  chain.go
//	few edits for the length        waves along diagonals, in d²       waves.go
//	hundreds of those               waves kept narrow by flaws         guided.go
//	any other                       a band of bit vectors, in n d/512  strips.go
package edit

import (
	"slices"
	"sync"
	"unicode/utf8"
)

// A Code is an element of a sequence: a byte, a code point or the number of a
// token, which is never negative.
type Code interface{ byte | rune }

// A Metric says which edits count. Each costs one.
type Metric uint8

// The metrics.
const (
	ByLevenshtein Metric = iota // insertions, deletions and substitutions
	ByOSA                       // those, and swaps of neighbours that are not edited again
	ByIndel                     // insertions and deletions
)

// Levenshtein counts insertions, deletions and substitutions of code points.
func Levenshtein(a, b string, limit int) int { return ofStrings(ByLevenshtein, a, b, limit) }

// OSA is like [Levenshtein], but also counts a swap of neighbours as one edit.
func OSA(a, b string, limit int) int { return ofStrings(ByOSA, a, b, limit) }

// Indel counts insertions and deletions of code points.
func Indel(a, b string, limit int) int { return ofStrings(ByIndel, a, b, limit) }

// LevenshteinCodes is [Levenshtein] for sequences of codes.
func LevenshteinCodes[C Code](a, b []C, limit int) int { return ofCodes(ByLevenshtein, a, b, limit) }

// OSACodes is [OSA] for sequences of codes.
func OSACodes[C Code](a, b []C, limit int) int { return ofCodes(ByOSA, a, b, limit) }

// IndelCodes is [Indel] for sequences of codes.
func IndelCodes[C Code](a, b []C, limit int) int { return ofCodes(ByIndel, a, b, limit) }

func ofStrings(m Metric, a, b string, limit int) int {
	// An edit changes the length by one letter at most.
	if gap := (max(len(a)-len(b), len(b)-len(a)) + utf8.UTFMax - 1) / utf8.UTFMax; gap > limit {
		return gap
	}
	if len(b) > 2*wordSize && uint(limit) <= fewEdits && lacksPieces(m, a, b, limit) {
		return limit + 1
	}
	if worthEnumerating(m, len(b), limit) {
		a, b = dropCommonSuffix(dropCommonPrefix(a, b))
		return enumerate(m, a, b, limit)
	}
	// Dropping a letter or two costs more than it saves.
	if len(a) >= 8 && len(b) >= 8 && load(a, 0) == load(b, 0) {
		a, b = dropCommonPrefix(a, b)
	}
	if len(a) >= 8 && len(b) >= 8 && load(a, len(a)-8) == load(b, len(b)-8) {
		a, b = dropCommonSuffix(a, b)
	}
	switch {
	case len(b) > longString && startsTooFar(m, a, b, limit):
		return limit + 1
	case !IsASCII(a) || !IsASCII(b):
		return ofUnicode(m, a, b, limit)
	case max(len(a), len(b)) <= wordSize:
		return ofShort(m, bytesOf(a), bytesOf(b), limit)
	case m == ByIndel && limit > widestBand && fitsChain(bytesOf(a), bytesOf(b)):
		return asciiIndel(bytesOf(a), bytesOf(b))
	}
	return ofLong(m, bytesOf(a), bytesOf(b), limit)
}

func ofUnicode(m Metric, a, b string, limit int) int {
	if fitsWord(a) && fitsWord(b) {
		var x, y [wordSize + decodeBlock]rune
		// Stray continuation bytes are letters that fitsWord did not count.
		if p, q := decode(x[:0], a), decode(y[:0], b); max(len(p), len(q)) <= wordSize {
			return ofShort(m, p, q, limit)
		}
	}
	w := workspaces.Get().(*workspace)
	w.decode(a, b)
	d := w.runes.Distance(w.a, w.b, limit, Options{Metric: m})
	workspaces.Put(w)
	return d
}

func ofCodes[C Code](m Metric, a, b []C, limit int) int {
	if x, y := rawBytes(a), rawBytes(b); !isWide[C]() && IsASCII(x) && IsASCII(y) {
		return ofStrings(m, x, y, limit)
	}
	if max(len(a), len(b)) <= wordSize {
		return ofShort(m, a, b, limit)
	}
	return ofLong(m, a, b, limit)
}

// ofShort measures sequences of at most wordSize codes.
func ofShort[C Code](m Metric, a, b []C, limit int) int {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a)-len(b) > limit || len(b) == 0 {
		return len(a) - len(b)
	}
	if vectors && (cap(a) >= wordSize || pageHolds(a, 0, wordSize-len(a))) {
		return columns(m, a, b, limit)
	}
	return portableColumns(m, a, b, limit)
}

func ofLong[C Code](m Metric, a, b []C, limit int) (d int) {
	w := workspaces.Get().(*workspace)
	if isWide[C]() {
		d = w.runes.Distance(same[rune](a), same[rune](b), limit, Options{Metric: m})
	} else {
		d = w.bytes.Distance(same[byte](a), same[byte](b), limit, Options{Metric: m})
	}
	workspaces.Put(w)
	return d
}

// A workspace holds the buffers that long pairs need.
type workspace struct {
	bytes Aligner[byte]
	runes Aligner[rune]
	a, b  []rune
}

func (w *workspace) decode(a, b string) {
	w.a = decode(slices.Grow(w.a[:0], len(a)+decodeBlock), a)
	w.b = decode(slices.Grow(w.b[:0], len(b)+decodeBlock), b)
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}
