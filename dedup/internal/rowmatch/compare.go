package rowmatch

import (
	"strings"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// Comparing two rows gives a list of agreements, each from 0 to full: one for
// each column, one for the numbers in each numbered column, and last the cosine
// of the whole rows, which sees text that strayed into another column.
const (
	full     = 250
	oneEmpty = 254 // one of the two cells is empty
	nothing  = 255 // there is nothing to compare
)

// features returns how many agreements a pair of rows has.
func (t *table) features() int {
	n := t.width + 1
	for _, c := range t.columns {
		if c.numbered {
			n++
		}
	}
	return n
}

// A comparer compares one row with many. It belongs to one goroutine.
type comparer struct {
	*table
	own     int
	holders []uint64 // for each trigram, a bit for each column of the row that has it
	counted []uint64 // for each trigram, the comparison in which it was last met
	serial  uint64
}

func (t *table) newComparer() *comparer {
	return &comparer{table: t, holders: make([]uint64, len(t.gramInfo)), counted: make([]uint64, len(t.gramInfo))}
}

func (c *comparer) reset(row int) {
	for _, v := range c.row(c.own) {
		for _, gram := range c.gramsOf(&c.values[v]) {
			c.holders[gram] = 0
		}
	}
	c.own = row
	for column, v := range c.row(row) {
		for _, gram := range c.gramsOf(&c.values[v]) {
			c.holders[gram] |= 1 << (column % 64)
		}
	}
}

func quantize(agreement float32) uint8 { return uint8(float32(min(agreement, 1)*full) + 0.5) }

// compare appends the agreements with another row to dst.
func (c *comparer) compare(dst []uint8, other int) []uint8 {
	own, theirs := c.row(c.own), c.row(other)
	var anywhere uint64
	c.serial++
	for column, number := range theirs {
		a, b := &c.values[own[column]], &c.values[number]
		var here uint64
		for _, gram := range c.gramsOf(b) {
			if holders := c.holders[gram]; holders != 0 {
				info := uint64(c.gramInfo[gram])
				here += holders >> (uint(column) % 64) & 1 * info
				if c.counted[gram] != c.serial {
					c.counted[gram], anywhere = c.serial, anywhere+info
				}
			}
		}
		switch {
		case number == 0 && own[column] == 0:
			dst = append(dst, nothing)
		case number == 0 || own[column] == 0:
			dst = append(dst, oneEmpty)
		case number == own[column]:
			dst = append(dst, full)
		default:
			agreement := max(float32(here)/(a.norm*b.norm), typoAgreement(a, b))
			if agreement < 0.5 && (c.misplaced(a, column, theirs, own) || c.misplaced(b, column, own, theirs)) {
				agreement = misplacedAgreement
			}
			dst = append(dst, quantize(agreement))
		}
	}
	for column, number := range theirs {
		if c.columns[column].numbered {
			dst = append(dst, numberAgreement(c.values[own[column]].numbers, c.values[number].numbers))
		}
	}
	return append(dst, quantize(float32(anywhere)/(c.norms[c.own]*c.norms[other])))
}

// typoAgreement rates values that are a slip or two apart, which in a short
// value spoils most trigrams. A number changes its meaning sooner than a word.
func typoAgreement(a, b *value) float32 {
	longer := max(len(a.joined), len(b.joined))
	limit := min(2, longer/3)
	if longer-min(len(a.joined), len(b.joined)) > limit {
		return 0
	}
	edits := edit.OSA(a.joined, b.joined, limit)
	if edits > limit {
		return 0
	}
	cost := float32(1.25)
	if a.numbers != b.numbers {
		cost = 2.5
	}
	return 1 - cost*float32(edits)/float32(longer)
}

const misplacedAgreement = 0.8

// misplaced reports whether v, from a column of the row own, stands in a
// neighbouring column of the other row, as when two names were swapped.
func (t *table) misplaced(v *value, column int, other, own []int32) bool {
	if v.numbers == v.words {
		return false
	}
	for at := max(column-2, 0); at < min(column+3, t.width); at++ {
		if at != column && other[at] != own[at] && t.values[other[at]].norm == v.norm && t.values[other[at]].words == v.words {
			return true
		}
	}
	return false
}

// numberAgreement is the share of the shorter list's numbers that the longer
// one has too. House 12 is not nearly house 13.
func numberAgreement(a, b string) uint8 {
	const mostBytes = 100 // compared of each list
	switch {
	case a == "" || b == "":
		return nothing
	case a == b:
		return full
	}
	a, b = a[:min(len(a), mostBytes)], b[:min(len(b), mostBytes)]
	if countA, countB := strings.Count(a, " "), strings.Count(b, " "); countA > countB || countA == countB && a > b {
		a, b = b, a
	}
	found, all := 0, 0
	for number := range strings.SplitSeq(a, " ") {
		all += len(number)
		for other := range strings.SplitSeq(b, " ") {
			if strings.TrimLeft(number, "0") == strings.TrimLeft(other, "0") {
				found += len(number)
				break
			}
		}
	}
	return quantize(float32(found) / float32(max(all, 1)))
}
