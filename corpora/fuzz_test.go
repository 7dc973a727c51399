package corpora_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/corpora"
)

// fuzzed opens data, unless it is compressed: the decoders are not ours to fuzz.
func fuzzed(t *testing.T, data string) *corpora.Input {
	for _, magic := range []string{"\x1f\x8b", "\x28\xb5", "\x50\x2a", "\xfd7z", "BZh", "PK\x03", "\xd0\xcf"} {
		if strings.HasPrefix(data, magic) {
			t.SkipNow()
		}
	}
	return inputOf(t, strings.NewReader(data), "")
}

func FuzzDictionary(f *testing.F) {
	for _, seed := range []string{
		"Title\nrank,word,count\n1,new york,\"1,200\"\n2,a,3\n,Total,1203\n", "  3 the\n 1 \"a\"\n", "2\nab/X\ncd\n", "# c\na\t1e3\tx\n",
		"word count\na b 1.200\nc,5\n", "Wort;Zahl\n;-\na;１２\nb;n/a\n", "personal_ws-1.1 en 2\na\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		words, _ := fuzzed(t, data).Dictionary()
		for _, w := range words {
			if w.Text == "" || w.Text != corpora.Trim(w.Text) || !(w.Count >= 0) || math.IsInf(w.Count, 0) {
				t.Errorf("read %+v", w)
			}
		}
	})
}

func FuzzHashes(f *testing.F) {
	for _, seed := range []string{"hash,id\n0xff00,a\n00a1\n", "T\n\n;file;code\n1;\"a\";0123456789abcdef01\n", "ff00 a, b\n# c\n00a1\tb\n", "a\tff00ff00\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		var raws []string
		h, err := fuzzed(t, data).Hashes(func(_ int, raw string) { raws = append(raws, strings.ToLower(strings.ReplaceAll(raw, "\x00", ""))) })
		if err != nil {
			return
		}
		if len(raws) != len(h.Codes)+1 || h.IDs != nil && len(h.IDs) != len(h.Codes) {
			t.Fatalf("%d rows gave %+v", len(raws), h)
		}
		for i, raw := range raws[1:] {
			if text := h.Text(i); len(text) != h.Bits/4 || !strings.Contains(raw, text) {
				t.Errorf("%q gave a code of %d bits, %q", raw, h.Bits, text)
			}
		}
	})
}

// fuzzPoints reads data in each way that rows of numbers are read.
func fuzzPoints(f *testing.F, seeds ...string) {
	for i, seed := range seeds {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, data string, way uint8) {
		in := fuzzed(t, data)
		with := func(o corpora.PointOptions) func([]string) (*corpora.Points, error) {
			return func(columns []string) (*corpora.Points, error) {
				o.Columns = columns
				return in.Points(o)
			}
		}
		ways := []func([]string) (*corpora.Points, error){
			with(corpora.PointOptions{}), with(corpora.PointOptions{Places: true}), with(corpora.PointOptions{Boxes: true}), in.Bodies, in.Rays, in.Plane,
		}
		p, err := ways[int(way)%len(ways)]([][]string{nil, {"y", "x"}}[way/128])
		if err != nil {
			return
		}
		p.Reorder([]string{"y", "x"})
		if p.Len()*p.Dims != len(p.Float32)+len(p.Float64) || p.Len()*p.Dims > len(data) || p.Names != nil && len(p.Names) != p.Dims ||
			slices.ContainsFunc(p.Float64, func(x float64) bool { return x*0 != 0 }) || slices.ContainsFunc(p.Float32, func(x float32) bool { return x*0 != 0 }) {
			t.Errorf("read %+v", p)
		}
	})
}

func FuzzPoints(f *testing.F) {
	fuzzPoints(f, "id;x;y\n;m;(kg)\n1;2,5;1.234,5\n2;1;0\nTotal;3,5;1234,5\n", "city,lon,lat\nBonn,7,50\n", "xmax\txmin\n2\t1\n",
		"T\nm,x,y,z\n1,2,3,4\n", "# c\n1 2 3 4 5 −6e1\n", "x0|y0|x1|y1\n1|2|3|#N/A\n")
}

