package metrics

// A fraction is a score before its one division. Both parts are whole numbers,
// so the score is the float64 nearest to the true value: 4 of 5 equals the 0.8
// that a user types, and equal scores tie.
type fraction struct{ num, den float64 }

var (
	nothing    = fraction{0, 1}
	everything = fraction{1, 1}
)

// share returns part out of total; all of nothing is everything.
func share(part, total int) fraction {
	if total == 0 {
		return everything
	}
	return fraction{float64(part), float64(total)}
}

// remainder returns the share of total that is left after so many edits.
func remainder(total, edits int) fraction { return share(max(total-edits, 0), total) }

func (f fraction) value() float64 { return f.num / f.den }

func (f fraction) times(g fraction) fraction { return fraction{f.num * g.num, f.den * g.den} }

func (f fraction) max(g fraction) fraction {
	if g.num*f.den > f.num*g.den {
		return g
	}
	return f
}

// A shareTable turns small counts into distances.
type shareTable [256]float64

// write sets out[i] to minus the share (base + each*counts[i]) / total, for
// counts up to most. Looking one up costs a fraction of dividing.
func (t *shareTable) write(out []float64, counts []byte, most, base, each, total int) {
	den, counts := float64(total), counts[:len(out)]
	if len(out) < 2*most {
		for i, count := range counts {
			out[i] = float64(-base-each*int(count)) / den
		}
		return
	}
	for count := range most + 1 {
		t[count] = float64(-base-each*count) / den
	}
	for i, count := range counts {
		out[i] = t[count]
	}
}
