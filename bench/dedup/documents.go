package dedup

import (
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	minhashlsh "github.com/ekzhu/minhash-lsh"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
)

//go:embed peers/minhash.py
var datasketchScript string

const permutations = 128

func thresholds() []float64 { return []float64{0.8, 0.5} }

func eachDocument(b *harness.B, folder string, visit func(path, text string)) {
	files, err := corpora.ListDocuments([]string{folder}, corpora.DetectFormat)
	b.Check(err)
	b.Check(corpora.ReadDocuments(context.Background(), files, corpora.DocumentOptions{Threads: 1}, func(batch []corpora.Document) error {
		for _, d := range batch {
			visit(files[d.File].Path, d.Text)
		}
		return nil
	}))
}

func writeDocuments(b *harness.B, name string, texts []string) string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		line, err := json.Marshal(map[string]string{"text": text})
		b.Check(err)
		lines[i] = string(line)
	}
	return b.WriteLines(name, lines)
}

type pair [2]int

func documents(b *harness.B, name, folder string) {
	var texts []string
	numbers, size := map[string]int{}, 0
	eachDocument(b, folder, func(path, text string) {
		numbers[path], texts, size = len(texts), append(texts, strings.Clone(text)), size+len(text)
	})
	all := b.ReadLines(b.Cached(fmt.Sprintf("pairs-%s-%d-%d", name, len(texts), size), func(path string) {
		b.Check(os.WriteFile(path, bruteForce(texts, slices.Min(thresholds())), 0o644))
	}))
	python := b.Run(b.Python(datasketchScript, writeDocuments(b, "texts.jsonl", texts), "0.8", "0.5"))
	var words []byte
	lshTimes, lshPairs := minhashLSH(b, folder, func(hash *minhashlsh.Minhash, text string) { words = pushShingles(hash, text, words) })
	var shingler dedup.Shingler
	var shingles []uint64
	helpedTimes, helpedPairs := minhashLSH(b, folder, func(hash *minhashlsh.Minhash, text string) {
		shingles = shingler.Append(shingles[:0], text)
		for _, shingle := range shingles {
			hash.Push(binary.LittleEndian.AppendUint64(words[:0], shingle))
		}
	})
	for i, threshold := range thresholds() {
		shown := fmt.Sprint(threshold)
		cmd := b.Fuzzy("dedup", "docs", folder, "--pairs", "--threshold", shown)
		cmd.Memory = true
		ours := b.Best(3, cmd)
		var want, got, sketched []pair
		for _, line := range all {
			var p pair
			var similarity float64
			_, err := fmt.Sscan(line, &p[0], &p[1], &similarity)
			if b.Check(err); similarity >= threshold {
				want = append(want, p)
			}
		}
		for _, line := range b.ReadLines(ours.Output) {
			fields := strings.Split(line, "\t")
			got = append(got, pair{numbers[fields[0]], numbers[fields[1]]})
		}
		for _, line := range b.ReadLines(python.Output) {
			if fields := strings.Fields(line); fields[0] == shown {
				first, _ := strconv.Atoi(fields[1])
				second, _ := strconv.Atoi(fields[2])
				sketched = append(sketched, pair{first, second})
			}
		}
		what := fmt.Sprintf("%s at %v", name, threshold)
		compare := func(peer string, theirs time.Duration, found []pair, targets ...float64) {
			c := harness.Comparison{
				What: what, Peer: peer, Ours: harness.Time(ours.Wall, 1), Theirs: harness.Time(theirs, 1), Target: targets[i],
				Answers: harness.Different, Note: fmt.Sprintf("%d MB, %d pairs", size/1e6, len(want)),
			}
			if slices.Equal(got, want) {
				c.Answers = harness.Answers(fmt.Sprintf("same as brute force; peer finds %.0f%%", 100*recall(found, want)))
			}
			b.Compare(c)
		}
		compare("datasketch", python.Seconds("at"+shown), sketched, 20, 1)
		compare("minhash-lsh", lshTimes[i], lshPairs[i], 4, 1)
		if i == 0 {
			compare("minhash-lsh, given fuzzy's shingles", helpedTimes[i], helpedPairs[i], 0)
			b.AtMost(what+", peak memory", harness.Count(float64(ours.PeakBytes)/float64(size), "× the text"), 1.5, "")
		}
	}
}

func recall[T comparable](found, want []T) float64 {
	has := make(map[T]bool, len(found))
	for _, p := range found {
		has[p] = true
	}
	hits := 0
	for _, p := range want {
		if has[p] {
			hits++
		}
	}
	return float64(hits) / float64(len(want))
}

