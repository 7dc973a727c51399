package rowmatch

import (
	"math/bits"
	"strings"

	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/prefetch"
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
	own    int
	marks  []gramMark
	serial uint32
	places []uint32
}

// A gramMark is what a comparer knows of one trigram.
type gramMark struct {
	holders uint64 // a bit for each column of the own row that has it
	info    uint32
	counted uint32 // the comparison in which it was last met
}

func (t *table) newComparer() *comparer {
	c := &comparer{table: t, marks: make([]gramMark, len(t.gramInfo))}
	c.reset(0)
	return c
}

func (c *comparer) reset(row int) {
	for _, v := range c.row(c.own) {
		for _, gram := range c.gramsOf(&c.values[v]) {
			c.marks[gram] = gramMark{}
		}
	}
	c.own, c.serial = row, 0
	for column, v := range c.row(row) {
		for _, gram := range c.gramsOf(&c.values[v]) {
			c.marks[gram] = gramMark{c.marks[gram].holders | columnBit(column), c.gramInfo[gram], 0}
		}
	}
}

// fetch starts loading rows that will soon be compared, a level at a time, so
// that their cache misses overlap.
func (c *comparer) fetch(rows []uint32) {
	prefetch.Each(c.cells, c.width, rows)
	prefetch.Each(c.norms, 1, rows)
	c.places = c.places[:0]
	for _, row := range rows {
		c.places = append(c.places, c.row(int(row))...)
	}
	prefetch.Each(c.values, 1, c.places)
	for i, v := range c.places {
		c.places[i] = c.values[v].firstGram
	}
	prefetch.Each(c.grams, 1, c.places)
}

func quantize(agreement float32) uint8 { return uint8(float32(min(agreement, 1)*full) + 0.5) }

// compare appends the agreements of two rows to dst. It is fastest if the first
// stays the same.
func (c *comparer) compare(dst []uint8, row, other int) []uint8 {
	if row != c.own {
		c.reset(row)
	}
	own, theirs := c.row(row), c.row(other)
	var anywhere uint64
	c.serial++
	for column, number := range theirs {
		a, b := &c.values[own[column]], &c.values[number]
		var here uint64
		for _, gram := range c.gramsOf(b) {
			if mark := &c.marks[gram]; mark.holders != 0 {
				here += mark.holders >> (uint(column) % 64) & 1 * uint64(mark.info)
				if mark.counted != c.serial {
					mark.counted, anywhere = c.serial, anywhere+uint64(mark.info)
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
			dst = append(dst, numberAgreement(&c.values[own[column]], &c.values[number]))
		}
	}
	return append(dst, quantize(float32(anywhere)/(c.norms[c.own]*c.norms[other])))
}

// typoAgreement rates values that are a slip or two apart, which in a short
// value spoils most trigrams. A number changes its meaning sooner than a word.
func typoAgreement(a, b *value) float32 {
	longer := int(max(a.letters, b.letters))
	limit := min(2, longer/3)
	// An edit removes at most one letter, and three pairs of them.
	if longer-int(min(a.letters, b.letters)) > limit ||
		max(bits.OnesCount32(a.letterBits&^b.letterBits), bits.OnesCount32(b.letterBits&^a.letterBits)) > limit ||
		max(bits.OnesCount64(a.pairBits&^b.pairBits), bits.OnesCount64(b.pairBits&^a.pairBits)) > 3*limit {
		return 0
	}
	edits := edit.OSA(a.joined(), b.joined(), limit)
	if edits > limit {
		return 0
	}
	cost := float32(1.25)
	if a.numbers() != b.numbers() {
		cost = 2.5
	}
	return 1 - cost*float32(edits)/float32(longer)
}

const misplacedAgreement = 0.8

// misplaced reports whether v, from a column of the row own, stands in a
// neighbouring column of the other row, as when two names were swapped.
func (t *table) misplaced(v *value, column int, other, own []uint32) bool {
	if v.isNumeric() {
		return false
	}
	for at := max(column-2, 0); at < min(column+3, t.width); at++ {
		if at != column && other[at] != own[at] && t.values[other[at]].norm == v.norm && t.values[other[at]].words() == v.words() {
			return true
		}
	}
	return false
}

// numberAgreement is the share of the shorter list's numbers that the longer
// one has too. House 12 is not nearly house 13.
func numberAgreement(x, y *value) uint8 {
	const mostBytes = 100 // compared of each list
	a, b := x.numbers(), y.numbers()
	switch {
	case a == "" || b == "":
		return nothing
	case x.numberBits&y.numberBits == 0:
		return 0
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
