// Package files times what every command shares: saved indexes, and reading and
// printing.
package files

import (
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
)

// Suite returns the benchmarks.
func Suite() harness.Suite {
	return harness.Suite{
		Name:  "files",
		Needs: harness.Needs{Apt: []string{"gzip", "zstd", "xz-utils", "bzip2"}},
		About: "With a warm cache. The words are random, of 5 to 12 letters. " +
			"Saved indexes are timed as whole processes. Each is prepared for d=1, and its rows are compared with those from its list.",
		Cases: []harness.Case{{Name: "open", Run: open}, {Name: "batch", Run: batch}, {Name: "read", Run: read}, {Name: "compress", Run: compress}},
	}
}

func randomWords(n int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, n)
	for i := range words {
		word := make([]byte, 5+random.IntN(8))
		for j := range word {
			word[j] = 'a' + byte(random.IntN(26))
		}
		words[i] = string(word)
	}
	return words
}

func save(b *harness.B, words []string) (list, index string, took time.Duration) {
	list, index = b.WriteLines(fmt.Sprint(len(words), ".txt"), words), b.Temp(fmt.Sprint(len(words), ".idx"))
	return list, index, b.Run(b.Fuzzy("index", list, "-d", "1", "-o", index)).Wall
}

func open(b *harness.B) {
	words := randomWords(10_000_000)
	query := "x" + words[500]
	_, small, _ := save(b, words[:1000])
	list, large, took := save(b, words)
	search := func(path string) harness.Cmd { return b.Fuzzy("search", path, query, "-d", "1") }
	fromList := b.Run(search(list))
	fromSmall, fromLarge := b.Best(30, search(small)), b.Best(30, search(large))
	same := harness.Agree(b.SameFiles(fromLarge.Output, fromList.Output))
	const what = "open 10 million words and answer one query"
	b.Compare(harness.Comparison{
		What: what, Peer: "fuzzy, 1,000 words", Itself: true, Target: 0.5, Answers: same,
		Ours: harness.Time(fromLarge.Wall, 1), Theirs: harness.Time(fromSmall.Wall, 1),
	})
	b.Compare(harness.Comparison{
		What: what, Peer: "fuzzy, from the list", Itself: true, Answers: same,
		Ours: harness.Time(fromLarge.Wall, 1), Theirs: harness.Time(fromList.Wall, 1),
	})
	info, err := os.Stat(large)
	b.Check(err)
	b.Record("build and save 10 million words", harness.Time(took, 1), "")
	b.Record("the saved file", harness.Bytes(info.Size()), "")
}

// batch shows what checking blocks on first use costs a long run.
func batch(b *harness.B) {
	words := randomWords(500_000)
	list, index, _ := save(b, words)
	saved := b.Best(2, b.Fuzzy("search", index, "--queries", list, "-d", "1"))
	built := b.Best(2, b.Fuzzy("search", list, "--queries", list, "-d", "1"))
	b.Compare(harness.Comparison{
		What: "500,000 queries in a saved index, each", Peer: "fuzzy, from the list", Itself: true,
		Ours: harness.Time(saved.Wall, len(words)), Theirs: harness.Time(built.Wall, len(words)),
		Answers: harness.Agree(b.SameFiles(saved.Output, built.Output)),
	})
}
