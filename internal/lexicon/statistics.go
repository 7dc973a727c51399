package lexicon

import (
	"math"
	"slices"
)

// A Pair is two words in a row, with how often they occur so, on the scale of
// the words' own counts.
type Pair struct {
	First, Second string
	Count         float64
}

// A pair is stored under its first id, as the second and then an affinity, in
// steps above the least.
const (
	affinityBits  = 4
	affinityStep  = 0.75
	leastAffinity = -4
)

func (x *Lexicon) addPairs(pairs []Pair) {
	if len(pairs) == 0 {
		return
	}
	after := make([][]uint32, x.FirstUncommon)
	x.LeastPair = math.Inf(1)
	for _, p := range pairs {
		x.LeastPair = min(x.LeastPair, p.Count)
		first, _ := x.Find(p.First)
		if second, ok := x.Find(p.Second); ok && uint(first) < uint(len(after)) {
			steps := math.Round((x.affinityAt(p.Count, first, second) - leastAffinity) / affinityStep)
			after[first] = append(after[first], uint32(second)<<affinityBits|uint32(min(max(steps, 0), 1<<affinityBits-1)))
		}
	}
	x.pairEnds = []uint32{0}
	for _, seconds := range after {
		slices.Sort(seconds)
		x.pairs = append(x.pairs, seconds...)
		x.pairEnds = append(x.pairEnds, uint32(len(x.pairs)))
	}
}

func (x *Lexicon) affinityAt(count float64, first, second int) float64 {
	return math.Log(count/x.Total) + float64(x.Commonest(first).Cost()+x.Commonest(second).Cost())
}

// HasPairs reports whether any pairs of words were counted.
func (x *Lexicon) HasPairs() bool { return len(x.pairs) > 0 }

// Affinity says, in nats, how much likelier the second key is after the first
// than elsewhere, if the two are known to go together.
func (x *Lexicon) Affinity(first, second int) (nats float32, known bool) {
	if first < 0 || second < 0 || first+1 >= len(x.pairEnds) {
		return 0, false
	}
	seconds, code := x.pairs[x.pairEnds[first]:x.pairEnds[first+1]], uint32(second)<<affinityBits
	at, _ := slices.BinarySearch(seconds, code)
	if at == len(seconds) || seconds[at]-code >= 1<<affinityBits {
		return 0, false
	}
	return leastAffinity + float32(seconds[at]-code)*affinityStep, true
}

// MostAffinity bounds that of two keys that are not known to go together. For
// common words it is far below 0: had they any, they would have been counted.
func (x *Lexicon) MostAffinity(first, second int) float32 {
	return float32(x.affinityAt(x.LeastPair, first, second))
}

// Letters fall into 32 classes, of which 0 is the edge of the word. That keeps
// apart nearly all letters of any one alphabet.
const (
	letterClasses = 32
	trigramCount  = letterClasses * letterClasses * letterClasses
	trigramUnit   = 16
)

// eachTrigram calls visit on each letter of key and its end, with the two
// letters before it.
func eachTrigram(key string, visit func(trigram int)) {
	trigram := 0
	for _, r := range key {
		trigram = (trigram*letterClasses + 1 + int(r)%(letterClasses-1)) % trigramCount
		visit(trigram)
	}
	visit(trigram * letterClasses % trigramCount)
}

// addTrigrams smooths each order of counts towards the one below it.
func (x *Lexicon) addTrigrams(keys []string) {
	counts := make([]float64, trigramCount)
	for _, key := range keys {
		eachTrigram(key, func(trigram int) { counts[trigram]++ })
	}
	shorter := []float64{1.0 / letterClasses}
	for size := letterClasses; size <= trigramCount; size *= letterClasses {
		chance, seen := make([]float64, size), make([]float64, size/letterClasses)
		for trigram, count := range counts {
			chance[trigram%size] += count
			seen[trigram%size/letterClasses] += count
		}
		const trust = 20
		for gram := range chance {
			chance[gram] = (chance[gram] + trust*shorter[gram%len(shorter)]) / (seen[gram/letterClasses] + trust)
		}
		shorter = chance
	}
	x.trigrams = make([]uint8, trigramCount)
	for trigram, chance := range shorter {
		x.trigrams[trigram] = uint8(min(math.Round(-trigramUnit*math.Log(chance)), math.MaxUint8))
	}
}

// Strangeness is minus the natural logarithm of the chance that a new word of
// the language is spelled key.
func (x *Lexicon) Strangeness(key string) float32 {
	total := 0
	eachTrigram(key, func(trigram int) { total += int(x.trigrams[trigram]) })
	return float32(total) / trigramUnit
}
