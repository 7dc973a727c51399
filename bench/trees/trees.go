// Package trees measures the metric indexes: their evaluations against plain
// prototypes', their time against gonum's VP-tree, and the automatic choice on
// a costly metric.
package trees

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"gonum.org/v1/gonum/spatial/vptree"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// Suite returns the benchmarks.
func Suite() harness.Suite {
	return harness.Suite{
		Name: "trees",
		About: "Every metric index with its default settings, through the library. Words are wamerican's a-z words, " +
			"with every 128th held out as a query. The limits on evaluations are what plain prototypes needed on them. " +
			"Genes are the 16S gold set, with every 64th held out.",
		Needs: harness.Needs{Apt: []string{"wamerican", "microbiomeutil-data"}},
		Cases: []harness.Case{
			{Name: "evaluations", Run: evaluations},
			{Name: "aesa", Run: fullMatrix},
			{Name: "kernels", Run: kernels},
			{Name: "genes", Run: genes},
		},
	}
}

func holdOut(all []string, every int) (items, queries []string) {
	for i, item := range all {
		if i%every == 0 {
			queries = append(queries, item)
		} else {
			items = append(items, item)
		}
	}
	return items, queries
}

func words(b *harness.B) (items, queries []string) {
	return holdOut(b.PlainWords("wamerican", "dict/american-english"), 128)
}

func build(b *harness.B, items []string, method search.Method[string]) *search.Index[string] {
	index, err := search.Build(context.Background(), items, method, search.Options{})
	b.Check(err)
	return index
}

// An outcome is the answers to some queries, and what they cost.
type outcome struct {
	answers     [][]search.Neighbor
	time        harness.Quantity
	evaluations harness.Quantity
}

func ask(b *harness.B, runs int, index *search.Index[string], queries []string, l search.Limits) outcome {
	answers, before := make([][]search.Neighbor, len(queries)), index.Stats()
	took := b.BestFunc(runs, func() {
		for i, query := range queries {
			var err error
			answers[i], err = index.Search(answers[i][:0], query, l)
			b.Check(err)
		}
	})
	after := index.Stats()
	mean := float64(after.Evaluations-before.Evaluations) / float64(after.Queries-before.Queries)
	return outcome{answers, harness.Time(took, len(queries)), harness.Count(mean, "distances")}
}

func (o outcome) agrees(with outcome) harness.Answers {
	return harness.Agree(slices.EqualFunc(o.answers, with.answers, slices.Equal))
}

// prototypes returns the evaluations a query, within 1 and 2 edits, of textbook
// forms of the indexes. A variant is held to the tree that it varies.
func prototypes() map[string][2]float64 {
	vp, gh := [2]float64{2483, 15932}, [2]float64{37054, 61221}
	return map[string][2]float64{
		"bk": {1883, 12937}, "vp": vp, "mvp": vp, "postoffice": vp, "gh": gh, "mb": gh, "gnat": {2246, 8182},
		"mtree": {16128, 26848}, "cover": {4579, 11106}, "laesa": {69, 1161}, "aesa": {24, 120},
	}
}

// count reports an index's evaluations beside its prototype's, and returns them.
func count(b *harness.B, name string, index, scan *search.Index[string], queries []string) (means [2]float64) {
	for i := range means {
		l := search.Within(float64(i + 1))
		ours, what := ask(b, 1, index, queries, l), fmt.Sprintf("%s, d=%d", name, i+1)
		answers := ours.agrees(ask(b, 1, scan, queries, l))
		means[i] = ours.evaluations.Value
		if limits, ok := prototypes()[name]; ok {
			b.Compare(harness.Comparison{
				What: what, Peer: "prototype", Target: 1, Answers: answers, Note: ours.time.String() + " a query",
				Ours: ours.evaluations, Theirs: harness.Count(limits[i], "distances"),
			})
		} else if b.Record(what, ours.evaluations, ours.time.String()+" a query"); answers != harness.Same {
			b.Fatalf("%s: the answers differ from the scan's", what)
		}
	}
	return means
}

func evaluations(b *harness.B) {
	items, queries := words(b)
	scan := build(b, items, search.Scan(metrics.Levenshtein))
	opaque := search.Func(func(a, b string) float64 { return float64(metrics.Levenshtein.Distance(a, b)) })
	best := [2]float64{math.Inf(1), math.Inf(1)}
	for _, c := range indexes.Candidates(opaque) {
		if c.Name == "scan" || c.Name == "aesa" {
			continue
		}
		if means := count(b, c.Name, build(b, items, c), scan, queries); c.Name != "laesa" && means[1] < best[1] {
			best = means
		}
	}
	for i, least := range []float64{prototypes()["bk"][0], prototypes()["gnat"][1]} {
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("the best tree, d=%d", i+1), Peer: "the best prototype", Target: 2, Note: "the tree that is best at d=2",
			Ours: harness.Count(best[i], "distances"), Theirs: harness.Count(least, "distances"),
		})
	}
}

