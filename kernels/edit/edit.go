// Package edit measures and aligns one pair of sequences.
//
// Every distance takes a limit, which may be [math.MaxInt]. The result is exact
// if it is at most the limit, and otherwise some value above the limit.
//
// The input picks the method. Common ends are dropped first. A tiny limit tries
// the few possible edits, and a short string fits one machine word. Anything
// longer goes to an [Aligner], which follows diagonals while the sequences look
// alike and fills a band of bit vectors once they do not.
package edit

import (
	"slices"
	"sync"
	"unsafe"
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
	a, b = dropCommonSuffix(dropCommonPrefix(a, b))
	if len(a) < len(b) {
		a, b = b, a
	}
	switch {
	case len(b) == 0 || worthEnumerating(m, len(b), limit):
		return enumerate(m, a, b, limit)
	case len(a) > wordSize && sharesNoPiece(m, a, b, limit):
		return limit + 1
	case !isASCII(a) || !isASCII(b):
		return ofUnicode(m, a, b, limit)
	case len(a)-len(b) > limit:
		return len(a) - len(b)
	case len(b) > wordSize:
		return ofLong(m, bytesOf(a), bytesOf(b), limit)
	case len(a) > wordSize:
		a, b = b, a
	}
	var masks wordMasks
	for i := range len(a) {
		masks[a[i]%wordSlots] |= 1 << (i % wordSize)
	}
	return masks.distance(m, len(a), bytesOf(b), limit)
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
	w.a, w.b = decode(slices.Grow(w.a[:0], len(a)), a), decode(slices.Grow(w.b[:0], len(b)), b)
	d := w.runes.Distance(w.a, w.b, limit, Options{Metric: m})
	workspaces.Put(w)
	return d
}

func ofCodes[C Code](m Metric, a, b []C, limit int) int {
	if x, y := rawBytes(a), rawBytes(b); !isWide[C]() && isASCII(x) && isASCII(y) {
		return ofStrings(m, x, y, limit)
	}
	start := commonPrefix(a, b)
	a, b = a[start:], b[start:]
	end := commonSuffix(a, b)
	a, b = a[:len(a)-end], b[:len(b)-end]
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
	if len(a)-len(b) > limit {
		return len(a) - len(b)
	}
	var w word
	for i, c := range a {
		w.add(i, rune(c))
	}
	var slots [wordSize]byte
	for j, c := range b {
		slots[j] = w.slot(rune(c))
	}
	return w.masks.distance(m, len(a), slots[:len(b)], limit)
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

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func isWide[C Code]() bool { return sizeOf[C]() > 1 }

func sizeOf[C Code]() int {
	var c C
	return int(unsafe.Sizeof(c))
}

// same names the type of s, which the caller knows to be []To.
func same[To, From Code](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// bytesOf returns the memory of s, for reading only.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// rawBytes returns the memory of s, for use while s does not change.
func rawBytes[C Code](s []C) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*sizeOf[C]())
}
