package dedup

import (
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

//go:embed peers/binary.py
var faissScript string

// makeCodes returns a million codes, and queries near some of them.
func makeCodes(kind string, bits int) (codes, queries [][]uint64) {
	g, r := corpora.NewNearDuplicates(uint64(bits)), rand.New(rand.NewPCG(3, 3))
	codes = g.Hashes(1_000_000, bits, 0, 0)
	centres := g.Hashes(5000, bits, 0, 0)
	for i := range codes {
		switch centre := centres[r.IntN(len(centres))]; {
		case kind == "clustered":
			codes[i] = g.Flip(centre, bits, 1+r.IntN(bits/12))
		case kind == "equal" && i%2 == 0:
			codes[i] = centre
		}
	}
	for range 128_000 / bits {
		queries = append(queries, g.Flip(codes[r.IntN(len(codes))], bits, r.IntN(bits/20)))
	}
	return codes, queries
}

func writeCodes(b *harness.B, name string, codes [][]uint64) string {
	var data []byte
	for _, code := range codes {
		for _, word := range code {
			data = binary.LittleEndian.AppendUint64(data, word)
		}
	}
	return b.WriteFile(name, data)
}

func hashes(b *harness.B, kind string) {
	for _, c := range []struct {
		bits      int
		distances []int
	}{{64, []int{3, 8}}, {256, []int{31}}} {
		codes, queries := makeCodes(kind, c.bits)
		args := []string{writeCodes(b, "codes", codes), writeCodes(b, "queries", queries), fmt.Sprint(c.bits)}
		for _, d := range c.distances {
			args = append(args, fmt.Sprint(d))
		}
		theirs := b.Run(b.Python(faissScript, args...))
		began := time.Now()
		index, err := search.Build(context.Background(), codes, sieve.Bits(), search.Options{Threads: 1})
		b.Check(err)
		building := time.Since(began)
		for i, d := range c.distances {
			var matches, checksum int
			ours := b.BestFunc(2, func() {
				matches, checksum = 0, 0
				b.Check(index.Batch(context.Background(), queries, search.Within(float64(d)), func(_ int, found []search.Neighbor) error {
					for _, n := range found {
						matches, checksum = matches+1, checksum+n.ID+int(n.Distance)
					}
					return nil
				}))
			})
			peer, answer, _ := strings.Cut(b.ReadLines(theirs.Output)[i], " ")
			b.Compare(harness.Comparison{
				What: fmt.Sprintf("%s, %d bits, d=%d", kind, c.bits, d), Peer: "faiss " + peer, Target: 5,
				Ours: harness.Time(ours, len(queries)), Theirs: harness.Time(theirs.Seconds(fmt.Sprint("d", d)), len(queries)),
				Answers: harness.Agree(answer == fmt.Sprint(matches, checksum)),
				Note:    fmt.Sprintf("%d queries, %.0f matches each; built in %v", len(queries), float64(matches)/float64(len(queries)), building.Round(time.Millisecond)),
			})
		}
	}
}
