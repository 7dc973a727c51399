// Package scores compares every distance and score with rapidfuzz's, many
// against many.
package scores

import (
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"time"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

//go:embed peer.py
var peerSource string

// A measure is one of the product's, under the name that the peer knows it by.
type measure struct {
	name string
	search.Measure[string]
	limit float64 // for "all within": edits, or the least score
	slow  bool    // in the peer, which then gets fewer queries
}

func measures() []measure {
	costs, _ := metrics.WithCosts(metrics.Costs[rune]{Insert: 2, Delete: 3, Substitute: 4})
	all := []measure{{"costs", costs, 8, true}, {"normalized", metrics.Levenshtein.Normalized(), 0.8, false}}
	for e := range metrics.LCS + 1 {
		all = append(all, measure{e.String(), e, 2, e == metrics.Damerau})
	}
	for s := range metrics.JaroWinkler + 1 {
		all = append(all, measure{s.String(), s, 0.8, s == metrics.Partial || s == metrics.TokenSet || s == metrics.Weighted})
	}
	return all
}

func (m measure) isScore() bool { return !m.Traits().Whole }

// distance turns a value of the peer's into a distance of the product's.
func (m measure) distance(value float64) float64 {
	if m.isScore() {
		return -value
	}
	return value
}

// Suite returns the benchmarks.
func Suite() harness.Suite {
	suite := harness.Suite{
		Name: "scores",
		About: "Every distance and score, many against many, in time a pair. The lists are 8,000 words, 5,000 names of 30 to 60 " +
			"letters made of random words, and 5,000 of Unicode's character names of that length, which share many words. " +
			"Queries are mistyped entries, half of them not in the list: 1,000, or 100 where the peer is slow. " +
			"The product's times include laying out the list and allocating the matrix, whose cells are the peer's: uint32 or float32. " +
			"The peer's times for the best 5 and for all within a limit (2 edits, a cost of 8, a score of 0.8) are those of cdist " +
			"alone, without picking from its matrix. The best match is timed on 100 queries. Hamming gets entries cut to one length.",
		Needs: harness.Needs{Apt: []string{"wamerican"}, Conda: []string{"rapidfuzz=3.14", "numpy"}},
		Cases: []harness.Case{{Name: "agreement", Run: agreement}},
	}
	for _, d := range datasets() {
		for _, m := range measures() {
			suite.Cases = append(suite.Cases, harness.Case{Name: d.name + "-" + m.name, Run: func(b *harness.B) { manyAgainstMany(b, d, m) }})
		}
	}
	return suite
}

func readValues(b *harness.B, path string) []float64 {
	data := b.ReadFile(path)
	values := make([]float64, len(data)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.NativeEndian.Uint64(data[8*i:]))
	}
	return values
}

// agreement counts the pairs on which a one-pair score differs from the peer's.
func agreement(b *harness.B) {
	const pairCount = 50_000
	pairs := awkwardPairs(b, pairCount)
	text, err := json.Marshal(pairs)
	b.Check(err)
	file := b.WriteFile("pairs.json", text)
	for s := range metrics.JaroWinkler + 1 {
		theirs, differing := readValues(b, b.Run(b.Python(peerSource, "pairs", s.String(), file)).Output), 0
		for i, x := range pairs[0] {
			if ours := s.Similarity(x, pairs[1][i]); math.Abs(ours-theirs[i]) > 1e-12 {
				if differing++; differing <= 3 {
					b.Logf("%v of %q and %q: %v, and the peer's %v", s, x, pairs[1][i], ours, theirs[i])
				}
			}
		}
		b.AtMost(s.String()+", differing from rapidfuzz", harness.Count(float64(differing), "pairs"), 0, fmt.Sprint("of ", pairCount))
	}
}

// tolerance allows for the peer's float32.
const tolerance = 1e-6

func near(a, b float64) bool { return math.Abs(a-b) <= tolerance }

// bestQueries is how many queries the peer gives to extractOne.
const bestQueries = 100

// A contest is one measure on one list, and the peer's answers.
type contest struct {
	*harness.B
	measure
	queries, list []string
	matrix        []float64
}

