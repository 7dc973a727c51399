package metrics

import "math"

// Closest returns the position of the entry in list that is nearest to the
// query, the first on a tie, and its distance. ok is false if none lies at a
// finite distance. It prepares nothing but the query; for more than a few
// queries, build an index.
func (e Edit) Closest(query string, list []string) (position, distance int, ok bool) {
	q := wholeQuery[string]{e.Prepare(query)}
	position, best, ok := closest(query, list, q.Distance)
	return position, int(best), ok
}

// Closest is [Edit.Closest] for the highest score.
func (s Score) Closest(query string, list []string) (position int, score float64, ok bool) {
	q := s.Prepare(query)
	position, best, ok := closest(query, list, func(text string, limit float64) float64 { return 0 - q.from(text, 0-limit) })
	return position, 0 - best, ok
}

// closest takes the entries of about the query's size first. The best is likely
// among them, and then length alone turns most of the others away.
func closest(query string, list []string, distance func(text string, limit float64) float64) (position int, best float64, ok bool) {
	best = math.MaxFloat64
	for _, gaps := range [...]struct{ from, to int }{{0, 0}, {1, 2}, {3, math.MaxInt}} {
		for i, text := range list {
			if gap := max(len(text)-len(query), len(query)-len(text)); uint(gap-gaps.from) > uint(gaps.to-gaps.from) {
				continue
			}
			limit := best
			if ok && i > position {
				limit = math.Nextafter(best, -2)
			}
			if d := distance(text, limit); d <= limit {
				position, best, ok = i, d, true
			}
		}
	}
	if !ok {
		return 0, 0, false
	}
	return position, best, true
}
