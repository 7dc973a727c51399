package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The saved files here are of version 1 of the format, and stay for good. If
// this test fails, users' files no longer open: mend the code, not the files.
func TestVersion1FilesOpen(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.tsv")
	t.Chdir("testdata/version1")
	run := func(command, input string) string {
		root := newRootCommand()
		root.SetArgs(append(strings.Fields(strings.Replace(command, "INPUT", input, 1)), "-o", out))
		if err := root.Execute(); err != nil {
			t.Errorf("%s with %s: %v", command, input, err)
			return ""
		}
		rows, _ := os.ReadFile(out)
		return string(rows)
	}
	for _, c := range []struct{ source, saved, command string }{
		{"words.txt", "words.idx", "search INPUT --queries queries.txt -d 1"},
		{"words.txt", "words.idx", "search INPUT --queries queries.txt -d 2"},
		{"words.txt", "words-vp.idx", "search INPUT --queries queries.txt -n 3"},
		{"dictionary.txt", "dictionary.idx", "spell --dict INPUT recieve fone newyork"},
		{"targets.fa", "targets.idx", "dna search INPUT reads.fa"},
		{"hashes.txt", "hashes.idx", "dedup hashes new-hashes.txt --against INPUT -d 4"},
	} {
		if got, want := run(c.command, c.saved), run(c.command, c.source); got != want || want == "" {
			t.Errorf("%s with %s: got\n%s\nwant\n%s", c.command, c.saved, got, want)
		}
	}
}
