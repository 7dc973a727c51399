package corpora

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writeDocumentFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func gzippedDocument(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

// describeDocuments returns each document, warning and error as a line.
func describeDocuments(t *testing.T, format DocumentFormat, o DocumentOptions, paths ...string) string {
	t.Helper()
	var got []string
	o.Warn = func(err error) {
		named, _ := errors.AsType[*Error](err)
		got = append(got, "warning "+filepath.ToSlash(named.Name))
	}
	files, err := ListDocuments(paths, format)
	if err == nil {
		err = ReadDocuments(t.Context(), files, o, func(batch []Document) error {
			for _, d := range batch {
				got = append(got, fmt.Sprintf("%s:%d %s=%q", filepath.ToSlash(files[d.File].Path), d.Row, d.ID, d.Text))
			}
			return nil
		})
	}
	if err != nil {
		return err.Error()
	}
	return strings.Join(got, "\n")
}

func TestDocumentsOfAFolder(t *testing.T) {
	writeDocumentFiles(t, map[string]string{
		"d/a/x": "one", "d/a.txt": "\ufefftwo\r\n", "d/b.csv": "text\nthree\n", "d/c.JSONL": `{"text":"four"}`,
		"d/e.gz": gzippedDocument("five"), "d/f.bin": "a\x00b", "d/g.gz": gzippedDocument("cut short")[:20],
		"d/h": "caf\xe9", "d/i": "\xff\xfes\x00i\x00x\x00", "d/j": "", "d/k.gz": gzippedDocument(strings.Repeat("x", mostUnpackedBytes+9999)),
	})
	_ = os.Symlink("a.txt", "d/link") // where links cannot be made, none is followed either
	want := `d/a.txt:0 ="two\n"
d/a/x:0 ="one"
d/b.csv:0 ="text\nthree\n"
d/c.JSONL:1 ="four"
d/e.gz:0 ="five"
warning d/g.gz
warning d/h
d/h:0 ="caf\xe9"
d/i:0 ="six"
d/j:0 =""
warning d/k.gz`
	if got := describeDocuments(t, DetectFormat, DocumentOptions{Threads: 1}, "d", "d/a", "./d/h"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDocumentsInRows(t *testing.T) {
	for _, c := range []struct {
		name, content string
		format        DocumentFormat
		field, id     string
		want          string
	}{
		{"a.jsonl", "\ufeff{\"Text\":\"a\\u00e9\\n\u0301\"}\r\n\r\n{\"text\":null}", 0, "", "", "a.jsonl:1 =\"aé\\n\u0301\"\na.jsonl:2 =\"\""},
		{"a.json", `{"m":{"id":12345678901234567890},"a.b":"x"}`, 0, "a.b", "m.id", `a.json:1 12345678901234567890="x"`},
		{"a.jsonl", "{\"text\":\"a\"}\n\n{\"body\":1}\n", 0, "", "", `a.jsonl: line 3: no field "text"; the fields are body`},
		{"a.jsonl", `{"text":"a"} {`, 0, "", "", "a.jsonl: line 1: is not one whole JSON object"},
		{"a.jsonl", `{"text":["a"]}`, 0, "", "", `a.jsonl: line 1: the field "text" holds a list or an object, not text`},
		{"a.csv", "Export\n\nid;TEXT\n7;\"a\nb\"\n;\n8;c\n", 0, "", "id", "a.csv:1 7=\"a\\nb\"\na.csv:2 8=\"c\""},
		{"a.csv", "id,body\n1,a\n", 0, "", "", `a.csv: no column "text"; the columns are id, body`},
		{"a.csv", "a\n\n b \n", TextLines, "", "", "a.csv:1 =\"a\"\na.csv:3 =\"b\""},
		{"a.txt", "a\ncaf\xe9", 0, "", "", "a.txt: line 2: byte 0xE9 is not valid UTF-8 text; " + ErrEncoding.Error()},
	} {
		writeDocumentFiles(t, map[string]string{c.name: c.content})
		if got := describeDocuments(t, c.format, DocumentOptions{Field: c.field, ID: c.id}, c.name); got != c.want {
			t.Errorf("%q: got\n%s\nwant\n%s", c.content, got, c.want)
		}
	}
}

func TestRowsAreCopiedByteForByte(t *testing.T) {
	writeDocumentFiles(t, map[string]string{"a.csv": "\ufefftext;n\r\nx;1\r\n\" y\";2", "b.csv": "text;n\nx;3\ne\u0301;4\n", "c.csv": "n;text\n5;z\n"})
	files, err := ListDocuments([]string{"a.csv", "b.csv", "c.csv"}, DetectFormat)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	copier, second := NewRowCopier(&out, DocumentOptions{}), func(row int) bool { return row == 2 }
	if err := errors.Join(copier.Copy(files[0], second), copier.Copy(files[1], second)); err != nil || out.String() != "\ufefftext;n\r\n\" y\";2\ne\u0301;4\n" {
		t.Errorf("got %q and error %v", out.String(), err)
	}
	if err := copier.Copy(files[2], second); !errors.Is(err, ErrMixedRows) {
		t.Errorf("other columns gave %v", err)
	}
	if err := errors.Join(os.WriteFile("a.csv", []byte("text;n\n"), 0o666), copier.Copy(files[0], second)); !errors.Is(err, errChanged) {
		t.Errorf("a changed file gave %v", err)
	}
}

func TestHashLists(t *testing.T) {
	for content, want := range map[string]string{
		"phash,file\n0xFF00, a b.jpg\n\n00a1\n\"0b0c\",\"c\"":             `16 ff00 00a1 0b0c ["a b.jpg" "" "c"] [2 4 5]`,
		"ff00 a, b.jpg\n00a1\n":                                           `16 ff00 00a1 ["a, b.jpg" ""] [1 2]`,
		"Photos 2024,,\n,,\nid,sha1 hash,note\n10,ff00,x\n,,\n11,00a1,\n": `16 ff00 00a1 ["10" "11"] [4 6]`,
		"a.jpg\tff00ff00\nb.jpg\t00a100a1\n":                              `32 ff00ff00 00a100a1 ["a.jpg" "b.jpg"] [1 2]`,
		"fingerprint\nff00\n":                                             "16 ff00 [] [2]",
		"hash,file\n":                                                     "0 [] []",
		"0123456789abcdef0F\n":                                            "72 0123456789abcdef0f [] [1]",
		"":                                                                "0 [] []",
		"ff00\nff0\n":                                                     "h: line 2: the code has 3 digits, but that on line 1 has 4; write all with their leading zeros",
		"ff0g\n":                                                          `h: line 1: "ff0g" is not a hexadecimal code; a line has its code first, and then any id`,
	} {
		in, err := NewInput("h", strings.NewReader(content), Options{})
		if err != nil {
			t.Fatal(err)
		}
		h, err := in.Hashes(nil)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(h.Bits)
			for i := range h.Codes {
				got += " " + h.Text(i)
			}
			got += fmt.Sprintf(" %q %v", h.IDs, h.Lines)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
	for b := range 256 {
		if _, ok := appendHex(nil, string([]byte{byte(b)})); ok != strings.Contains("0123456789abcdefABCDEF", string([]byte{byte(b)})) {
			t.Errorf("byte %d is a digit: %v", b, ok)
		}
	}
}
