package density

import (
	"math"

	"github.com/fuzzy/fuzzy/kernels/vector"
)

// A summer adds up one query's kernels. Far from all points those would
// underflow, so they are kept times 2^shift.
type summer struct {
	*Estimator
	query        []float64
	scale, shift float64 // a kernel is 2^(shift − scale·squared distance)

	sum, spent float64 // so far, and the most that this is off
	remaining  float64 // points
	point      []float64
	window     window
}

func (e *Estimator) newSummer() *summer {
	return &summer{
		Estimator: e, query: make([]float64, e.set.Dims), scale: math.Log2E / (2 * e.bandwidth * e.bandwidth),
		point: make([]float64, e.set.Dims), window: e.lattice.newWindow(e.set.Dims),
	}
}

func (s *summer) logSum() float64 {
	s.shift = 0
	if s.run(); s.sum > 0x1p-200 {
		return math.Log(s.sum)
	}
	nearest := s.nearest(0, math.Inf(1))
	if s.shift = s.scale * nearest; s.shift > 0x1p40 {
		return -s.shift * math.Ln2 // beside this, the logarithm of the other points' share is nothing
	}
	s.run()
	return math.Log(s.sum) - s.shift*math.Ln2
}

func (s *summer) run() {
	s.sum, s.spent, s.remaining = 0, 0, float64(len(s.set.Order))
	s.visit(0, s.gap(0))
}

// gap returns the squared distance to the nearest point of a node's box.
func (s *summer) gap(at int32) (key float64) {
	box := s.boxes.At(int(at))
	lows, highs := box[:len(s.query)], box[len(s.query):][:len(s.query)]
	for dim, q := range s.query {
		below, above := lows[dim]-q, q-highs[dim]
		twice := below + math.Abs(below) + (above + math.Abs(above))
		key += twice * twice
	}
	return key / 4
}

// atMost returns no less than 2^power, and at most a tenth more. It draws a
// line between the whole powers, which is what a float's bits do.
func atMost(power float64) float64 {
	if power < -1022 {
		return 0
	}
	return math.Float64frombits(uint64(int64((min(power, 1000) + 1023.001) * 0x1p52)))
}

// visit adds a node whose box lies at a squared distance of gap.
func (s *summer) visit(at int32, gap float64) {
	n := &s.nodes[at]
	count := float64(n.Len())
	greatest := atMost(s.shift - s.scale*gap)
	switch {
	case greatest <= 2*s.share(0) || greatest == 0:
		s.add(count, count*greatest/2, count*greatest/2)
	case n.grid != nil && s.shift == 0 && s.addGrid(n):
	case n.right != 0:
		near, far := at+1, n.right
		nearGap, farGap := s.gap(near), s.gap(far)
		if farGap < nearGap {
			near, far, nearGap, farGap = far, near, farGap, nearGap
		}
		s.visit(near, nearGap)
		s.visit(far, farGap)
	case n.Len() > leafSize: // equal points
		s.add(count, count*s.kernels(n.Start, 1), 0)
	default:
		s.add(count, s.kernels(n.Start, n.Len()), 0)
	}
}

// share returns the error that each remaining point may have, if the sum is
// about to grow by more.
func (s *summer) share(more float64) float64 {
	return (s.tolerance*(s.sum+more-s.spent) - s.spent) / s.remaining
}

// addGrid adds a node from its grid, unless the sum is too faint for that.
func (s *summer) addGrid(n *node) bool {
	l, sum := &s.lattice, 0.0
	if l.place(&s.window, n.grid, s.query) {
		sum = l.factor * n.grid.gather(&s.window, 0, 0)
	}
	if l.loss > s.share(sum) {
		return false
	}
	s.add(float64(n.Len()), sum, float64(n.Len())*l.loss)
	return true
}

func (s *summer) kernels(first int32, n int) float64 {
	return vector.Gaussian(s.set.From(0, first), s.set.Stride, n, s.query, s.scale, s.shift)
}

func (s *summer) add(count, sum, off float64) {
	s.remaining -= count
	s.sum += sum
	s.spent += off
}

// nearest returns the least of best and the squared distances to a node's points.
func (s *summer) nearest(at int32, best float64) float64 {
	n := s.nodes[at]
	switch {
	case s.gap(at) >= best:
		return best
	case n.right != 0 && s.gap(at+1) <= s.gap(n.right):
		return s.nearest(n.right, s.nearest(at+1, best))
	case n.right != 0:
		return s.nearest(at+1, s.nearest(n.right, best))
	}
	for slot := range min(n.Len(), leafSize) {
		s.set.Get(int(n.Start)+slot, s.point)
		best = min(best, vector.Key(vector.Squares, s.query, s.point, best))
	}
	return best
}
