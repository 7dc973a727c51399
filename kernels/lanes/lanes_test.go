package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agnivade/levenshtein"

	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/kernels"
)

var references = map[Metric]func(a, b []byte) int{
	Levenshtein: reference.Levenshtein[byte],
	OSA:         reference.OSA[byte],
	Damerau:     reference.Damerau[byte],
	Indel:       reference.Indel[byte],
	Hamming:     reference.Hamming[byte],
}

// A bench checks every tier, reusing their queries as callers do.
type bench struct {
	*testing.T
	queries map[kernels.Tier]*Query
}

func newBench(t *testing.T) bench {
	b := bench{t, map[kernels.Tier]*Query{}}
	for _, tier := range kernels.Supported() {
		b.queries[tier] = NewQuery(tier)
	}
	t.Logf("tiers: %v", kernels.Supported())
	return b
}

func pack(words [][]byte) *Batch {
	b := &Batch{Uniform: true}
	for _, word := range words {
		b.Longest = max(b.Longest, len(word))
		b.Uniform = b.Uniform && len(word) == len(words[0])
	}
	for some := range slices.Chunk(words, Width) {
		block := make([]byte, (b.Longest+1)*Width)
		for lane, word := range some {
			Put(block, lane, word)
		}
		b.Rows = append(b.Rows, uint32(len(b.Data)/Width))
		b.Data = append(b.Data, block...)
	}
	return b
}

func (b bench) check(metric Metric, distance func(a, b []byte) int, query []byte, words [][]byte, limits ...int) {
	b.Helper()
	b.checkBatch(pack(words), metric, distance, query, words, limits)
}

func (b bench) checkBatch(batch *Batch, metric Metric, distance func(a, b []byte) int, query []byte, words [][]byte, limits []int) {
	b.Helper()
	want := make([]int, len(words))
	for i, word := range words {
		want[i] = distance(query, word)
	}
	for tier, q := range b.queries {
		q.Reset(query)
		for _, limit := range limits {
			q.Measure(metric, batch, limit)
			limit = min(limit, MaxLength)
			for i, word := range words {
				hit, got := q.Hits(i/Width)>>(i%Width)&1 != 0, q.Distance(i/Width, i%Width)
				if found := q.Found()>>(i/Width)&1 != 0; found != (q.Hits(i/Width) != 0) || hit != (want[i] <= limit) || got != min(want[i], limit+1) {
					b.Fatalf("%v, metric %d, %v to %v within %d: hit %v at %d, want %d", tier, metric, query, word, limit, hit, got, want[i])
				}
			}
		}
	}
}

// allWords returns every word of one length.
func allWords(alphabet []byte, length int) [][]byte {
	if length == 0 {
		return [][]byte{{}}
	}
	var words [][]byte
	for _, start := range allWords(alphabet, length-1) {
		for _, code := range alphabet {
			words = append(words, append(slices.Clone(start), code))
		}
	}
	return words
}

func TestEveryShortPair(t *testing.T) {
	b := newBench(t)
	// The codes share halves, which must not be taken for a match.
	for alphabet, longest := range map[string]int{"\x01\x10": 7, "\x11\x1f\xf1": 4} {
		if testing.Short() {
			longest--
		}
		for m := range longest + 1 {
			for _, query := range allWords([]byte(alphabet), m) {
				for n := range longest + 1 {
					for metric, distance := range references {
						b.check(metric, distance, query, allWords([]byte(alphabet), n), 0, 1, 2, 3, 4, 5, 6, 7)
					}
				}
			}
		}
	}
}

// mutate applies random edits to word, and ends at the given length if that is not negative.
func mutate(random *rand.Rand, word []byte, edits, letters, length int) []byte {
	word = slices.Clone(word)
	for ; edits > 0 || length >= 0 && len(word) != length; edits-- {
		at, code, kind := random.IntN(len(word)+1), byte(1+random.IntN(letters)), random.IntN(4)
		switch {
		case edits <= 0 && len(word) < length, edits > 0 && kind == 0:
			word = slices.Insert(word, at, code)
		case at == len(word):
		case edits <= 0 || kind == 1:
			word = slices.Delete(word, at, at+1)
		case kind == 2:
			word[at] = code
		case at > 0:
			word[at], word[at-1] = word[at-1], word[at]
		}
	}
	return word[:min(len(word), MaxLength)]
}

