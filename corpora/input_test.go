package corpora_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/output"
)

func inputOf(t testing.TB, r io.Reader, encoding string) *corpora.Input {
	t.Helper()
	in, err := corpora.NewInput("test", r, corpora.Options{Encoding: encoding})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func compressedAs(t *testing.T, suffix, text string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list"+suffix)
	f, err := output.Create(path, 2)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(f, text)
	if err := f.Commit(); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func listIn(data []byte) (*corpora.List, error) {
	in, err := corpora.NewInput("test", bytes.NewReader(data), corpora.Options{})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.List("")
}

func TestCompressionIsToldByContent(t *testing.T) {
	for _, suffix := range []string{".gz", ".zst", ".xz", ".bz2"} {
		joined := slices.Concat(compressedAs(t, suffix, "one\ntw"), compressedAs(t, suffix, ""), compressedAs(t, suffix, "o\nthree\n"))
		if list, err := listIn(joined); err != nil || !slices.Equal(list.Entries, []string{"one", "two", "three"}) {
			t.Errorf("%s: %v, %v", suffix, list, err)
		}
	}
	if list, err := listIn([]byte("BZh9 is a word\n")); err != nil || len(list.Entries) != 1 {
		t.Errorf("text that starts as bzip2 does: %v, %v", list, err)
	}
}

func TestLargeFilesAreCompressedAndReadInBlocks(t *testing.T) {
	random, text := rand.NewChaCha8([32]byte{}), make([]byte, 9<<20)
	_, _ = random.Read(text[4<<20:][:300_000]) // enough to be read ahead
	for _, suffix := range []string{".gz", ".zst"} {
		packed, path := compressedAs(t, suffix, string(text)), filepath.Join(t.TempDir(), "large")
		for _, cut := range []int{0, 1} {
			if err := os.WriteFile(path, packed[:len(packed)-cut], 0o666); err != nil {
				t.Fatal(err)
			}
			in, err := corpora.Open(path, corpora.Options{})
			if err != nil {
				t.Fatal(err)
			}
			got, err := io.ReadAll(in)
			if cut == 0 && (err != nil || !bytes.Equal(got, text)) || cut > 0 && !strings.Contains(fmt.Sprint(err), "cut short") || in.Close() != nil {
				t.Errorf("%s less %d bytes: read %d, %v", suffix, cut, len(got), err)
			}
		}
		if in, err := corpora.Open(path, corpora.Options{}); err != nil || in.Close() != nil {
			t.Errorf("%s, closed unread: %v", suffix, err)
		}
	}
}

func TestStreamCutAnywhereIsAnError(t *testing.T) {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintln(&text, "entry", i*i)
	}
	for _, suffix := range []string{".gz", ".zst", ".xz", ".bz2"} {
		whole := compressedAs(t, suffix, text.String())
		for cut := 6; cut < len(whole); cut++ {
			if suffix == ".xz" && cut > 30 && cut < len(whole)-40 && cut%16 != 0 {
				continue // each try allocates a dictionary
			}
			_, err := listIn(whole[:cut])
			if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(err.Error(), "test: the ") {
				t.Errorf("%s cut at %d of %d: %v", suffix, cut, len(whole), err)
			}
		}
		whole[len(whole)/2] ^= 0x10
		if _, err := listIn(whole); err == nil {
			t.Errorf("%s: damage went unnoticed", suffix)
		}
	}
}

func TestOpenNamesTheCause(t *testing.T) {
	folder := t.TempDir()
	missing := filepath.Join(folder, "missing.txt")
	if _, err := corpora.Open(missing, corpora.Options{}); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), missing) != 1 {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := corpora.Open(folder, corpora.Options{}); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Errorf("a folder: %v", err)
	}
	for name, content := range map[string]string{"a.XLSX": "PK\x03\x04", "renamed.csv": "PK\x03\x04....xl/workbook.xml", "old.xls": "\xd0\xcf\x11\xe0"} {
		if _, err := corpora.NewInput(name, strings.NewReader(content), corpora.Options{}); !errors.Is(err, corpora.ErrWorkbook) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, known := range map[string]bool{"latin-1": true, "CP1252": true, "utf8": true, "Shift-JIS": true, "utf-16": true, "klingon": false} {
		if err := (corpora.Options{Encoding: name}).Validate(); (err == nil) != known {
			t.Errorf("the encoding %s: %v", name, err)
		}
	}
}
