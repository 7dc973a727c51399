package reference

import "math"

// Damerau also counts any swap of two neighbours as one edit, by Lowrance and
// Wagner's algorithm.
func Damerau[T comparable](a, b []T) int {
	d := make([][]int, len(a)+1)
	lastRow := make([]int, len(b)) // that has the letter of each column
	for i := range d {
		d[i] = make([]int, len(b)+1)
		lastColumn := 0
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			d[i][j] = min(d[i-1][j], d[i][j-1], d[i-1][j-1]) + 1
			if k, l := lastRow[j-1], lastColumn; k > 0 && l > 0 {
				d[i][j] = min(d[i][j], d[k-1][l-1]+i-k+j-l-1)
			}
			if a[i-1] == b[j-1] {
				d[i][j], lastRow[j-1], lastColumn = min(d[i][j], d[i-1][j-1]), i, j
			}
		}
	}
	return d[len(a)][len(b)]
}

// Hamming counts substitutions, and is math.MaxInt if the lengths differ.
func Hamming[T comparable](a, b []T) int {
	if len(a) != len(b) {
		return math.MaxInt
	}
	distance := 0
	for i := range a {
		if a[i] != b[i] {
			distance++
		}
	}
	return distance
}
