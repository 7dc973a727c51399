package repay

import "testing"

func TestBuildsWhenTheQueriesAheadRepayIt(t *testing.T) {
	const saving, cost, queries = 10, 1000, 150
	for expected, want := range map[int]int{0: 101, 50: 101, 100: 101, queries: 1} {
		m, got := Meter{Expected: expected}, 1
		for !m.Add(saving, cost) && got < queries {
			got++
		}
		if got != want {
			t.Errorf("expecting %d queries, it built after %d, not %d", expected, got, want)
		}
	}
}
