package edit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
)

// plainAlign fills the whole table, and follows the documented rule on ties.
func plainAlign[C Code](query, target []C, o Options) Alignment {
	var p problem[C]
	p.pose(query, target, o)
	a, b := p.a, p.b
	table := make([][]int32, len(a)+1)
	// ways lists the steps into a cell, the preferred first.
	type way struct {
		op           Op
		di, dj, cost int
	}
	ways := func(buffer []way, i, j int) []way {
		if i > 0 && j > 0 && a[i-1] == b[j-1] {
			buffer = append(buffer, way{Match, 1, 1, 0})
		}
		if o.Metric == ByOSA && i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
			buffer = append(buffer, way{Swap, 2, 2, 1})
		}
		if i > 0 && j > 0 && o.Metric != ByIndel {
			buffer = append(buffer, way{Substitute, 1, 1, 1})
		}
		if i > 0 {
			buffer = append(buffer, way{Insert, 1, 0, 1})
		}
		if j > 0 {
			buffer = append(buffer, way{Delete, 0, 1, 1})
		}
		return buffer
	}
	starts := func(i, j int) bool { return min(i, j) == 0 && p.start.gap(j-i) == 0 }
	buffer := make([]way, 0, 5)
	for i := range table {
		table[i] = make([]int32, len(b)+1)
		for j := range table[i] {
			if !starts(i, j) {
				table[i][j] = math.MaxInt32
				for _, w := range ways(buffer, i, j) {
					table[i][j] = min(table[i][j], table[i-w.di][j-w.dj]+int32(w.cost))
				}
			}
		}
	}
	found := Alignment{Distance: math.MaxInt}
	for k, last := p.end.lo, 0; k <= p.end.hi; k++ {
		i := p.lastRow(k)
		if d := int(table[i][i+k]); d < found.Distance || d == found.Distance && d > 0 && last == k-1 {
			found, last = Alignment{Distance: d, QueryEnd: i, TargetEnd: i + k}, k
		}
	}
	i, j := found.QueryEnd, found.TargetEnd
	for !starts(i, j) {
		all := ways(buffer, i, j)
		w := all[slices.IndexFunc(all, func(w way) bool { return table[i-w.di][j-w.dj]+int32(w.cost) == table[i][j] })]
		if len(found.Runs) == 0 || found.Runs[len(found.Runs)-1].Op != w.op {
			found.Runs = append(found.Runs, Run{Op: w.op})
		}
		found.Runs[len(found.Runs)-1].Len += max(w.di, w.dj)
		i, j = i-w.di, j-w.dj
	}
	slices.Reverse(found.Runs)
	found.QueryStart, found.TargetStart = i, j+p.offset
	found.TargetEnd += p.offset
	return found
}

// replay checks that the runs turn the query into the target at the stated cost.
func replay[C Code](query, target []C, found Alignment) error {
	a, b, cost := query[found.QueryStart:found.QueryEnd], target[found.TargetStart:found.TargetEnd], 0
	for _, run := range found.Runs {
		for n := run.Len; n > 0; n-- {
			ok := true
			switch run.Op {
			case Insert:
				a = a[1:]
			case Delete:
				b = b[1:]
			case Swap:
				ok, a, b, n = a[0] == b[1] && a[1] == b[0], a[2:], b[2:], n-1
			default:
				ok, a, b = (a[0] == b[0]) == (run.Op == Match), a[1:], b[1:]
			}
			if !ok {
				return fmt.Errorf("%c does not fit, %d letters from the end", run.Op, len(a))
			}
			if run.Op != Match {
				cost++
			}
		}
	}
	if len(a)+len(b) > 0 || cost != found.Distance {
		return fmt.Errorf("%d and %d letters are left; the cost is %d, not %d", len(a), len(b), cost, found.Distance)
	}
	return nil
}

