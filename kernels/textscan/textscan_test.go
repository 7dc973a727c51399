package textscan

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/kernels"
)

func ExampleSurvey() {
	fmt.Println(Survey("café\r\n") == NonASCII|CR, Survey("caf\xe9")&Invalid != 0)
	// Output: true true
}

func plainFacts(s string) (facts Facts) {
	for i, c := range []byte(s) {
		switch {
		case c == 0:
			facts |= Zero
		case c == '\r' && strings.HasPrefix(s[i:], "\r\n"):
			facts |= CR
		case c == '\r':
			facts |= CR | LoneCR
		case 0xCC <= c && c <= 0xCF, 0xD2 <= c && c <= 0xE3, c >= 0xEA:
			facts |= NonASCII | Unsettled
		case c >= 0x80:
			facts |= NonASCII
		}
	}
	if !utf8.ValidString(s) {
		facts |= Invalid
	}
	return facts
}

func check(t *testing.T, s string) {
	want := plainFacts(s)
	for _, tier := range kernels.Supported() {
		if got := survey(tier, s); got != want {
			t.Fatalf("%v finds %06b in %q, want %06b", tier, got, s, want)
		}
	}
}

func TestEveryPairOfBytes(t *testing.T) {
	for pair := range 1 << 16 {
		for _, rest := range []string{"", "\x80", "\x80\xBF", "\x80\x80\x80"} {
			check(t, strings.Repeat("a", 28+pair%9)+string([]byte{byte(pair >> 8), byte(pair)})+rest)
		}
	}
}

func TestEveryPlace(t *testing.T) {
	for _, piece := range []string{"\x00", "\r", "\r\n", "é", "\u0301", "語", "🦄", "\x80", "\xC3", "\xE2\x80", "\xF0\x9F\xA6"} {
		for _, length := range []int{0, 7, 29, 30, 31, 32, 61, 63, 64, 100, stepBytes + 70} {
			for at := max(0, length-100); at <= length; at++ {
				check(t, strings.Repeat("a", at)+piece+strings.Repeat("a", length-at))
			}
		}
	}
}
