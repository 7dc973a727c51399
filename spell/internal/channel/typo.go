package channel

import (
	"math"
	"math/bits"
)

// MaxLetters is the length of the longest word that a [Typo] takes.
const MaxLetters = 60

// A Typo is a typed word, prepared for comparison with the words that may have
// been meant. It belongs to one goroutine.
type Typo struct {
	model *Model
	typed []letter
	ends  [letters]uint64 // bit j is set if the first j typed letters end in this one
	// The gap before letter j, then letter j, and the costs asked of each so
	// far. Candidates ask for few, and mostly the same.
	sites    [128]site
	costs    [128][32]int16
	intended []letter
	table    []int32
}

// Reset makes key, of at most [MaxLetters] letters, the typed word.
func (t *Typo) Reset(model *Model, key string) {
	t.model, t.typed = model, appendLetters(t.typed[:0], key)
	t.ends = [letters]uint64{nothing: math.MaxUint64}
	for j, l := range t.typed {
		t.ends[l] |= 2 << j
	}
	clear(t.costs[:2*len(t.typed)+1])
	for i := range 2*len(t.typed) + 1 {
		t.sites[i].shape = 0
	}
}

func surroundings(word []letter, start, end int) [4]letter {
	return [4]letter{letterAt(word, start-2), letterAt(word, start-1), letterAt(word, end), letterAt(word, end+1)}
}

func gapSite(word []letter, j int) site { return newSite(surroundings(word, j, j), nothing) }

func letterSite(word []letter, j int, typed letter) site {
	return newSite(surroundings(word, j, j+1), typed)
}

func (t *Typo) price(site int, intended letter) int32 {
	if cost := t.costs[site&127][intended&31]; cost != 0 {
		return int32(cost)
	}
	return t.priceAnew(site, intended)
}

func (t *Typo) priceAnew(site int, intended letter) int32 {
	s := &t.sites[site]
	if j := site / 2; s.shape == 0 && site%2 == 0 {
		*s = gapSite(t.typed, j)
	} else if s.shape == 0 {
		*s = letterSite(t.typed, j, t.typed[j])
	}
	slip := s.slip(intended)
	cost := t.model.cost(&slip)
	t.costs[site][intended] = int16(cost)
	return cost
}

// Cost returns the cost of typing the word when key was meant. edits is the OSA
// distance between the two, which bounds how far an explanation strays. A cost
// above ceiling may be given as any other above it.
func (t *Typo) Cost(key string, edits int, ceiling float32) float32 {
	t.intended = appendLetters(t.intended[:0], key)
	intended, typed := t.intended, t.typed
	start := 0
	for start < min(len(intended), len(typed)) && intended[start] == typed[start] {
		start++
	}
	shared := 0
	for shared < min(len(intended), len(typed))-start && intended[len(intended)-1-shared] == typed[len(typed)-1-shared] {
		shared++
	}
	if edits == 1 {
		switch meant, wrong := len(intended)-start-shared, len(typed)-start-shared; {
		case meant == 0 && wrong == 1:
			return float32(t.price(2*start+1, nothing)) / weightUnit
		case meant == 1:
			return float32(t.price(2*start+wrong, intended[start])) / weightUnit
		case meant == 2 && wrong == 2:
			return float32(t.price(2*start+1, swapped)) / weightUnit
		}
	}
	// Slips were learned as late in the word as they fit, so the last of several
	// may need a shared letter.
	if edits > 1 {
		shared = max(0, shared-1)
	}
	return float32(t.align(intended[start:len(intended)-shared], start, len(typed)-shared, edits, int32(min(ceiling*weightUnit, unreached))+1)) / weightUnit
}

const unreached = math.MaxInt32 / 2

// align fills a table whose cell (i, j) is the least cost of typing j letters
// from start on, for the first i intended ones, or else the ceiling.
func (t *Typo) align(intended []letter, start, end, edits int, ceiling int32) int32 {
	typed := t.typed[start:end]
	width := len(typed) + 1
	table := t.table[:0]
	for range (len(intended) + 1) * width {
		table = append(table, ceiling)
	}
	t.table, table[0] = table, 0
	longer := len(typed) - len(intended)
	slack := (edits - max(longer, -longer) + 1) / 2
	for i := 0; i <= len(intended); i++ {
		first, last := max(0, i+min(longer, 0)-slack), min(len(typed), i+max(longer, 0)+slack)
		row := table[i*width:][:width]
		if i > 0 {
			t.applyRules(intended[:i], start, width, first, last)
			above, meant := table[(i-1)*width:][:width], intended[i-1]
			for j := first; j <= last; j++ {
				best := row[j]
				if above[j] < best {
					best = min(best, above[j]+t.price(2*(start+j), meant))
				}
				if j > 0 && typed[j-1] == meant {
					best = min(best, above[j-1])
				} else if j > 0 {
					if above[j-1] < best {
						best = min(best, above[j-1]+t.price(2*(start+j)-1, meant))
					}
					if i > 1 && j > 1 && typed[j-2] == meant && typed[j-1] == intended[i-2] {
						best = min(best, table[(i-2)*width+j-2]+t.price(2*(start+j)-3, swapped))
					}
				}
				row[j] = best
			}
		}
		for j := first + 1; j <= last; j++ {
			if row[j-1] < row[j] {
				row[j] = min(row[j], row[j-1]+t.price(2*(start+j)-1, nothing))
			}
		}
	}
	return table[len(table)-1]
}

// applyRules lowers the cells first to last of the row for the intended letters,
// by the rules that fit their end.
func (t *Typo) applyRules(intended []letter, start, width, first, last int) {
	m, i := t.model, len(intended)
	window := uint64(2<<last-1<<first) << start
	for secondLast := letterAt(intended, i-2); ; secondLast = nothing {
		at := ending(secondLast, intended[i-1])
		for number := int(m.endings[at]); number < int(m.endings[at+1]); number++ {
			r := &m.rules[number]
			fits := window & t.ends[r.typed[2]] & (t.ends[r.typed[1]]<<1 | 1) & (t.ends[r.typed[0]]<<2 | 3)
			if fits == 0 || r.intendedLength == 3 && r.intended[0] != letterAt(intended, i-3) {
				continue
			}
			for ; fits != 0; fits &= fits - 1 {
				end := bits.TrailingZeros64(fits)
				from := end - int(r.typedLength)
				if from < start {
					continue
				}
				if before, cell := t.table[(i-int(r.intendedLength))*width+from-start], &t.table[i*width+end-start]; before < *cell {
					slip := ruleSlip(number, letterAt(t.typed, from-1), letterAt(t.typed, end))
					*cell = min(*cell, before+m.cost(&slip))
				}
			}
		}
		if secondLast == nothing {
			return
		}
	}
}
