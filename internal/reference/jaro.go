package reference

// Jaro pairs each letter of a with the first free equal letter of b nearby. It
// counts the pairs, and those of them that are out of order.
func Jaro[T comparable](a, b []T) (pairs, disorder int) {
	reach := max(max(len(a), len(b))/2-1, 0)
	taken := make([]bool, len(b))
	var ours, theirs []T
	for i := range a {
		for j := max(i-reach, 0); j <= min(i+reach, len(b)-1); j++ {
			if !taken[j] && a[i] == b[j] {
				taken[j], ours = true, append(ours, a[i])
				break
			}
		}
	}
	for j := range b {
		if taken[j] {
			theirs = append(theirs, b[j])
		}
	}
	return len(ours), Hamming(ours, theirs)
}
