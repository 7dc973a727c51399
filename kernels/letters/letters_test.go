package letters

import (
	"bytes"
	"testing"

	"github.com/fuzzy/fuzzy/kernels"
)

func TestEveryByteInEveryPlace(t *testing.T) {
	for _, tier := range kernels.Supported() {
		for _, length := range []int{1, 7, 8, 31, 32, 33, 64, 77} {
			for at := range length {
				for c := range 256 {
					check(t, tier, length, at, byte(c))
				}
			}
		}
	}
}

func check(t *testing.T, tier kernels.Tier, length, at int, c byte) {
	s, want, got := bytes.Repeat([]byte("g"), length), bytes.Repeat([]byte("G"), length), make([]byte, length)
	s[at], want[at] = c, c
	if 'a' <= c && c <= 'z' {
		want[at] = c - 'a' + 'A'
	}
	isLetter, isVisible := 'A' <= want[at] && want[at] <= 'Z', '!' <= c && c <= '~'
	if between(tier, string(s), 0x20, 'a', 'z') != isLetter || between(tier, string(s), 0, '!', '~') != isVisible {
		t.Fatalf("%v misjudges %q", tier, s)
	}
	for _, uToT := range []bool{false, true} {
		if uToT && want[at] == 'U' {
			want[at] = 'T'
		}
		if upper(tier, got, string(s), uToT); !bytes.Equal(got, want) {
			t.Fatalf("%v turns %q into %q", tier, s, got)
		}
	}
}
