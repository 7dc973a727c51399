package lanes

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/kernels"
)

func common(a, b []rune) int { return (len(a) + len(b) - reference.Indel(a, b)) / 2 }

// plainGain fills the whole table.
func plainGain(g *Gains, query, word []rune) int {
	cells := make([]int, len(word)+1)
	for _, x := range query {
		diagonal := 0
		for j, y := range word {
			gain := g.Other
			if at := slices.IndexFunc(g.Except[x], func(e Exception) bool { return e.Letter == y }); at >= 0 {
				gain = g.Except[x][at].Gain
			} else if x == y {
				gain = g.Equal
			}
			diagonal, cells[j+1] = cells[j+1], max(diagonal+int(gain), cells[j+1], cells[j])
		}
	}
	return cells[len(word)]
}

// plainWindows returns, by width, the most that a window has in common.
func plainWindows(a, b []rune) map[int]int {
	most := map[int]int{}
	for range 2 {
		for start := 1 - len(a); len(a) <= len(b) && start < len(b); start++ {
			window := b[max(start, 0):min(start+len(a), len(b))]
			most[len(window)] = max(most[len(window)], common(a, window))
		}
		a, b = b, a
	}
	return most
}

// checkSweeps compares every tier with the references, on a query and some words.
func checkSweeps(t *testing.T, sweepers []*Sweeper, query []rune, words []string) {
	t.Helper()
	p, limits := NewPlanes(words), []int{len(words) % 3, len(query)/3 + 2}
	check := func(what string, want func(word []rune) int, sweep func(s *Sweeper) func(lane int) int) {
		t.Helper()
		wanted := make([]int, len(words))
		for lane, word := range words {
			wanted[lane] = want([]rune(word))
		}
		for tier, s := range sweepers {
			got := sweep(s)
			for lane, word := range words {
				if got(lane) != wanted[lane] {
					t.Fatalf("%v, %s of %q and %q: %d, want %d", kernels.Supported()[tier], what, string(query), word, got(lane), wanted[lane])
				}
			}
		}
	}
	counted := func(sweep func(*Sweeper, *Counts)) func(*Sweeper) func(int) int {
		return func(s *Sweeper) func(int) int {
			var counts Counts
			sweep(s, &counts)
			return func(lane int) int { return int(counts[lane]) }
		}
	}
	for metric, distance := range []func(a, b []rune) int{
		Levenshtein: reference.Levenshtein[rune], OSA: reference.OSA[rune], Damerau: reference.Damerau[rune],
	} {
		check("saved edits", func(word []rune) int { return (len(query) + len(word) - distance(query, word)) % 256 },
			counted(func(s *Sweeper, c *Counts) { s.Saved(c, Metric(metric), p, query, math.MaxInt) }))
		for _, limit := range limits {
			check("edits within a limit", func(word []rune) int { return min(distance(query, word), limit+1) }, func(s *Sweeper) func(int) int {
				var saved Counts
				s.Saved(&saved, Metric(metric), p, query, limit)
				return func(lane int) int {
					length := utf8.RuneCountInString(words[lane])
					return min(max(int(byte(len(query)+length)-saved[lane]), len(query)-length, length-len(query)), limit+1)
				}
			})
		}
	}
	check("common", func(word []rune) int { return common(query, word) }, counted(func(s *Sweeper, c *Counts) { s.Common(c, p, query, math.MaxInt) }))
	for _, limit := range limits {
		check("indels within a limit", func(word []rune) int { return min(reference.Indel(query, word), limit+1) }, func(s *Sweeper) func(int) int {
			var common Counts
			s.Common(&common, p, query, limit)
			return func(lane int) int {
				return min(len(query)+utf8.RuneCountInString(words[lane])-2*int(common[lane]), limit+1)
			}
		})
	}
	check("prefix", func(word []rune) (n int) {
		for n < min(len(query), len(word)) && query[n] == word[n] {
			n++
		}
		return n
	}, counted(func(s *Sweeper, c *Counts) { s.Prefix(c, p, query) }))
	check("unpaired", func(word []rune) int { pairs, _ := reference.Jaro(query, word); return len(query) - pairs },
		counted(func(s *Sweeper, c *Counts) { s.JaroPairs(c, p, query) }))
	check("in order", func(word []rune) int { pairs, disorder := reference.Jaro(query, word); return pairs - disorder },
		counted(func(s *Sweeper, c *Counts) { s.JaroPairs(c, p, query); s.JaroOrder(c, p, query) }))
	gains := &Gains{Equal: 255, Other: 100, Except: map[rune][]Exception{'a': {{'b', 254}, {'c', 0}}}}
	check("gain", func(word []rune) int { return plainGain(gains, query, word) }, func(s *Sweeper) func(int) int {
		var out [PlaneWidth]uint16
		s.Gain(&out, p, query, gains)
		return func(lane int) int { return int(out[lane]) }
	})

	lane := len(words) - 1
	if word := []rune(words[lane]); len(query) > 0 && len(word) > 0 && len(query) < 100 {
		want := plainWindows(query, word)
		for tier, s := range sweepers {
			var counts Counts
			got := map[int]int{}
			s.Windows(&counts, p, query, len(word), func(width int) { got[width] = max(got[width], int(counts[lane])) })
			if !maps.Equal(got, want) {
				t.Fatalf("%v, windows of %q and %q: %v, want %v", kernels.Supported()[tier], string(query), words[lane], got, want)
			}
		}
	}
}

