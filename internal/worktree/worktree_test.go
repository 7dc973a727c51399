package worktree

import (
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		line, path string
		want       bool
	}{
		{"*.log", "a/b.log", true}, {"/b.log", "a/b.log", false}, {"a/*.log", "a/b.log", true}, {"a/*.log", "x/a/b.log", false},
		{"a/**/c", "a/c", true}, {"a/**/c", "a/x/y/c", true}, {"a/**", "a/x/y", true}, {"a/**", "a", false}, {"**/a/b", "x/a/b", true},
		{"b/", "a/b", false}, {"[!a]", "b", true}, {`\#a`, "#a", true}, {"#a", "#a", false}, {"a  ", "a", true}, {`a\ `, "a ", true},
	} {
		p, ok := parsePattern(test.line)
		if got := ok && (rules{{p, 0}}).ignore(strings.Split(test.path, "/"), false); got != test.want {
			t.Errorf("%q on %q: %v", test.line, test.path, got)
		}
	}
}

func TestDocumentsAreWrittenBackAsTheyCame(t *testing.T) {
	for _, test := range []struct{ encoding, data, want string }{
		{"", "a\r\n\xe9e\u0301", "b\r\n\xe9e\u0301"},
		{"", "\ufeffa", "\ufeffb"},
		{"", "\xff\xfea\x00\r\x00\n\x00", "\xff\xfeb\x00\r\x00\n\x00"},
		{"windows-1252", "a\x92\xe9", "b\x92\xe9"},
		{"", "\xff\xfea\x00\x00\xd8", "unwritable"},
		{"", "a\x00", "binary"},
		{"", "\xff\xd8\xff\xe0\x00\x10", "binary"},
	} {
		var d Document
		got := "binary"
		isText, err := d.read(strings.NewReader(test.data), File{Path: "a"}, corpora.Options{Encoding: test.encoding})
		if isText {
			got = "unwritable"
			if data, ok := d.Encode("b" + d.Text[1:]); ok {
				got = string(data)
			}
		}
		if err != nil || got != test.want {
			t.Errorf("%q became %q, with error %v", test.data, got, err)
		}
	}
}

func TestDiffJoinsNearChanges(t *testing.T) {
	got := string(AppendDiff(nil, "./f", "a\n1\n2\n3\n4\n5\n6\na\n1\n2\n3\n4\n5\n6\n7\na", "b\n1\n2\n3\n4\n5\n6\nb\n1\n2\n3\n4\n5\n6\n7\nb"))
	const noEnd = "\n\\ No newline at end of file\n"
	want := "--- a/f\n+++ b/f\n@@ -1,11 +1,11 @@\n-a\n+b\n 1\n 2\n 3\n 4\n 5\n 6\n-a\n+b\n 1\n 2\n 3\n@@ -13,4 +13,4 @@\n 5\n 6\n 7\n-a" + noEnd + "+b" + noEnd
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add(`**/[!a]*\ /`, "a/b")
	f.Fuzz(func(t *testing.T, line, path string) {
		if p, ok := parsePattern("!" + line); ok && len(line)+len(path) < 60 && (rules{{p, 0}}).ignore(strings.Split(path, "/"), true) {
			t.Error("a negated pattern ignored a path")
		}
	})
}