// checkEngines holds each engine, and the choice between them, to want.
func checkEngines[C Code](t *testing.T, al *Aligner[C], a, b []C, o Options, want Alignment) {
	t.Helper()
	if err := replay(a, b, want); err != nil {
		t.Fatalf("%+v: %v", o, err)
	}
	for _, al.only = range []engine{eitherEngine, wavesEngine, stripsEngine} {
		if al.only == wavesEngine && want.Distance > 1000 {
			continue
		}
		for _, limit := range []int{want.Distance - 1, want.Distance, math.MaxInt} {
			d := al.Distance(a, b, limit, o)
			got, ok := al.Align(a, b, limit, o)
			if len(got.Runs) == 0 {
				got.Runs = nil
			}
			if !agrees(d, want.Distance, limit) || ok != (want.Distance <= limit) || ok && !reflect.DeepEqual(got, want) {
				t.Fatalf("engine %d, %+v, limit %d, %d and %d letters: %.40v, %.40v: distance %d\n got %.300v\nwant %.300v",
					al.only, o, limit, len(a), len(b), fmt.Sprint(a), fmt.Sprint(b), d, fmt.Sprint(got), fmt.Sprint(want))
			}
		}
	}
}

func randomOptions(rng *rand.Rand, n, m int) Options {
	o := Options{Metric: allMetrics[rng.IntN(3)]}
	if o.Metric != ByIndel && rng.IntN(4) > 0 {
		o.Mode, o.Overhang = Mode(rng.IntN(3)), rng.IntN(2)*rng.IntN(1+n>>rng.IntN(6))
		o.Banded, o.Lo = rng.IntN(2) == 0, rng.IntN(m+4)-n/8-2
		o.Hi = o.Lo + rng.IntN(2+m>>rng.IntN(6))
	}
	return o
}

func TestAlignEveryShortPair(t *testing.T) {
	all := reference.Every([]byte("ab"), 5)
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		var al Aligner[byte]
		for _, a := range all {
			for _, b := range all[:rounds(len(all))] {
				for _, o := range []Options{{}, {Mode: Infix}, randomOptions(rng, len(a), len(b)), randomOptions(rng, len(a), len(b))} {
					checkEngines(t, &al, a, b, o, plainAlign(a, b, o))
				}
			}
		}
	})
}

// related returns a mutant of a, perhaps with stretches cut out or put in.
func related[C Code](rng *rand.Rand, alphabet, a []C) []C {
	b := reference.Mutate(rng, alphabet, a, []float64{0, 0.01, 0.05, 0.3, 1}[rng.IntN(5)])
	for range rng.IntN(3) {
		at, n := []int{0, rng.IntN(len(b) + 1), len(b)}[rng.IntN(3)], rng.IntN(1+len(a)>>rng.IntN(5))
		if rng.IntN(3) == 0 {
			b = slices.Delete(b, max(0, at-n), at)
		} else {
			b = slices.Insert(b, at, reference.Random(rng, alphabet, n)...)
		}
	}
	return b
}

func alignAtRandom[C Code](t *testing.T, rng *rand.Rand, alphabet []C, trials int, lengths ...int) {
	var al Aligner[C]
	for range rounds(trials) {
		a := reference.Random(rng, alphabet, lengths[rng.IntN(len(lengths))]+rng.IntN(5)-2)
		b := related(rng, alphabet, a)
		o := randomOptions(rng, len(a), len(b))
		checkEngines(t, &al, a, b, o, plainAlign(a, b, o))
	}
}

func TestAlignAtRandom(t *testing.T) {
	tokens := make([]rune, 300)
	for i := range tokens {
		tokens[i] = rune(i * i * 20000)
	}
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		alignAtRandom(t, rng, []byte("ACGT"), 300, 8, 30, 64, 128)
		alignAtRandom(t, rng, []byte("ab"), 12, 448, 512, 576, 1024)
		alignAtRandom(t, rng, []rune("абв"), 60, 8, 64, 128)
		alignAtRandom(t, rng, tokens, 8, 200, 512)
	})
}

// Waves narrow to a guess from their first half, which edits near the end defeat.
func TestAlignUnevenEdits(t *testing.T) {
	bases := []byte("ACGT")
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		al := Aligner[byte]{}
		for range rounds(12) {
			a, o := reference.Random(rng, bases, 6000), Options{Metric: allMetrics[rng.IntN(3)]}
			cut := 4000 + rng.IntN(1900)
			b := slices.Concat(reference.Mutate(rng, bases, a[:cut], 0.015), reference.Mutate(rng, bases, a[cut:], 0.1))
			al.only = stripsEngine
			want, _ := al.Align(a, b, math.MaxInt, o)
			want.Runs = slices.Clone(want.Runs)
			checkEngines(t, &al, a, b, o, want)
		}
	})
}