func viaStrings(a, b []byte) int {
	text := func(codes []byte) string {
		letters := make([]rune, len(codes))
		for i, code := range codes {
			letters[i] = rune(code)
		}
		return string(letters)
	}
	return levenshtein.ComputeDistance(text(a), text(b))
}

func TestRandomWordsAtEveryBoundary(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(1, 2))
	lengths := []int{1, 7, 8, 9, 15, 16, 17, 24, 25, 33, 64, 65, 128, 129, MaxLength}
	if testing.Short() {
		lengths = slices.Delete(lengths, 10, 14)
	}
	for _, m := range lengths {
		for _, letters := range []int{2, 4, 255} {
			query := mutate(random, nil, 0, letters, m)
			// Each gap in length that a band serves, and last, mixed lengths.
			for gap := -BandLimit - 1; gap <= BandLimit+1; gap++ {
				n := min(max(m+gap, 0), MaxLength)
				if gap > BandLimit {
					n = -1
				}
				words := make([][]byte, 1+random.IntN(1+1500/(m+8)))
				for i := range words {
					words[i] = mutate(random, query, random.IntN(7), letters, n)
				}
				for metric, distance := range references {
					if testing.Short() && (m+gap+BandLimit+1)%len(references) != int(metric) && n >= 0 {
						continue // the metrics take turns
					}
					b.check(metric, distance, query, words, 0, 1, 2, 3, 4, 5, 6, 7, 20, 1000)
				}
				b.check(Levenshtein, viaStrings, query, words, 3, 1000)
			}
		}
	}
}

func TestUnlikeWordsAndFullBatches(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(3, 4))
	words := make([][]byte, MaxBlocks*Width)
	for i := range words {
		words[i] = mutate(random, nil, 0, 5, random.IntN(20))
	}
	longest := slices.Repeat([]byte{9}, MaxLength)
	for metric, distance := range references {
		b.check(metric, distance, []byte{1, 0, 2, 200, 0, 3, 4, 5, 1, 1}, words, 2, 8, 1000)
		b.check(metric, distance, longest, words[:70], MaxLength-1, MaxLength)
		b.check(metric, distance, nil, [][]byte{longest, {}, {1}}, 0, MaxLength-1, MaxLength)
	}
}

func BenchmarkMeasure(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	words := make([][]byte, MaxBlocks*Width)
	for i := range words {
		words[i] = mutate(random, nil, 0, 26, 10)
	}
	batch := pack(words)
	for _, tier := range kernels.Supported() {
		for name, limit := range map[string]int{"band": BandLimit, "stripes": MaxLength} {
			b.Run(tier.String()+"/"+name, func(b *testing.B) {
				q := NewQuery(tier)
				q.Reset(words[0])
				for b.Loop() {
					q.Measure(Levenshtein, batch, limit)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(words)), "ns/word")
			})
		}
	}
}

func TestClosestSuffixes(t *testing.T) {
	b, random := newBench(t), rand.New(rand.NewPCG(5, 6))
	for length := range 20 {
		query := mutate(random, nil, 0, 3, length)
		words := make([][]byte, 100)
		for i := range words {
			words[i] = append(mutate(random, nil, 0, 3, random.IntN(6)), mutate(random, query, random.IntN(6), 3, -1)...)
		}
		batch := pack(words)
		batch.Suffixes = true
		for _, metric := range []Metric{Levenshtein, OSA, Damerau} {
			b.checkBatch(batch, metric, func(query, word []byte) int {
				least := len(query)
				for start := range word {
					least = min(least, references[metric](query, word[start:]))
				}
				return least
			}, query, words, []int{0, 2, MaxLength})
		}
	}
}

func TestPutASCIIEqualsPut(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for length := range 50 {
		var words [Width]string
		codes := make([][]byte, Width)
		for i := range words {
			codes[i] = mutate(random, nil, 0, 127, length)
			words[i] = string(codes[i])
		}
		want := pack(codes).Data
		for _, tier := range kernels.Supported() {
			got := make([]byte, len(want))
			if !PutASCII(tier, got, &words, 0) || !slices.Equal(got, want) {
				t.Fatalf("%v, %d letters: got %v, want %v", tier, length, got, want)
			}
			lane, at := random.IntN(Width), random.IntN(max(length, 1))
			for _, other := range []string{words[lane] + "a", words[lane][:at] + "\x80" + words[lane][min(at+1, length):]} {
				spoilt := words
				if spoilt[lane] = other; PutASCII(tier, got, &spoilt, 0) {
					t.Fatalf("%v took %q among words of %d letters", tier, other, length)
				}
			}
		}
	}
}
