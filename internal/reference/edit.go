// Package reference holds slow, plainly right versions of the kernels, for tests.
package reference

import "unicode/utf8"

// Letters returns the code points of s, an invalid byte b being 0x110000+b.
func Letters(s string) []rune {
	letters := make([]rune, 0, len(s))
	for i, r := range s {
		if _, size := utf8.DecodeRuneInString(s[i:]); r == utf8.RuneError && size == 1 {
			r = utf8.MaxRune + 1 + rune(s[i])
		}
		letters = append(letters, r)
	}
	return letters
}

// Levenshtein counts insertions, deletions and substitutions.
func Levenshtein[T comparable](a, b []T) int { return fill(a, b, 1, false) }

// OSA also counts a swap of two neighbours, not edited again, as one edit.
func OSA[T comparable](a, b []T) int { return fill(a, b, 1, true) }

// Indel counts insertions and deletions.
func Indel[T comparable](a, b []T) int { return fill(a, b, 2, false) }

// fill works down the textbook table, keeping its last three rows.
func fill[T comparable](a, b []T, substitution int, swaps bool) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, above, row = above, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			diagonal := above[j-1]
			if a[i-1] != b[j-1] {
				diagonal += substitution
			}
			row[j] = min(diagonal, above[j]+1, row[j-1]+1)
			if swaps && i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
