// A small limit needs no table. Where two strings first differ, one of three or
// four edits must be made, so trying each in turn settles a tiny limit. And if
// d edits spoil at most d pieces of a string, one of d+1 pieces must survive.
// Both work on UTF-8 as it is, and read little of a string that is too far.

package edit

import (
	"strings"
	"unicode/utf8"
)

// worthEnumerating reports whether that beats a table for strings of size bytes.
func worthEnumerating(m Metric, size, limit int) bool {
	return limit <= 1 || limit <= 2 && size > 12 || (limit <= 3 || limit <= 4 && m == ByIndel) && size > wordSize
}

// enumerate measures strings that have lost their common ends.
func enumerate(m Metric, a, b string, limit int) int {
	if len(a) == 0 || len(b) == 0 {
		rest := max(a, b)
		if len(rest)/utf8.UTFMax > limit {
			return len(rest)
		}
		return utf8.RuneCountInString(rest)
	}
	if limit <= 0 {
		return 1
	}
	x, sizeA := Letter(a)
	y, sizeB := Letter(b)
	best := 1 + measureRest(m, a[sizeA:], b, limit-1)
	best = min(best, 1+measureRest(m, a, b[sizeB:], min(limit, best-1)-1))
	if m != ByIndel {
		best = min(best, 1+measureRest(m, a[sizeA:], b[sizeB:], min(limit, best-1)-1))
	}
	if m == ByOSA && sizeA < len(a) && sizeB < len(b) {
		secondA, _ := Letter(a[sizeA:])
		if secondB, _ := Letter(b[sizeB:]); secondA == y && secondB == x {
			best = min(best, 1+measureRest(m, a[sizeA+sizeB:], b[sizeA+sizeB:], min(limit, best-1)-1))
		}
	}
	return best
}

func measureRest(m Metric, a, b string, limit int) int {
	// The ends differ, so that is where the last edit lies.
	const lastEdit = 3*utf8.UTFMax - 1
	switch {
	case limit <= 0 && a == b:
		return 0
	case limit <= 0:
		return 1
	case limit == 1 && max(len(a), len(b))-prefixBytes(a, b) > lastEdit:
		return 2
	}
	a, b = dropCommonPrefix(a, b)
	return enumerate(m, a, b, limit)
}

// fewEdits is a limit up to which looking for pieces costs next to nothing.
const fewEdits = 7

// piece is how many bytes of one string are looked for in the other.
const piece = 8

// longString is a size from which it pays to judge a string by its start.
const longString = 512

// startsTooFar reports whether the starts of a and b prove them beyond limit.
func startsTooFar(m Metric, a, b string, limit int) (far bool) {
	size := min(len(a), len(b))
	if limit > size/wordSize {
		return false
	}
	if limit > fewEdits && limit < wordSize && lacksPieces(m, a, b, limit) {
		return true
	}
	options := Options{Metric: m, Mode: Prefix}
	if m == ByIndel {
		options.Metric = ByLevenshtein
	}
	w := workspaces.Get().(*workspace)
	for head := 32 * (limit + 1); !far && head <= size/8; head *= 4 {
		w.decode(a[:head], b[:head])
		// The cut may have left a few bytes of a letter.
		far = w.runes.Distance(w.a[:min(len(w.a), len(w.b)-limit)-utf8.UTFMax], w.b, limit, options) > limit
	}
	workspaces.Put(w)
	return far
}

// lacksPieces reports whether more than limit pieces from the start of a are
// nowhere near their places in b.
func lacksPieces(m Metric, a, b string, limit int) bool {
	const block, tries = 32, 6
	// No edit reaches across the gap between two pieces.
	stride := piece + utf8.UTFMax - 1
	if m == ByOSA {
		stride += utf8.UTFMax
	}
	drift := limit * utf8.UTFMax
	blocks := 2*drift/block + 1
	window := blocks*block + piece - 1
	last := min(len(a)-piece, len(b)-window+drift, tries*(limit+1)*stride)
	if last < limit*stride || len(b) < window {
		return false
	}
	if vectors {
		return missPieces(address(bytesOf(a)), address(bytesOf(b)), last, stride, drift, blocks, limit)
	}
	for at := 0; at <= last && limit >= 0; at += stride {
		if !strings.Contains(b[max(0, at-drift):][:window], a[at:at+piece]) {
			limit--
		}
	}
	return limit < 0
}