// pushShingles is how a careful user of minhash-lsh feeds it: one pass over the
// text, with no allocation and no normalising.
func pushShingles(hash *minhashlsh.Minhash, text string, words []byte) []byte {
	var starts [dedup.DefaultShingle]int
	words = words[:0]
	count, inWord := 0, false
	endWord := func() {
		if count++; count >= len(starts) {
			hash.Push(words[starts[count%len(starts)]:])
		}
		words, inWord = append(words, ' '), false
	}
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			if !inWord {
				starts[count%len(starts)], inWord = len(words), true
			}
			words = utf8.AppendRune(words, unicode.ToLower(r))
		} else if inWord {
			endWord()
		}
	}
	if inWord {
		endWord()
	}
	if count < len(starts) {
		hash.Push(words)
	}
	return words
}

// minhashLSH returns the peer's time and candidates at each threshold, from
// reading the files on. Choosing its bands, which takes a fixed time, is not
// counted.
func minhashLSH(b *harness.B, folder string, push func(hash *minhashlsh.Minhash, text string)) (times []time.Duration, pairs [][]pair) {
	var signatures [][]uint64
	signing := b.BestFunc(1, func() {
		signatures = nil
		eachDocument(b, folder, func(_, text string) {
			hash := minhashlsh.NewMinhash(1, permutations)
			push(hash, text)
			signatures = append(signatures, hash.Signature())
		})
	})
	for _, threshold := range thresholds() {
		index := minhashlsh.NewMinhashLSH64(permutations, threshold)
		began := time.Now()
		for i, signature := range signatures {
			index.Add(i, signature)
		}
		index.Index()
		var found []pair
		for i, signature := range signatures {
			for _, key := range index.Query(signature) {
				if other := key.(int); other > i {
					found = append(found, pair{i, other})
				}
			}
		}
		times, pairs = append(times, signing+time.Since(began)), append(pairs, found)
	}
	return times, pairs
}

func timeGreedy(b *harness.B, runs int, texts []string) (wall time.Duration, duplicates int) {
	path := b.WriteLines("texts.txt", texts)
	result := b.Best(runs, b.Fuzzy("dedup", "docs", "--lines", path))
	return result.Wall, len(b.ReadLines(result.Output))
}

func tenfold(b *harness.B) {
	texts := corpora.NewNearDuplicates(1).Documents(100_000, 1000, 0.2)
	small, _ := timeGreedy(b, 3, texts[:len(texts)/10])
	large, duplicates := timeGreedy(b, 2, texts)
	b.AtMost("100,000 documents over 10,000", harness.Count(float64(large)/float64(small), "× the time"), 13,
		fmt.Sprintf("%v and %v; %d duplicates", large.Round(time.Millisecond), small.Round(time.Millisecond), duplicates))
}

func hardDocuments(b *harness.B) {
	g := corpora.NewNearDuplicates(2)
	original, template := g.Document(1000), g.Document(880)
	words, random := strings.Fields(original), rand.New(rand.NewPCG(2, 2))
	many := func(document func(i int) string) []string {
		texts := make([]string, 10_000)
		for i := range texts {
			texts[i] = document(i)
		}
		return texts
	}
	unrelated, _ := timeGreedy(b, 3, many(func(int) string { return g.Document(1000) }))
	for _, c := range []struct {
		name     string
		document func(int) string
	}{
		{"near-identical", func(int) string { return g.Reword(original, 3) }},
		{"sharing a template", func(int) string { return template + " " + g.Document(120) }},
		// Any two differ in about 28 words of 1,000, which leaves a similarity near 0.77.
		{"just under the threshold", func(int) string { return g.Reword(original, 14) }},
		// Here no shingle is rare: every fifth word is one of two.
		{"just under, with no rare shingle", func(int) string {
			variant := slices.Clone(words)
			for _, slot := range random.Perm(len(words) / 5)[:17] {
				variant[5*slot] = "other"
			}
			return strings.Join(variant, " ")
		}},
	} {
		wall, duplicates := timeGreedy(b, 2, many(c.document))
		b.AtMost("10,000 "+c.name, harness.Count(float64(wall)/float64(unrelated), "× unrelated"), 10,
			fmt.Sprintf("%v and %v; %d duplicates", wall.Round(time.Millisecond), unrelated.Round(time.Millisecond), duplicates))
	}
}