func FuzzArrays(f *testing.F) {
	four := binaryOf(binary.LittleEndian, []float32{1, 2, 3, 4})
	fuzzPoints(f, "\x04\x00\x00\x00"+four, npyFile("<f4", "False", "(2, 2)", four), npyFile(">i2", "True", "(2, 2, 2)", four),
		npyFile("|u1", "False", "(4L, 4L)", four), npyFile("<f2", "True", "(8,)", four), npyFile("<i8", "False", "(1, 2)", four),
		"\x93NUMPY\x02\x00\x1e\x00\x00\x00{'descr':'<f8','shape':(1,2)}\n"+four,
		plyFile("ascii", "0\n3 1 255 -2\n6 4 0 5\n"), plyFile("binary_little_endian", "\x00"+four+four))
}

// FuzzDocuments reads each format of rows, and then copies every row.
func FuzzDocuments(f *testing.F) {
	formats := []corpora.DocumentFormat{corpora.JSONLines, corpora.TableRows, corpora.TextLines, corpora.WholeFile, corpora.DetectFormat}
	for i, seed := range []string{
		`{"a":[{}],"Text":"\u00e9\n\ud83e\udd84","m":{"id":7}}` + "\r\n\n" + `{"text":null,"m.id":"x"}`,
		"T\n\nm.id;Text\n1;\"a\n\"\"b\"\n2;c", "a\r\n\nb\u0301\r", "\xff\xfea\x00\r\x00\n\x00", `{"text":1.5,"m":{"ID":true}}`,
	} {
		f.Add(seed, uint8(i))
		f.Add(seed, uint8(i+130))
	}
	file, err := os.Create(filepath.Join(f.TempDir(), "rows"))
	if err != nil {
		f.Fatal(err)
	}
	defer file.Close()
	f.Fuzz(func(t *testing.T, data string, way uint8) {
		fuzzed(t, data)
		_, err := file.WriteAt([]byte(data), 0)
		files, listErr := corpora.ListDocuments([]string{file.Name()}, formats[int(way)%len(formats)])
		if err := errors.Join(err, listErr, file.Truncate(int64(len(data)))); err != nil {
			t.Fatal(err)
		}
		o := corpora.DocumentOptions{Threads: 1, ID: []string{"", "m.id"}[way/128]}
		var read, copied []int
		err = corpora.ReadDocuments(t.Context(), files, o, func(documents []corpora.Document) error {
			for _, d := range documents {
				if read = append(read, d.Row); !utf8.ValidString(d.Text) || !utf8.ValidString(d.ID) {
					t.Errorf("read %+v", d)
				}
			}
			return nil
		})
		if err != nil || files[0].Format == corpora.WholeFile {
			return
		}
		var out strings.Builder
		err = corpora.NewRowCopier(&out, o).Copy(files[0], func(row int) bool {
			copied = append(copied, row)
			return true
		})
		if err != nil || !slices.Equal(read, copied) || out.Len() > len(data) {
			t.Errorf("read the rows %v, but copied %v as %q: %v", read, copied, out.String(), err)
		}
	})
}

func FuzzJSON(f *testing.F) {
	long := strings.Repeat("word ", 6)
	for _, text := range []string{"a", long, long + `\"\\\/\b\f\n\r\t\u00e9\ud83e\udd84\ud83e\u0041 é` + long} {
		f.Add(`{"` + long + `" : ["` + text + `",{"b":-1.5e3}],"text":"` + text + `","id":null}`)
	}
	f.Fuzz(func(t *testing.T, line string) {
		text, _, err := corpora.JSONDocument(line, "text", "")
		var object map[string]json.RawMessage
		var want string
		switch {
		case json.Unmarshal([]byte(line), &object) != nil:
			if err == nil {
				t.Errorf("read %q from what is not JSON", text)
			}
		case line[0] != '{' || !utf8.ValidString(line) || json.Unmarshal(object["text"], &want) != nil:
		case strings.Count(line, `"text"`) != 1 || strings.Contains(want, "\ufffd") && len(object["text"]) < 30: // parsers differ on these
		case err != nil || text != want:
			t.Errorf("got %q and %v, want %q", text, err, want)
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
