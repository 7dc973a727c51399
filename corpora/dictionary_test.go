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
		"rank,word,count\n1,cat,5\n2,new york,1200\n3,dog,0\n":       counted,
		"1;cat;５\n2;new york;１２００\n3;dog;0\n4;Total;1205\n":          counted,
		"Wort\tAnzahl\n\t-\ncat\t5\nnew york\t1 200\ndog\n":          counted,
		"cat, 5\nnew york, 1200\ndog,\n":                             counted,
		"dog\ncat\t5\ntotal\t9\n":                                    "[{dog 0} {cat 5} {total 9}]",
		"\" 7\ncat 6\n, 5\n2,500 400\n\" 3\n":                        "{cat 6} {2,500 400}",
		strings.Repeat("a\n", 200) + "cat,5\ndog\t6\n":               "{a 0} {cat 5} {dog 6}]",
		"cat\tn/a\ndog\t5\n":                                         `line 1: the count of "cat" is "n/a"`,
		"word,count\ncat,many\ndog,5\n":                              `line 2: the count of "cat" is "many"`,
		"cat,5\nnew york,1,200\ndog,6\n":                             "line 2: the row has 3 cells",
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
