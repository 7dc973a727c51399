package sieve

import (
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/lanes"
)

// A wordCensus predicts from a sample what searches for words like them cost.
type wordCensus struct {
	wordEdits
	lengths []int   // of the sample, in order
	weight  float64 // how many words each stands for
	// telling[i] is minus the logarithm of the chance that two words agree in
	// their first i letters.
	telling []float64
	sifting [MaxEdits + 1]int
}

// census is for the holder of the ledger.
func (e *wordEngine) census() *wordCensus {
	const mostWords = 256
	if e.ledger.census != nil {
		return e.ledger.census
	}
	sample := make([][]byte, min(e.words.Len(), mostWords))
	c := &wordCensus{wordEdits: e.wordEdits, weight: float64(e.words.Len()) / float64(len(sample))}
	for i := range sample {
		sample[i] = e.words.AppendCodes(nil, e.words.Text(int32(scatter(i, e.words.Len()))))
	}
	slices.SortFunc(sample, func(a, b []byte) int { return len(a) - len(b) })
	for _, word := range sample {
		c.lengths = append(c.lengths, len(word))
	}
	c.measureLetters(sample)
	e.ledger.census = c
	return c
}

// measureLetters sets telling, as far as enough words go. Letters in real words
// are not independent, so it takes each one's chance given the one before.
func (c *wordCensus) measureLetters(shortestFirst [][]byte) {
	const mostLetters, leastWords = 64, 32
	c.telling = []float64{0}
	for at := range mostLetters {
		first, _ := slices.BinarySearch(c.lengths, at+1)
		words := shortestFirst[first:]
		if len(words) < leastWords {
			return
		}
		var ones [256]uint16
		var twos [256 * 32]uint8
		before, both := 1, 0.5 // pairs that agree in the last letter, and in this one too
		for _, word := range words {
			last := byte(0)
			if at > 0 {
				last = word[at-1]
			}
			one, two := &ones[last], &twos[int(word[at])*32+int(last%32)]
			before, both = before+int(*one), both+float64(*two)
			*one, *two = *one+1, *two+1
		}
		c.telling = append(c.telling, c.telling[at]+max(math.Log(float64(before)/both), 0))
	}
}

// chance returns how likely two words of some length are to agree in a letter.
func (c *wordCensus) chance(length int) float64 {
	const usual = 2.2
	known := min(length, len(c.telling)-1)
	return math.Exp(-(c.telling[known] + usual*float64(length-known)) / float64(max(length, 1)))
}

// blockWork is [lanes.Work], but knows that the lanes cannot give up on a block
// within a start that its words share.
func (c *wordCensus) blockWork(length, edits int) int {
	if edits > lanes.BandLimit {
		return lanes.Work(length, edits)
	}
	shared, _ := slices.BinarySearch(c.telling[1:], 1.0)
	return min(shared+lanes.Work(length, edits), length)
}

// trueWork corrects the work that the lanes counted, in the same way.
func (c *wordCensus) trueWork(counted, edits int) int {
	length := max(c.lengths[len(c.lengths)/2], 1)
	return counted * c.blockWork(length, edits) / lanes.Work(length, edits)
}

func (c *wordCensus) siftWork(edits int) int {
	if c.sifting[edits] == 0 {
		c.sifting[edits] = 1 + c.work(edits, true)
	}
	return c.sifting[edits]
}

// work returns the mean for a query within so many edits, with tables or without.
func (c *wordCensus) work(edits int, tables bool) int {
	const queries, oneEditWork, letterWork = 4, 50, 2
	total, spread := 0.0, c.spread(edits)
	for i := range queries {
		query := c.lengths[(2*i+1)*len(c.lengths)/(2*queries)]
		if tables {
			if total += float64(letterWork * query); edits <= 1 {
				total += oneEditWork
				continue
			}
		}
		for length := max(query-spread, 0); length <= query+spread; length++ {
			first, _ := slices.BinarySearch(c.lengths, length)
			end, _ := slices.BinarySearch(c.lengths, length+1)
			total += c.groupWork(length, float64(end-first)*c.weight, edits, query-length, tables)
		}
	}
	return int(total / queries)
}

func (c *wordCensus) groupWork(length int, count float64, edits, gap int, tables bool) float64 {
	single, block := float64(wordstore.SingleWork(length)), float64(c.blockWork(length, edits))
	all := math.Ceil(count/lanes.Width) * block
	if length > lanes.MaxLength {
		all, block = count*single, lanes.Width*single
	}
	if edits >= wideEdits && wideQuery <= length && length <= lanes.MaxLength && !tables {
		return float64(wideWork(int(count), length, edits))
	}
	if !tables || !worthCutting(length, int(count), edits) {
		return all
	}
	keys := float64((edits*edits-gap*gap)/2 + edits + 1)
	if c.aligned {
		keys = float64(edits + 1)
	}
	// Some segments are a letter longer than the others.
	shorter, longer := length/(edits+1), float64(length%(edits+1))/float64(edits+1)
	chance := c.chance(length)
	sharing := count * math.Pow(chance, float64(shorter)) * (1 - longer + longer*chance)
	strays := float64(wordsInBucket(length, edits)) / 32
	if edits > lanes.BandLimit {
		single += float64(4 * length) // it cannot be given up on early
	}
	// The blocks of ranges lie apart, and so take longer to fetch.
	ranges := min(1.5*block*(min(sharing+strays, 1)+sharing/lanes.Width), single*(sharing+2*strays))
	return keys*keyWork + min(all, keys*ranges)
}