// Long pairs need checkpoints between checkpoints, and long gaps many pages.
func TestAlignLongPairs(t *testing.T) {
	bases := []byte("ACGT")
	onEveryTier(t, func(t *testing.T, rng *rand.Rand) {
		for _, m := range allMetrics[:rounds(3)] {
			al, o := Aligner[byte]{only: wavesEngine}, Options{Metric: m}
			a := reference.Random(rng, bases, 40000)
			b := reference.Mutate(rng, bases, a, 0.008)
			want, _ := al.Align(a, b, math.MaxInt, o)
			want.Runs = slices.Clone(want.Runs)
			checkEngines(t, &al, a, b, o, want)

			a = a[:40]
			b = slices.Concat(a[:20], reference.Random(rng, []byte("xy"), 3*recordPage), a[22:])
			checkEngines(t, &al, a, b, o, plainAlign(a, b, o))
		}
	})
}

func TestModes(t *testing.T) {
	var al Aligner[byte]
	for _, c := range []struct {
		query, target string
		options       Options
		want          string
	}{
		{"AAC", "GAACTT", Options{}, "3 0:3 0:6 1D3=2D"},
		{"AAC", "GAACTT", Options{Mode: Prefix}, "1 0:3 0:4 1D3="},
		{"AAC", "GAACTT", Options{Mode: Infix}, "0 0:3 1:4 3="},
		{"AAA", "CAAAAA", Options{Mode: Infix}, "0 0:3 1:4 3="},
		{"ACGT", "TACGAA", Options{Mode: Infix}, "1 0:4 1:5 3=1X"},
		{"GAAAT", "GAAT", Options{}, "1 0:5 0:4 1=1I3="},
		{"TTACGG", "ACGGA", Options{Mode: Infix}, "2 0:6 0:4 2I4="},
		{"TTACGG", "ACGGA", Options{Mode: Infix, Overhang: 1}, "1 1:6 0:4 1I4="},
		{"TTACGG", "AC", Options{Overhang: 2}, "0 2:4 0:2 2="},
		{"ACG", "ACGTTACGT", Options{Mode: Infix, Banded: true, Lo: 4, Hi: 6}, "0 0:3 5:8 3="},
		{"abcd", "bacx", Options{Metric: ByOSA}, "2 0:4 0:4 2X1=1X"},
		{"ACGT", "", Options{Mode: Infix}, "4 0:4 0:0 4I"},
	} {
		a, _ := al.Align([]byte(c.query), []byte(c.target), math.MaxInt, c.options)
		got := fmt.Sprintf("%d %d:%d %d:%d %s", a.Distance, a.QueryStart, a.QueryEnd, a.TargetStart, a.TargetEnd, a.AppendCIGAR(nil))
		if got != c.want {
			t.Errorf("%s in %s, %+v: got %s, want %s", c.query, c.target, c.options, got, c.want)
		}
	}
}

func TestWarmAlignerDoesNotAllocate(t *testing.T) {
	rng, bases := rand.New(rand.NewPCG(1, 1)), []byte("ACGT")
	a := reference.Random(rng, bases, 1500)
	for _, rate := range []float64{0.02, 0.5} {
		var al Aligner[byte]
		b := reference.Mutate(rng, bases, a, rate)
		if n := testing.AllocsPerRun(3, func() { al.Align(a, b, math.MaxInt, Options{Mode: Infix}) }); n != 0 {
			t.Errorf("at %v: %v allocations", rate, n)
		}
	}
}

func TestBandAroundTheBestAlignmentFindsIt(t *testing.T) {
	rng, bases := rand.New(rand.NewPCG(2, 1)), []byte("ACGT")
	var al Aligner[byte]
	for range rounds(2000) {
		a := reference.Random(rng, bases, 1+rng.IntN(60))
		b, o := related(rng, bases, a), Options{Mode: Infix, Overhang: rng.IntN(4)}
		best, _ := al.Align(a, b, math.MaxInt, o)
		first, last := best.TargetStart-best.QueryStart, best.TargetEnd-best.QueryEnd
		o.Banded, o.Lo, o.Hi = true, min(first, last), max(first, last)
		if got := al.Distance(a, b, best.Distance, o); got != best.Distance {
			t.Fatalf("%s in %s, %+v: got %d, want %d", a, b, o, got, best.Distance)
		}
	}
}

func TestCIGARCounts(t *testing.T) {
	for n := range 1100 {
		got := Alignment{Runs: []Run{{Match, n}, {Delete, 1}}}.AppendCIGAR(make([]byte, 0, n%12))
		if want := fmt.Sprint(n, "=1D"); string(got) != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
