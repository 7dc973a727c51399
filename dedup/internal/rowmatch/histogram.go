package rowmatch

// Scores are counted in so many steps, and thresholds are multiples of one.
const steps = 100

// A histogram counts scores: step i has those from i/steps up.
type histogram [steps]float64

func stepOf(score float64) int { return min(int(score*steps), steps-1) }

func middle(step int) float64 { return (float64(step) + 0.5) / steps }

func (h *histogram) sum(from, to int) (total float64) {
	for _, n := range h[from:to] {
		total += n
	}
	return total
}

// quantile returns the step in which a share of the scores below end is reached.
func (h *histogram) quantile(share float64, end int) int {
	left := share * h.sum(0, end)
	for step, n := range h[:end] {
		if left -= n; left <= 0 {
			return step
		}
	}
	return end - 1
}
