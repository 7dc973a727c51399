package metrics

import (
	"math"
	"slices"
	"testing"
)

func TestClosestIsTheFirstOfTheBest(t *testing.T) {
	for name, list := range testLists() {
		queries, list := append(list[7:12:12], ""), slices.Concat(list[12:], list[:5])
		for _, c := range measureCases()[:len(allEdits)+len(allScores)] {
			for _, query := range queries {
				wantAt, want := 0, math.Inf(1)
				for at, text := range list {
					if distance := c.distance(query, text); distance < want {
						wantAt, want = at, distance
					}
				}
				var at, edits int
				var score float64
				var ok bool
				if e, isEdit := c.measure.(Edit); isEdit {
					at, edits, ok = e.Closest(query, list)
				} else {
					at, score, ok = c.measure.(Score).Closest(query, list)
				}
				if got := float64(edits) - score; ok == math.IsInf(want, 1) || ok && (at != wantAt || got != want) {
					t.Fatalf("%s, %s, %q: got %v at %d, %v; want %v at %d", name, c.name, query, got, at, ok, want, wantAt)
				}
			}
		}
	}
}
