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

// A pair is stored as two ids and an affinity in half nats above leastAffinity.
const (
	pairIDBits    = 14
	affinityBits  = 4
	leastAffinity = -1.5
)

func pairCode(first, second int) (code uint32, ok bool) {
	return uint32(first<<pairIDBits|second) << affinityBits, uint(first|second) < 1<<pairIDBits
}

func (x *Lexicon) addPairs(pairs []Pair) {
	for _, p := range pairs {
		first, _ := x.Find(p.First)
		second, _ := x.Find(p.Second)
		if code, ok := pairCode(first, second); ok {
			affinity := math.Log(p.Count/x.Total) + float64(x.Commonest(first).Cost()+x.Commonest(second).Cost())
			x.pairs = append(x.pairs, code|uint32(min(max(math.Round(2*(affinity-leastAffinity)), 0), 1<<affinityBits-1)))
		}
	}
	slices.Sort(x.pairs)
}

// HasPairs reports whether any pairs of words were counted.
func (x *Lexicon) HasPairs() bool { return len(x.pairs) > 0 }

// Affinity says, in nats, how much likelier the second key is after the first
// than elsewhere, if the two are known to go together.
func (x *Lexicon) Affinity(first, second int) (nats float32, known bool) {
	code, ok := pairCode(first, second)
	if !ok {
		return 0, false
	}
	at, _ := slices.BinarySearch(x.pairs, code)
	if at == len(x.pairs) || x.pairs[at]>>affinityBits != code>>affinityBits {
		return 0, false
	}
	return leastAffinity + float32(x.pairs[at]-code)/2, true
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
