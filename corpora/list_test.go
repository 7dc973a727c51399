package corpora_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

func TestFirst(t *testing.T) {
	in, _ := corpora.NewInput("x", strings.NewReader(strings.Repeat("ab\r\n\n c d \ru\u0308\n", 20)), corpora.Options{})
	l, err := in.List("")
	if err != nil || !slices.Equal(l.Entries[:3], []string{"ab", "c d", "ü"}) || l.Lines[59] != 80 {
		t.Fatal(l, err)
	}
	in, _ = corpora.NewInput("x", strings.NewReader("Title\n\nid;Name\n1;\"a;\r\n\"\"b\"\n;\n2; c\n"), corpora.Options{})
	l, err = in.List("name")
	if err != nil || !slices.Equal(l.Entries, []string{"a;\n\"b", "c"}) || l.Lines[1] != 2 {
		t.Fatal(l, err)
	}
}
