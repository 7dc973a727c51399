package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

// shardInputs returns a folder of lists, of which long.txt takes several batches.
func shardInputs(t *testing.T) string {
	random := rand.New(rand.NewPCG(1, 2))
	list := func(lines int, format string) string {
		var text strings.Builder
		for range lines {
			word := make([]byte, random.IntN(7)) // some lines are blank
			for i := range word {
				word[i] = "abcd"[random.IntN(4)]
			}
			fmt.Fprintf(&text, format, word)
		}
		return text.String()
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.txt": list(60, "%s\n"), "b.txt": list(40, "%s\n"), "two.txt": "abc\n\nabd\n",
		"table.csv": "id,name\n" + list(50, "7,%s\n"), "long.txt": list(20_000, "%-100s\n"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestShardsConcatenate(t *testing.T) {
	dir := shardInputs(t)
	written := func(command, output string) []byte {
		cmd := exec.Command("fuzzy", append(strings.Fields(command), "-o", output)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", command, err, said)
		}
		data, err := os.ReadFile(filepath.Join(dir, output))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	written("index a.txt", "a.idx")
	for _, c := range []struct{ command, output string }{
		{"search a.txt --queries b.txt --header", "out.tsv"},
		{"search a.idx --queries b.txt -d 1", "out.csv"},
		{"search b.txt --queries a.idx -n 1", "out.jsonl"},
		{"search a.txt --queries table.csv --query-column name --score ratio", "out.tsv"},
		{"search two.txt --queries long.txt -d 1", "out.tsv"},
		{"search a.txt abc dd cab ba", "out.csv"},
		{"join a.txt -d 1", "out.csv"},
		{"join a.idx -d 2", "out.tsv"},
		{"join table.csv --column name -d 1", "out.jsonl"},
		{"join long.txt two.txt -d 0", "out.tsv"},
		{"join b.txt a.idx -d 1", "out.tsv"},
		// The first of three shards of two entries is empty, and so is the last of a self-join.
		{"join two.txt -d 1", "out.csv.gz"},
		{"join two.txt -d 1", "out.tsv.zst"},
		{"join two.txt a.txt -d 1", "out.tsv.xz"},
		{"search a.txt --queries two.txt", "out.jsonl.bz2"},
	} {
		var joined []byte
		for i := range 3 {
			joined = append(joined, written(fmt.Sprintf("%s --shard %d/3", c.command, i+1), c.output)...)
		}
		want := decompressed(t, written(c.command, c.output))
		if got := decompressed(t, joined); len(want) == 0 || !bytes.Equal(got, want) {
			t.Errorf("%s -o %s: the shards give\n%.300s\nbut the whole run\n%.300s", c.command, c.output, got, want)
		}
	}
}

func decompressed(t *testing.T, data []byte) []byte {
	path := filepath.Join(t.TempDir(), "output")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	in, err := corpora.Open(path, corpora.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	if data, err = io.ReadAll(in); err != nil {
		t.Fatal(err)
	}
	return data
}
