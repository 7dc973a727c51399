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
	if m == ByIndel {
		return limit <= 2 || limit <= 4 && size > 16
	}
	return limit <= 2 || limit <= 3 && size > 16
}

// enumerate measures strings that differ in their first letters.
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
	if limit > 0 {
		return afterPrefix(m, a, b, limit)
	}
	if a == b {
		return 0
	}
	return 1
}

func afterPrefix(m Metric, a, b string, limit int) int {
	a, b = dropCommonPrefix(a, b)
	return enumerate(m, a, b, limit)
}

// sharesNoPiece reports whether the start of a proves that b is beyond limit.
func sharesNoPiece(m Metric, a, b string, limit int) bool {
	const piece, mostPieces = 8, 64
	// No edit reaches across the gap between two pieces.
	stride := piece + utf8.UTFMax - 1
	if m == ByOSA {
		stride += utf8.UTFMax
	}
	if limit >= mostPieces || (limit+1)*stride > len(a) {
		return false
	}
	drift := limit * utf8.UTFMax
	for i := 0; i <= limit*stride && i-drift < len(b); i += stride {
		if strings.Contains(b[max(0, i-drift):min(len(b), i+drift+piece)], a[i:i+piece]) {
			return false
		}
	}
	return true
}
