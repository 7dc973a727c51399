package kernels

import "testing"

func TestTheEnvironmentCapsTheTier(t *testing.T) {
	x86, arm := []Tier{Portable, AVX2, AVX512}, []Tier{Portable, NEON}
	for _, c := range []struct {
		name      string
		supported []Tier
		want      Tier
	}{
		{"", x86, AVX512}, {"AVX2", x86, AVX2}, {"avx512", x86[:2], AVX2}, {"neon", x86, Portable},
		{"", arm, NEON}, {"avx2", arm, NEON}, {"portable", arm, Portable},
	} {
		if got, err := choose(c.name, c.supported); got != c.want || err != nil {
			t.Errorf("%q on %v: got %v and %v, want %v", c.name, c.supported, got, err, c.want)
		}
	}
	if _, err := choose("sse9", x86); err == nil {
		t.Error("an unknown tier was accepted")
	}
}
