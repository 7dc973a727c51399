package words

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A workload is one whole job: building an index, and answering some queries.
type workload struct {
	name          string
	list, queries []string
	metric        search.Measure[string]
	limits        search.Limits
	fold          metrics.Fold
}

func workloads(b *harness.B) (all []workload) {
	random, words := rand.New(rand.NewPCG(5, 6)), small.words(b)
	made := func(n int, entry func() string) []string {
		list := make([]string, n)
		for i := range list {
			list[i] = entry()
		}
		return list
	}
	common := func(among int) string { return words[random.IntN(1+random.IntN(among))*(len(words)/among)] }
	phrases := randomPhrases(random, words, 20_000)
	names := made(50_000, func() string { return common(2000) + " " + common(20_000) })
	addresses := made(30_000, func() string { return fmt.Sprintf("https://shop.example.com/%s/%06d", common(300), random.IntN(1e6)) })
	repeats := made(50_000, func() string { return common(500) })
	chinese := translate(harness.Sample(words, 30_000), func(rune) rune { return '一' + random.Int32N(1+random.Int32N(5000)) })
	cyrillic := translate(words, func(r rune) rune { return r - 'a' + 'А' })

	add := func(name string, list []string, queries int, metric search.Measure[string], l search.Limits) *workload {
		typed := slips(random, list, queries, func(rune) rune { return []rune(list[random.IntN(len(list))])[0] })
		if _, isPrefix := metric.(metrics.Prefix); isPrefix {
			for i, query := range typed {
				typed[i] = query[:min(len(query), 4+i%6)]
			}
		}
		all = append(all, workload{name: fmt.Sprintf("%d %s, %v, %d queries", len(list), name, metric, queries), list: list, queries: typed, metric: metric, limits: l})
		return &all[len(all)-1]
	}
	plain, prefix := metrics.Levenshtein, metrics.Prefix{}
	add("words, -n 5", harness.Sample(words, 100), 3000, plain, search.Nearest(5))
	add("words, -d 3", harness.Sample(words, 3000), 3000, metrics.OSA, search.Within(3))
	add("words, -d 2", words, 1, plain, search.Within(2))
	add("words, -d 2", words, 600, plain, search.Within(2))
	add("words, -d 0", words, 5000, plain, search.Within(0))
	add("words, -d 7", words, 20, plain, search.Within(7))
	add("words, -n 1", words, 3000, metrics.Damerau, search.Nearest(1))
	add("words, -n 100", words, 200, plain, search.Nearest(100))
	add("words, -d 2", words, 3000, metrics.Hamming, search.Within(2))
	add("words, -d 1", large.words(b), 30, metrics.Indel, search.Within(1))
	add("words, -d 0", words, 2000, prefix, search.Within(0))
	add("words, -n 5", words, 300, prefix, search.Nearest(5))
	add("Cyrillic words, -i -d 1", cyrillic, 1500, plain, search.Within(1)).fold.Case = true
	add("Chinese words, -n 5", chinese, 300, plain, search.Nearest(5))
	add("repeated words, -d 1", repeats, 1000, plain, search.Within(1))
	add("web addresses, -d 1", addresses, 1000, plain, search.Within(1))
	add("phrases, -d 8", phrases, 600, plain, search.Within(8))
	add("phrases, -n 5", phrases, 60, plain, search.Nearest(5))
	add("names, at least 0.9", names, 600, metrics.Ratio, search.AtLeast(0.9))
	add("names, at least 0.8", names, 200, metrics.TokenSort, search.AtLeast(0.8))
	return all
}

// time returns how long an index takes, and its answers, unless it cannot serve
// the workload within the deadline.
func (w workload) time(b *harness.B, index string, deadline time.Duration) (took time.Duration, answers []search.Neighbor, ok bool) {
	options := fuzzy.Options{Metric: w.metric, Fold: w.fold, Index: index, Queries: len(w.queries), Limits: w.limits, Threads: 1}
	if _, err := options.Method(); err != nil {
		return 0, nil, false
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	began := time.Now()
	x, err := fuzzy.Build(ctx, w.list, options)
	if err == nil {
		err = x.Batch(ctx, w.queries, w.limits, func(_ int, found []search.Neighbor) error {
			answers = append(answers, search.Neighbor{ID: len(found)})
			answers = append(answers, found[:min(len(found), 5)]...)
			return nil
		})
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, search.ErrNotMetric) {
		return 0, nil, false
	}
	b.Check(err)
	return time.Since(began), answers, true
}

// automatic races the index auto against the others, which give up once they
// are clearly slower. A tree and a table stand for the metric indexes.
func automatic(b *harness.B) {
	var worst harness.Comparison
	all, same := workloads(b), true
	for _, w := range all {
		ours, want, _ := w.time(b, "auto", time.Minute)
		best, bestTime := "auto", time.Minute
		rivals := []string{"scan", "sieve", "fst", "bk", "laesa"}
		for range 3 {
			runtime.GC()
			took, _, _ := w.time(b, "auto", time.Minute)
			ours = min(ours, took)
			rivals = slices.DeleteFunc(rivals, func(index string) bool {
				took, answers, ok := w.time(b, index, ours*5/4)
				if same = same && (!ok || slices.Equal(answers, want)); ok && took < bestTime {
					best, bestTime = index, took
				}
				return !ok
			})
		}
		bestTime = min(bestTime, ours)
		b.Logf("%s: %v, and the best other, %s, %v", w.name, ours, best, bestTime)
		row := harness.Comparison{Ours: harness.Time(ours, 1), Theirs: harness.Time(bestTime, 1), Note: w.name + "; the best was " + best}
		if worst.Note == "" || row.Theirs.Value/row.Ours.Value < worst.Theirs.Value/worst.Ours.Value {
			worst = row
		}
	}
	worst.What, worst.Peer = fmt.Sprintf("auto at its worst of %d workloads, building included", len(all)), "the best index"
	worst.Itself, worst.Target, worst.Answers = true, 1/1.5, harness.Agree(same)
	b.Compare(worst)
}
