// Package words times fuzzy search on word lists.
package words

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
)

// Suite returns the benchmarks of word search.
func Suite() harness.Suite {
	return harness.Suite{
		Name: "words",
		About: "`fuzzy search LIST --queries FILE -d D` with its rows written to a file. The lists are the words of a to z in " +
			"wamerican (63,875) and wamerican-insane (429,982); the queries are codespell's misspellings. " +
			"Times are for a query, reading and printing included, building apart. The deletion index is the " +
			"SymSpell method in tuned C++, with flat postings and bit-parallel verification.",
		Needs: harness.Needs{Apt: []string{"wamerican", "wamerican-insane", "codespell"}, Conda: []string{"rapidfuzz=3.14", "numpy"}},
		Cases: []harness.Case{
			{Name: "deletions-small", Run: func(b *harness.B) { againstDeletions(b, small, 1.5, 2, 3) }},
			{Name: "deletions-large", Run: func(b *harness.B) { againstDeletions(b, large, 2, 3, 4) }},
			{Name: "libraries", Run: againstLibraries},
			{Name: "scripts", Run: otherScripts},
			{Name: "modes", Run: otherModes},
			{Name: "auto", Run: automatic},
			{Name: "tiers", Run: tiers},
		},
	}
}

// A dictionary is a word list in a Debian package.
type dictionary struct{ name, pkg, file string }

var (
	small = dictionary{"64,000 words", "wamerican", "dict/american-english"}
	large = dictionary{"430,000 words", "wamerican-insane", "dict/american-english-insane"}
)

func (d dictionary) words(b *harness.B) []string { return b.PlainWords(d.pkg, d.file) }

// queriesAt returns the misspellings, or a quarter of them where the limit makes them slow.
func queriesAt(b *harness.B, edits int) []string {
	queries := b.PlainWords("codespell", "data/dictionary.txt")
	if edits >= 3 {
		return harness.Sample(queries, len(queries)/4)
	}
	return queries
}

// A timing is the least of each figure over some runs.
type timing struct {
	query, build time.Duration // all queries; building
	bytes        int
	queries      int
	output       string
}

func newTiming(queries int) *timing {
	return &timing{query: math.MaxInt64, build: math.MaxInt64, queries: queries}
}

func (t *timing) perQuery() harness.Quantity { return harness.Time(t.query, t.queries) }

// find returns what the first group of a pattern matches in a process's messages.
func find(b *harness.B, r harness.Result, pattern string) string {
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.Stderr)
	if match == nil {
		b.Fatalf("no %q in %q", pattern, r.Stderr)
	}
	return match[1]
}

func duration(b *harness.B, text string) time.Duration {
	d, err := time.ParseDuration(text)
	b.Check(err)
	return d
}

// A job is a run of fuzzy search.
type job struct {
	cmd harness.Cmd
	*timing
}

func newJob(b *harness.B, list, queries []string, args ...string) job {
	name := fmt.Sprintf("%d-%d-%x", len(list), len(queries), list[len(list)/2]+queries[len(queries)/2])
	name = name[:min(len(name), 100)]
	files := []string{"search", b.WriteLines(name+".list", list), "--queries", b.WriteLines(name+".queries", queries), "-j", "1", "--stats"}
	return job{b.Fuzzy(append(files, args...)...), newTiming(len(queries))}
}

func (j job) run(b *harness.B) {
	r := b.Run(j.cmd)
	j.query = min(j.query, duration(b, find(b, r, `search: (\S+)`)))
	j.build = min(j.build, duration(b, find(b, r, `build: (\S+)`)))
	bytes, err := strconv.Atoi(find(b, r, `index bytes: (\d+)`))
	b.Check(err)
	j.bytes, j.output = bytes, r.Output
}

// inTurns runs the jobs one after another, several times over, so that a slow
// spell of the machine falls on all of them.
func inTurns(b *harness.B, rounds int, jobs ...job) {
	for range rounds {
		for _, j := range jobs {
			j.run(b)
		}
	}
}

func againstDeletions(b *harness.B, d dictionary, targets ...float64) {
	baseline, ok := b.Baseline()
	if !ok {
		b.Skip("needs -baseline")
	}
	words := d.words(b)
	list, one := b.WriteLines("list", words), b.WriteLines("one", []string{"recieve"})
	for i, target := range targets {
		edits, queries := strconv.Itoa(i+1), queriesAt(b, i+1)
		ours, theirs := newJob(b, words, queries, "-d", edits), newTiming(len(queries))
		peer := harness.Command(baseline, list, b.WriteLines("queries", queries), edits)
		for began := time.Now(); theirs.output == "" || time.Since(began) < 3*time.Second; {
			ours.run(b)
			r := b.Run(peer)
			theirs.query = min(theirs.query, duration(b, find(b, r, `([\d.]+) us a query`)+"us")*time.Duration(len(queries)))
			theirs.output = r.Output
		}
		what := fmt.Sprintf("%s, d=%s", d.name, edits)
		b.Compare(harness.Comparison{
			What: what, Peer: "deletion index", Ours: ours.perQuery(), Theirs: theirs.perQuery(),
			Target: target, Answers: harness.Agree(b.SameFiles(ours.output, theirs.output)),
		})
		b.Compare(harness.Comparison{
			What: what + ", building", Peer: "deletion index", Target: 1, Note: "whole process, one query",
			Ours:   harness.Time(b.Best(3, b.Fuzzy("search", list, "--queries", one, "-d", edits, "--index", "sieve", "-j", "1")).Wall, 1),
			Theirs: harness.Time(b.Best(3, harness.Command(baseline, list, one, edits)).Wall, 1),
		})
		if d == large {
			b.AtMost(what+", size of the index", harness.Bytes(ours.bytes), 40e6, "")
		}
	}
}

// withoutText returns a search's distances and lines, which translating its
// letters must not change.
func withoutText(b *harness.B, output string) string {
	var kept strings.Builder
	for _, row := range b.ReadLines(output) {
		kept.WriteString(strings.SplitN(row, "\t", 3)[2] + "\n")
	}
	return kept.String()
}