func allSweepers() (sweepers []*Sweeper) {
	for _, tier := range kernels.Supported() {
		sweepers = append(sweepers, NewSweeper(tier))
	}
	return sweepers
}

func TestSweepsOfEveryShortPair(t *testing.T) {
	var words []string
	for length := range 6 {
		for _, word := range allWords([]byte("abc"), length) {
			words = append(words, string(word))
		}
	}
	sweepers, queries := allSweepers(), words[:40]
	if testing.Short() {
		queries = []string{"", "a", "ca", "abca"}
	}
	for _, query := range queries {
		checkSweeps(t, sweepers, []rune(query), words)
	}
	checkSweeps(t, sweepers, []rune("abc"), words[:1])
}

func TestSweepsOfRandomWords(t *testing.T) {
	sweepers, random := allSweepers(), rand.New(rand.NewPCG(7, 8))
	spell := func(codes []byte) []rune {
		letters := make([]rune, len(codes))
		for i, code := range codes {
			letters[i] = 'a' - 1 + rune(code)%16 + rune(code)/16*256 // many share a low byte
		}
		return letters
	}
	lengths, cells := []int{1, 6, 9, 20, 45, 130, MaxLength}, 8000
	if testing.Short() {
		lengths, cells = lengths[:5], 1000
	}
	for _, length := range lengths {
		for _, letters := range []int{1, 3, 255} {
			query := mutate(random, nil, 0, letters, length)
			words := make([]string, min(PlaneWidth, 2+cells/length/length))
			for i := range words {
				size := []int{-1, length, min(random.IntN(2*length+2), MaxLength)}[random.IntN(3)]
				words[i] = string(spell(mutate(random, query, random.IntN(length+2), letters, size)))
			}
			checkSweeps(t, sweepers, spell(query), words)
			// Words of one length leave the band no room to spare.
			size := max(length+random.IntN(5)-3, 0)
			for i := range words {
				words[i] = string(spell(mutate(random, query, random.IntN(length/2+3), letters, size)))
			}
			checkSweeps(t, sweepers, spell(query), words)
		}
	}
}

func BenchmarkSweeps(b *testing.B) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, length := range []int{8, 24, 48, 96} {
		words := make([]string, PlaneWidth)
		for i := range words {
			words[i] = string(mutate(random, nil, 0, 27, length))
		}
		s, p, query := NewSweeper(kernels.Active()), NewPlanes(words), []rune(words[0])
		var counts Counts
		run := func(name string, sweep func()) {
			b.Run(fmt.Sprint(name, "/", length), func(b *testing.B) {
				for b.Loop() {
					sweep()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*length*length), "ns/cell")
			})
		}
		run("common", func() { s.Common(&counts, p, query, math.MaxInt) })
		run("levenshtein", func() { s.Saved(&counts, Levenshtein, p, query, math.MaxInt) })
		run("layout", func() { NewPlanes(words) })
	}
}
