package exact

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func rationalSide(p [4][3]float64) int {
	step := func(i, axis int) *big.Rat {
		return new(big.Rat).Sub(new(big.Rat).SetFloat64(p[i][axis%3]), new(big.Rat).SetFloat64(p[0][axis%3]))
	}
	volume := new(big.Rat)
	for i := range 3 {
		minor := new(big.Rat).Mul(step(2, i+1), step(3, i+2))
		minor.Sub(minor, new(big.Rat).Mul(step(2, i+2), step(3, i+1)))
		volume.Add(volume, minor.Mul(minor, step(1, i)))
	}
	return volume.Sign()
}

func TestSignsMatchRationals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		// Nearly on one line, and so nearly in one plane.
		var p [4][3]float64
		for i := range p {
			along := float64(random.IntN(20))
			p[i] = [3]float64{0.1 * along, 0.7 + 0.3*along, float64(random.IntN(3)) / 3}
		}
		if got, want := Side(&p[0], &p[1], &p[2], &p[3]), rationalSide(p); got != want {
			t.Fatalf("side of %v: got %d, want %d", p, got, want)
		}
		p[0][2], p[1][2], p[2][2], p[3] = 0, 0, 0, [3]float64{0, 0, 1}
		if got, want := Turn([2]float64(p[0][:]), [2]float64(p[1][:]), [2]float64(p[2][:])), rationalSide(p); got != want {
			t.Fatalf("turn of %v: got %d, want %d", p, got, want)
		}
	}
}
