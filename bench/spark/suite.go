// Package spark measures deduplication on Spark.
package spark

import (
	"bufio"
	_ "embed"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
)

//go:embed minhash.py
var minhashScript []byte

// Suite returns the benchmarks.
func Suite() harness.Suite {
	return harness.Suite{
		Name: "spark",
		About: "Each time is a whole `spark-submit` of Spark 4.1 on two cores, start-up included, and the rows are compared with those of one machine. " +
			"The documents are made up: 1,000 words each, a fifth of them near-copies. They share no boilerplate, which is MinHashLSH's best case. " +
			"It gets three hash tables, the fewest that find 99% of the pairs at 0.8. " +
			"The cluster is a master and two workers on loopback, each with an executor of one core and 512 MB.",
		Needs: harness.Needs{Conda: []string{"pyspark=4.1"}},
		Cases: []harness.Case{{Name: "minhash", Run: minhash}, {Name: "cluster", Run: cluster}, {Name: "groups", Run: groups}},
	}
}

// corpus returns a file of JSON Lines, and its size. The texts need no escaping.
func corpus(b *harness.B, name string, texts func() []string) (path string, size int64) {
	path = b.Cached("spark-"+name+".jsonl", func(path string) {
		file, err := os.Create(path)
		b.Check(err)
		w := bufio.NewWriter(file)
		for id, text := range texts() {
			fmt.Fprintf(w, "{\"id\":%d,\"text\":\"%s\"}\n", id, text)
		}
		b.Check(w.Flush())
		b.Check(file.Close())
	})
	info, err := os.Stat(path)
	b.Check(err)
	return path, info.Size()
}

func madeUp(b *harness.B, documents int) (path string, size int64) {
	return corpus(b, fmt.Sprint(documents), func() []string { return corpora.NewNearDuplicates(1).Documents(documents, 1000, 0.2) })
}

func minhash(b *harness.B) {
	path, size := madeUp(b, 300_000)
	memory, out := []string{"spark.driver.memory=8g"}, b.Temp("peer")
	ours := deduplicate(b, localMode, path, memory, "--pairs")
	theirs := submit(b, localMode, out, memory, b.WriteFile("minhash.py", minhashScript), path, out, "0.8", "3")
	pairs, found := map[string]bool{}, 0
	for _, line := range b.ReadLines(ours.output) {
		pairs[line[:strings.LastIndexByte(line, '\t')]] = true
	}
	for _, line := range b.ReadLines(theirs.output) {
		if pairs[line] {
			found++
		}
	}
	if ours.answers == harness.Same {
		ours.answers = harness.Answers(fmt.Sprintf("same as one machine; peer finds %.2f%%", 100*float64(found)/float64(len(pairs))))
	}
	b.Compare(harness.Comparison{
		What: "every pair at 0.8", Peer: "MinHashLSH", Ours: harness.Time(ours.wall, 1), Theirs: harness.Time(theirs.wall, 1),
		Target: 5, Answers: ours.answers, Note: fmt.Sprintf("%v, %d pairs, local mode", harness.Bytes(size), len(pairs)),
	})
	b.Compare(harness.Comparison{What: "bytes shuffled", Peer: "MinHashLSH", Ours: harness.Bytes(ours.shuffled), Theirs: harness.Bytes(theirs.shuffled)})
}

func cluster(b *harness.B) {
	small, smallSize := madeUp(b, 30_000)
	large, size := madeUp(b, 300_000)
	settings := []string{"spark.executor.memory=512m", "spark.shuffle.readHostLocalDisk=false"}
	onCluster(b, func(master string) {
		tenth, whole := deduplicate(b, master, small, settings), deduplicate(b, master, large, settings)
		mustAgree(b, tenth, whole)
		b.AtMost("bytes shuffled, for tenfold text", harness.Count(float64(whole.shuffled)/float64(tenth.shuffled), "× as many"), 11,
			fmt.Sprintf("%v and %v of text", harness.Bytes(smallSize), harness.Bytes(size)))
		b.Record("bytes shuffled", harness.Count(float64(whole.shuffled)/float64(size), "× the text"), "")
		b.Record("rate, start-up apart", harness.Rate(float64(size-smallSize)/1e6/(whole.wall-tenth.wall).Seconds()/2, "MB/s a core"),
			fmt.Sprintf("from the two runs' %v and %v", tenth.wall.Round(time.Second), whole.wall.Round(time.Second)))
		b.Record("peak memory of the binary", harness.Bytes(whole.peakBytes), "parts of 64 MB")
	})
}

func mustAgree(b *harness.B, runs ...dedupRun) {
	for _, r := range runs {
		if r.answers != harness.Same {
			b.Fatalf("%s is not what one machine prints", r.output)
		}
	}
}

func groups(b *harness.B) {
	g := corpora.NewNearDuplicates(2)
	copied, reworded, template := g.Document(200), g.Document(200), g.Document(176)
	crowds, size := corpus(b, "crowds", func() (texts []string) {
		for range 200_000 {
			texts = append(texts, copied, g.Reword(reworded, 1), template+" "+g.Document(26))
		}
		return texts
	})
	// Longer documents have the template first, so no member of the group is known to be kept.
	unsettled, _ := corpus(b, "unsettled", func() (texts []string) {
		for range 20_000 {
			texts = append(texts, template+" "+g.Document(200))
		}
		for range 5000 {
			texts = append(texts, template+" "+g.Document(5))
		}
		return texts
	})
	crowded, worst := deduplicate(b, localMode, crowds, nil), deduplicate(b, localMode, unsettled, nil)
	mustAgree(b, crowded, worst)
	b.Record("200,000 each of exact copies, near-copies and 87% boilerplate", harness.Time(crowded.wall, 1),
		fmt.Sprintf("%v of text; %v shuffled, at most %v to one task", harness.Bytes(size), harness.Bytes(crowded.shuffled), harness.Bytes(crowded.mostRead)))
	b.Record("a group of 5,000 whose every pair must be settled", harness.Time(worst.wall, 1), fmt.Sprintf("%v shuffled", harness.Bytes(worst.shuffled)))
}
