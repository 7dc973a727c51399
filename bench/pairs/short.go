package pairs

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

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
	count := min(10_000, 400_000/length)
	for _, script := range [][2]string{{"ASCII", "abcdefghijklmnopqrstuvwxyz    "}, {"Cyrillic", "абвгдежзийклмнопрстуфхцчшщыьэюя     "}} {
		sets = append(sets,
			pairSet{script[0] + ", 10% apart", makePairs(script[1], length, count, 0.1)},
			pairSet{script[0] + ", unrelated", makePairs(script[1], length, count, unrelated)})
	}
	return sets
}

// sample returns fewer pairs where the peer fills much of the table.
func (s pairSet) sample(length, limit int, metric metrics.Edit) [][2]string {
	if limit != noLimit && limit <= 5 && metric != metrics.OSA {
		return s.pairs
	}
	return s.pairs[:min(len(s.pairs), 200_000_000/(length*length))]
}

func onePair(b *harness.B, metric metrics.Edit) {
	for _, length := range []int{8, 16, 32, 64, 80, 128, 256, 1000, 10_000} {
		var cells [3][]harness.Comparison
		same := true
		limits := []int{noLimit, 2, 5, length / 10, length / 5}
		var jobs []string
		sets := pairSets(length)
		for i, set := range sets {
			var lines []string
			for _, pair := range set.pairs {
				lines = append(lines, pair[0]+"\t"+pair[1])
			}
			path := b.WriteLines(fmt.Sprint(i), lines)
			for _, limit := range limits {
				jobs = append(jobs, fmt.Sprint(limit, ",", len(set.sample(length, limit, metric)), ",", path))
			}
		}
		peer := b.Run(b.Python(cpdistSource, append([]string{metric.String()}, jobs...)...))
		for job, answers := range b.ReadLines(peer.Output)[:len(jobs)] {
			set, at := sets[job/len(limits)], job%len(limits)
			pairs, limit := set.sample(length, limits[at], metric), limits[at]
			ours, distances := timePairs(metric, pairs, limit)
			same = same && asLine(distances) == answers
			group := (at + 1) / 2
			cell := harness.Comparison{
				What: fmt.Sprintf("%v, %d letters, %s", metric, length, [...]string{"no limit", "limit 2 or 5", "limit 10% or 20%"}[group]),
				Peer: "rapidfuzz", Ours: ours, Theirs: harness.Time(peer.Seconds(fmt.Sprint(job)), len(pairs)), Target: 1, Note: set.name,
			}
			if limit != noLimit {
				cell.Note += fmt.Sprint(", limit ", limit)
			}
			if length >= 256 {
				cell.Target = 2
			}
			cells[group] = append(cells[group], cell)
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
func timePairs(metric metrics.Edit, pairs [][2]string, limit int) (each harness.Quantity, distances []int) {
	if limit == noLimit {
		limit = metrics.Infinite
	}
	distances = make([]int, len(pairs))
	total := fastest(func() {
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
