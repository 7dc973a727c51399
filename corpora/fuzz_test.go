package corpora_test

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

func FuzzDictionary(f *testing.F) {
	for _, seed := range []string{"word,count\nnew york,9\n", "  3 the\n 1 \"a\"\n", "2\nab/X\ncd\n", "# c\na\t1e3\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		in, err := corpora.NewInput("test", strings.NewReader(data), corpora.Options{})
		if err != nil {
			return
		}
		defer in.Close()
		words, _ := in.Dictionary()
		for _, w := range words {
			if w.Text == "" || !(w.Count >= 0) || math.IsInf(w.Count, 0) {
				t.Errorf("read %+v", w)
			}
		}
	})
}

func FuzzPoints(f *testing.F) {
	four := binaryOf(binary.LittleEndian, []float32{1, 2, 3, 4})
	for _, seed := range []string{
		"id;x;y\n1;2,5;3\n", "# c\n1 2\n3 4\n", "\x04\x00\x00\x00" + four, npyFile("<f4", "False", "(2, 2)", four),
		npyFile(">i2", "True", "(4, 2)", four), plyFile("ascii", "1 2 3\n4 5 6\n"), plyFile("binary_little_endian", four+four),
	} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, data string, flags uint8) {
		p, err := readPoints(data, corpora.PointOptions{Places: flags&1 != 0, Boxes: flags&2 != 0})
		if err != nil {
			return
		}
		if p.Len()*p.Dims != len(p.Float32)+len(p.Float64) || slices.ContainsFunc(p.Float64, math.IsNaN) {
			t.Errorf("read %+v", p)
		}
	})
}

func textsOfJSONLines(t *testing.T, data string) (texts []string, err error) {
	path := filepath.Join(t.TempDir(), "test.jsonl")
	if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	files, err := corpora.ListDocuments([]string{path}, corpora.DetectFormat)
	if err != nil {
		return nil, err
	}
	err = corpora.ReadDocuments(t.Context(), files, corpora.DocumentOptions{Threads: 1}, func(documents []corpora.Document) error {
		for _, d := range documents {
			texts = append(texts, strings.Clone(d.Text))
		}
		return nil
	})
	return texts, err
}

func FuzzJSONLines(f *testing.F) {
	f.Add(`{"a":[{}],"Text":"\u00e9\n"}` + "\n\n" + `{"text":null}`)
	f.Fuzz(func(t *testing.T, data string) { _, _ = textsOfJSONLines(t, data) })
}

func TestNestingIsLimited(t *testing.T) {
	nested := func(depth int) string {
		return `{"text":"\"` + strings.Repeat("[", 20_000) + `","a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	if texts, err := textsOfJSONLines(t, nested(corpora.MaxJSONDepth)); err != nil || len(texts) != 1 {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := textsOfJSONLines(t, nested(corpora.MaxJSONDepth+1)); err == nil || !strings.Contains(err.Error(), "line 1: nests") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestHeadersThatClaimTooMuchAllocateNothing(t *testing.T) {
	for _, data := range []string{
		npyFile("<f8", "False", "(2000000000, 3)", "12345678"),
		npyFile("<f8", "True", "(100, 16000000)", "12345678"),
		"\x93NUMPY\x02\x00\xff\xff\xff\x7f{",
		"\xff\xff\xff\x00\x00\x00\x80\x3f",
		"ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\nproperty float x\nproperty float y\nend_header\n1234",
		"ply\nformat ascii 1.0\nelement vertex 2000000000\nproperty float x\nproperty float y\nend_header\n1 2\n",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readPoints(data, corpora.PointOptions{})
		runtime.ReadMemStats(&after)
		if grown := after.TotalAlloc - before.TotalAlloc; err == nil || grown > 4<<20 {
			t.Errorf("%.70q: %v, after allocating %d bytes", data, err, grown)
		}
	}
}