func manyAgainstMany(b *harness.B, d dataset, m measure) {
	queries, runs, target := 1000, 2, 2.0
	if m.slow {
		queries, runs = 100, 1
	}
	if m.Measure == metrics.Levenshtein {
		target = 5
	}
	c := contest{B: b, measure: m}
	c.queries, c.list = d.draw(b, queries, m.Measure == metrics.Hamming)
	peer := b.Run(b.Python(peerSource, "many", m.name, b.WriteLines("queries", c.queries), b.WriteLines("list", c.list), fmt.Sprint(m.limit), fmt.Sprint(runs)))
	values := readValues(b, peer.Output)
	c.matrix = values[:queries*len(c.list)]
	report := func(what, call, figure string, queries int, target float64) func(time.Duration, bool) {
		return func(ours time.Duration, same bool) {
			pairs := queries * len(c.list)
			b.Compare(harness.Comparison{
				What: fmt.Sprintf("%s, %s, %s", d.name, m.name, what), Peer: "rapidfuzz " + call, Target: target,
				Ours: harness.Time(ours, pairs), Theirs: harness.Time(peer.Seconds(figure), pairs), Answers: harness.Agree(same),
			})
		}
	}
	report("matrix", "cdist", "matrix", queries, target)(c.fullMatrix())
	report("best 5", "cdist", "matrix", queries, target)(c.batch(c.queries, search.Nearest(5)))
	report("within", "cdist", "within", queries, target)(c.batch(c.queries, search.Within(m.distance(m.limit))))
	best := values[len(c.matrix):]
	took, same := c.batch(c.queries[:bestQueries], search.Nearest(1))
	report("best match", "extractOne", "best", bestQueries, 5)(took, same)
	if closest := c.closest(); closest != nil {
		took = b.BestFunc(runs, func() {
			for i, query := range c.queries[:bestQueries] {
				same = near(closest(query), best[i]) && same
			}
		})
		target := 1.0
		if m.Measure == metrics.Levenshtein {
			target = 5
		}
		report("best match, no index", "extractOne", "best", bestQueries, target)(took, same)
	}
}

// closest returns the measure's search of a list as it is, if it has one.
func (c contest) closest() func(query string) float64 {
	switch m := c.Measure.(type) {
	case metrics.Edit:
		return func(query string) float64 { _, distance, _ := m.Closest(query, c.list); return float64(distance) }
	case metrics.Score:
		return func(query string) float64 { _, score, _ := m.Closest(query, c.list); return score }
	}
	return nil
}

func (c contest) fullMatrix() (took time.Duration, same bool) {
	if c.isScore() {
		return timeMatrix(c, search.ScoreMatrix[float32, string])
	}
	return timeMatrix(c, search.Matrix[uint32, string])
}

func timeMatrix[C search.Cell](c contest,
	matrix func(context.Context, []C, []string, []string, search.Measure[string], search.Options) ([]C, error),
) (best time.Duration, same bool) {
	best = math.MaxInt64
	for range 3 {
		debug.FreeOSMemory() // so that the matrix is fresh memory, as the peer's is
		began := time.Now()
		cells, err := matrix(context.Background(), nil, c.queries, c.list, c.Measure, search.Options{Threads: 1})
		best = min(best, time.Since(began))
		c.Check(err)
		same = slices.EqualFunc(cells, c.matrix, func(ours C, theirs float64) bool { return near(float64(ours), theirs) })
	}
	return best, same
}

// batch times building an index at the front door and answering the queries.
func (c contest) batch(queries []string, limits search.Limits) (took time.Duration, same bool) {
	ctx, answers := context.Background(), make([][]search.Neighbor, len(queries))
	took = c.BestFunc(3, func() {
		method, err := fuzzy.Options{Metric: c.Measure, Queries: len(queries), Limits: limits}.Method()
		c.Check(err)
		index, err := search.Build(ctx, c.list, method, search.Options{Threads: 1})
		c.Check(err)
		c.Check(index.Batch(ctx, queries, limits, func(query int, found []search.Neighbor) error {
			answers[query] = append(answers[query][:0], found...)
			return nil
		}))
	})
	for query, found := range answers {
		if !c.agrees(c.matrix[query*len(c.list):][:len(c.list)], found, limits) {
			c.Logf("%s: the answers for %q differ", c.name, queries[query])
			return took, false
		}
	}
	return took, true
}

// agrees checks an answer against a row of the peer's matrix: each neighbour has
// the peer's value, and none is missing.
func (c contest) agrees(row []float64, found []search.Neighbor, limits search.Limits) bool {
	bound := limits.Distance + tolerance
	if limits.Count > 0 {
		if len(found) != limits.Count {
			return false
		}
		bound = found[len(found)-1].Distance - tolerance
	}
	missing := 0
	for _, value := range row {
		if c.distance(value) < bound {
			missing++
		}
	}
	for _, n := range found {
		if !near(n.Distance, c.distance(row[n.ID])) {
			return false
		}
		if n.Distance < bound {
			missing--
		}
	}
	return missing == 0
}
