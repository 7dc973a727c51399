// With vectors, a column of 64 cells needs no table of masks: each letter of
// the text is compared with a window of the query. The window is either the
// whole of a short query, or slides down a band of diagonals of a long one.
//
// Hyyrö, "A bit-vector algorithm for computing Levenshtein and Damerau edit
// distances", 2003, section 4.

package edit

// spareDiagonals of a band's word lie outside the paths: a limit of d allows
// d+1 diagonals, and a swap needs one more on each side.
const spareDiagonals = 3

// widestBand is the greatest limit that a band of one word serves.
const widestBand = wordSize - spareDiagonals

// columns is portableColumns for a word of readable codes from a[0], and a b that is
// neither empty nor longer than a.
func columns[C Code](m Metric, a, b []C, limit int) int {
	gap := len(a) - len(b)
	budget := min(limit, 2*wordSize) - gap
	_, unspent := runWindow(m, false, address(a), address(b), len(b), sizeOf[C](), windowWidth(len(a)), 0, gap, budget>>stepBits(m))
	return gap + (budget>>stepBits(m)-unspent)<<stepBits(m)
}

// band measures [readable] sequences whose lengths differ by at most limit, which
// is at most widestBand. It also returns how many columns it filled.
func band[C Code](m Metric, a, b []C, limit int) (distance, filled int) {
	end := len(b) - len(a)
	gap := max(end, -end)
	budget := (limit - gap) >> stepBits(m)
	top := max(0, end) + (limit-gap)/2 + 1 // the diagonal of bit 0
	left, unspent := runWindow(m, true, address(a), address(b), len(b), sizeOf[C](),
		windowWidth(limit+spareDiagonals), top, top-end, budget)
	return gap + (budget-unspent)<<stepBits(m), len(b) - left
}

// stepBits is the logarithm of how much a diagonal rises at a time.
func stepBits(m Metric) uint {
	if m == ByIndel {
		return 1
	}
	return 0
}

func windowWidth(codes int) int {
	if codes <= wordSize/2 {
		return wordSize / 2
	}
	return wordSize
}
