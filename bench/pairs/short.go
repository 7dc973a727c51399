package pairs

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/metrics"
)

//go:embed peers/cpdist.py
var cpdistSource string

const noLimit = -1

type pairSet struct {
	name  string
	pairs [][2]string
}

func pairSets(length int) (sets []pairSet) {
	count := max(4, min(10_000, 400_000/length, 100_000_000/(length*length)))
	for _, script := range [][2]string{{"ASCII", "abcdefghijklmnopqrstuvwxyz    "}, {"Cyrillic", "абвгдежзийклмнопрстуфхцчшщыьэюя     "}} {
		sets = append(sets,
			pairSet{script[0] + ", 10% apart", makePairs(script[1], length, count, 0.1)},
			pairSet{script[0] + ", unrelated", makePairs(script[1], length, count, unrelated)})
	}
	return sets
}

func onePair(b *harness.B, metric metrics.Edit) {
	for _, length := range []int{8, 16, 32, 64, 80, 128, 256, 1000, 10_000} {
		sets, limits := pairSets(length), []int{noLimit, 2, 5, length / 5}
		args := []string{metric.String(), strings.ReplaceAll(asLine(limits), " ", ",")}
		for i, set := range sets {
			var lines []string
			for _, pair := range set.pairs {
				lines = append(lines, pair[0]+"\t"+pair[1])
			}
			args = append(args, b.WriteLines(fmt.Sprint(i), lines))
		}
		peer := b.Run(b.Python(cpdistSource, args...))
		answers, same := b.ReadLines(peer.Output), true
		var cells [2][]harness.Comparison // without a limit, and with one
		for i, set := range sets {
			for at, limit := range limits {
				ours, distances := timePairs(b, metric, set.pairs, limit)
				same = same && asLine(distances) == answers[i*len(limits)+at]
				cell := harness.Comparison{
					What: fmt.Sprintf("%d letters", length), Peer: "rapidfuzz", Target: 1, Note: set.name,
					Ours: ours, Theirs: harness.Time(peer.Seconds(fmt.Sprintf("%d/%d", i, limit)), len(set.pairs)),
				}
				if limit != noLimit {
					cell.What, cell.Note = cell.What+", with a limit", fmt.Sprintf("%s, limit %d", set.name, limit)
				}
				if length >= 256 {
					cell.Target = 2
				}
				cells[min(at, 1)] = append(cells[min(at, 1)], cell)
			}
		}
		for _, group := range cells {
			worst := slices.MinFunc(group, func(x, y harness.Comparison) int {
				return cmp.Compare(x.Theirs.Value/x.Ours.Value, y.Theirs.Value/y.Ours.Value)
			})
			worst.Answers = harness.Agree(same)
			b.Compare(worst)
		}
	}
}

// timePairs gives, as rapidfuzz does, limit+1 for a distance beyond the limit.
func timePairs(b *harness.B, metric metrics.Edit, pairs [][2]string, limit int) (each harness.Quantity, distances []int) {
	if limit == noLimit {
		limit = metrics.Infinite
	}
	distances = make([]int, len(pairs))
	total := b.BestFunc(5, func() {
		for i, pair := range pairs {
			distance, ok := metric.Within(pair[0], pair[1], limit)
			if !ok {
				distance = limit + 1
			}
			distances[i] = distance
		}
	})
	return harness.Time(total, len(pairs)), distances
}
