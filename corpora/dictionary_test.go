package corpora_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

func TestDictionary(t *testing.T) {
	const counted = "[{cat 5} {new york 1200} {dog 0}]"
	for text, want := range map[string]string{
		"cat\t5\nnew york\t1200\ndog\n":                              counted,
		"\ufeffcat 5\r\n\r\nnew york  1,200\r\ndog":                  counted,
		"My words\n\nword;count\ncat;5\nnew york;1.200\ndog;\n":      counted,
		"\"word\",\"n\"\n\"cat\",5\n\"new york\",\"1,200\"\ndog,\n":  counted,
		"# pets\nWord Frequency\ncat 5\nnew york 1.2e3\ndog 0\n":     counted,
		"n,word,note\n5,cat,x\n1200,new york,\"a, b\"\n0,dog,\n":     counted,
		"cat\t5\tnoun\nnew york\t1200\tname\ndog\n":                  counted,
		"      5 cat\n   1200 new york\n      0 dog\n":               counted,
		"catch 22\ncat\t0.5\nbig\t8589934592\n":                      "[{catch 22 0} {cat 0.5} {big 8.589934592e+09}]",
		"personal_ws-1.1 en 2\nword\nword count\nWashington, D.C.\n": "[{word 0} {word count 0} {Washington, D.C. 0}]",
		"":                    "[]",
		"cat\t5\ndog\t-3\n":   `the count of "dog" is "-3"`,
		"cat\t5\ndog\tmany\n": `the count of "dog" is "many"`,
		"2\ncat/S\ndog/SM\n":  "Hunspell",
	} {
		in, err := corpora.NewInput("words", strings.NewReader(text), corpora.Options{})
		if err != nil {
			t.Fatal(err)
		}
		words, err := in.Dictionary()
		if got := fmt.Sprint(words, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
