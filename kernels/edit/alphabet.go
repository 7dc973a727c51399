package edit

// An alphabet numbers letters from one, in order of arrival.
type alphabet struct {
	entries []alphabetEntry // a hash table, at most half full
	size    int32
}

type alphabetEntry struct{ letter, number int32 }

func (a *alphabet) reset() {
	a.entries, a.size = resize(a.entries, wordSlots), 0
	clear(a.entries)
}

func (a *alphabet) entry(r rune) *alphabetEntry {
	mask := uint32(len(a.entries) - 1)
	for s := uint32(uint64(r) * 0x9E3779B97F4A7C15 >> 32); ; s++ {
		if e := &a.entries[s&mask]; min(e.number, e.letter^r) == 0 {
			return e
		}
	}
}

// number returns r's number, or zero if r was never added.
func (a *alphabet) number(r rune) int32 { return a.entry(r).number }

// learn makes the alphabet that of s.
func (a *alphabet) learn(s []rune) {
	a.reset()
	for i := 0; i < len(s); i++ {
		e := a.entry(s[i])
		if e.number != 0 {
			continue
		}
		a.size++
		*e = alphabetEntry{s[i], a.size}
		if 2*int(a.size) > len(a.entries) {
			// Starting again is cheap, as the table grows so fast.
			a.entries, a.size, i = resize(a.entries, 8*len(a.entries)), 0, -1
			clear(a.entries)
		}
	}
}

// translate returns the numbers of the letters of s, reusing buffer.
func (a *alphabet) translate(buffer, s []rune) []rune {
	buffer = resize(buffer, len(s))
	for i, r := range s {
		buffer[i] = a.number(r)
	}
	return buffer
}

// resize returns a slice of n elements, in s's memory and with its old contents
// if there is room.
func resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+n/8)
}