// fullMatrix fills AESA's 4 GB in lanes. Its searches measure one item at a time
// anyway, so they take as many evaluations as with an opaque function.
func fullMatrix(b *harness.B) {
	items, queries := words(b)
	structure, _ := indexes.Structure("aesa")
	var index *search.Index[string]
	b.AllThreads(func() { index = build(b, items, search.Using(metrics.Levenshtein, structure)) })
	count(b, "aesa", index, build(b, items, search.Scan(metrics.Levenshtein)), queries)
}

type peerWord struct {
	text string
	id   int
}

func (w peerWord) Distance(other vptree.Comparable) float64 {
	return float64(levenshtein.ComputeDistance(w.text, other.(peerWord).text))
}

func askGonum(b *harness.B, tree *vptree.Tree, queries []string, distance float64) outcome {
	keepers := make([]*vptree.DistKeeper, len(queries))
	took := b.BestFunc(1, func() {
		for i, query := range queries {
			keepers[i] = vptree.NewDistKeeper(distance)
			tree.NearestSet(keepers[i], peerWord{text: query})
		}
	})
	answers := make([][]search.Neighbor, len(queries))
	for i, keeper := range keepers {
		for _, kept := range keeper.Heap {
			if word, ok := kept.Comparable.(peerWord); ok {
				answers[i] = append(answers[i], search.Neighbor{ID: word.id, Distance: kept.Dist})
			}
		}
		search.SortByID(answers[i])
		slices.SortStableFunc(answers[i], func(a, b search.Neighbor) int { return int(a.Distance - b.Distance) })
	}
	return outcome{answers: answers, time: harness.Time(took, len(queries))}
}

func kernels(b *harness.B) {
	items, queries := words(b)
	points := make([]vptree.Comparable, len(items))
	for id, text := range items {
		points[id] = peerWord{text, id}
	}
	const effort = 10 // candidates for each vantage point
	tree, err := vptree.New(points, effort, rand.NewPCG(1, 1))
	b.Check(err)
	gonum := []outcome{askGonum(b, tree, queries, 1), askGonum(b, tree, queries, 2)}
	var scans []outcome
	for _, c := range indexes.Candidates(metrics.Levenshtein) {
		if c.Name == "aesa" {
			continue
		}
		index := build(b, items, c)
		for i, theirs := range gonum {
			ours := ask(b, 3, index, queries, search.Within(float64(i+1)))
			row := harness.Comparison{What: fmt.Sprintf("%s, d=%d", c.Name, i+1), Peer: "gonum vptree", Ours: ours.time, Theirs: theirs.time, Answers: ours.agrees(theirs)}
			if c.Name == "scan" {
				scans = append(scans, ours)
			} else {
				row.Note = "the lane scan takes " + scans[i].time.String()
			}
			if slices.Contains([]string{"bk", "vp", "mvp", "gnat"}, c.Name) {
				row.Target = 20
			}
			b.Compare(row)
		}
	}
}

func genes(b *harness.B) {
	records, err := corpora.ReadSequences(b.PackageFile("microbiomeutil-data", "rRNA16S.gold.fasta"), corpora.Options{})
	b.Check(err)
	all := make([]string, len(records))
	for i, record := range records {
		all[i] = strings.ToUpper(record.Letters)
	}
	items, queries := holdOut(all, 64)
	began := time.Now()
	choice, err := indexes.Choose(context.Background(), items, metrics.Levenshtein, indexes.Workload{})
	b.Check(err)
	index := build(b, items, choice)
	b.Record("choosing and building", harness.Time(time.Since(began), 1), "it chose "+choice.Name)
	ours := ask(b, 1, index, queries, search.Nearest(1))
	scan := ask(b, 1, build(b, items, search.Scan(metrics.Levenshtein)), queries, search.Nearest(1))
	b.Compare(harness.Comparison{
		What: "nearest gene, evaluations", Peer: "scan", Itself: true, Target: 5, Answers: ours.agrees(scan), Ours: ours.evaluations, Theirs: scan.evaluations,
		Note: fmt.Sprintf("of %d genes, the scan skips some by their length", len(items)),
	})
	b.Compare(harness.Comparison{What: "nearest gene, time", Peer: "scan", Itself: true, Target: 1, Answers: ours.agrees(scan), Ours: ours.time, Theirs: scan.time})
}
