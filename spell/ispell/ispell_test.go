package ispell_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/spell"
	"github.com/fuzzy/fuzzy/spell/ispell"
)

func speller() *spell.Speller {
	d, err := spell.NewDictionary(context.Background(), []corpora.Word{{Text: "receive"}, {Text: "café"}, {Text: "don't"}}, 1)
	if err != nil {
		log.Fatal(err)
	}
	return spell.New(d, spell.Options{})
}

func ExampleServe() {
	if err := ispell.Serve(context.Background(), speller(), strings.NewReader("^don't recieve"), os.Stdout, ispell.Options{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// @(#) International Ispell Version 3.1.20 (but really fuzzy)
	// *
	// & recieve 1 7: receive
}

func TestProtocol(t *testing.T) {
	for _, test := range []struct {
		in, want, saved string
		latin1          bool
	}{
		{in: "\n^\n+\n-\n~tex\n", want: "\n\n"},
		{in: "!\n^café cafe xyzzy\r\n%\ndon’t", want: "& cafe 1 6: café\n# xyzzy 11\n\n*\n\n"},
		{in: "^http://a.org/recieve \\emph 42\n", want: "*\n*\n\n"},
		{in: "@xyzzy\n*Plugh\n&FOOBAR\n^xyzzy Plugh foobar\n#\n#\n", want: "*\n*\n*\n\n", saved: "[Plugh foobar]"},
		{in: "^caf\xe9 cafe\n", want: "*\n& cafe 1 6: caf\xe9\n\n"},
		{in: "!\ndon t\n", want: "# t 4\n\n", latin1: true},
		{in: "cafe\ncafé cafe\n", want: "& cafe 1 0: caf\xe9\n\n*\n& cafe 1 5: café\n\n", latin1: true},
	} {
		var out strings.Builder
		var saved string
		save := func(words []string) error {
			saved += fmt.Sprint(words)
			return nil
		}
		err := ispell.Serve(t.Context(), speller(), strings.NewReader(test.in), &out, ispell.Options{Save: save, Latin1: test.latin1})
		if err != nil || out.String() != ispell.Banner+"\n"+test.want || saved != test.saved {
			t.Errorf("%q: answered %q, saved %q, error %v", test.in, out.String(), saved, err)
		}
	}
}

func FuzzServe(f *testing.F) {
	f.Add("*a\n^b caf\xe9 don’t\n#\n!")
	s := speller()
	f.Fuzz(func(t *testing.T, in string) {
		var out strings.Builder
		if err := ispell.Serve(t.Context(), s, strings.NewReader(in+"\n^"), &out, ispell.Options{}); err != nil || !strings.HasSuffix(out.String(), "\n\n") {
			t.Errorf("answered %q, error %v", out.String(), err)
		}
	})
}
