package harness

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Temp returns a path in a folder that is removed when the case ends.
func (b *B) Temp(name string) string { return filepath.Join(b.scratch, name) }

// Cached returns a path that lasts from run to run. If nothing is there yet, it
// calls build to make a file or folder. The name must change with the content.
func (b *B) Cached(name string, build func(path string)) string {
	path := filepath.Join(b.options.Cache, b.suite.Name, name)
	if !exists(path) {
		b.Check(os.MkdirAll(filepath.Dir(path), 0o777))
		partial := filepath.Join(filepath.Dir(path), fmt.Sprintf(".%d-%s", os.Getpid(), filepath.Base(path)))
		defer os.RemoveAll(partial)
		build(partial)
		b.Check(os.Rename(partial, path))
	}
	return path
}

// Data returns a path in the folder that -data names, and skips the case if
// nothing is there.
func (b *B) Data(path ...string) string {
	name := filepath.Join(path...)
	full := filepath.Join(b.options.Data, name)
	if b.options.Data == "" || !exists(full) {
		b.Skip("needs " + name + " in the folder of -data")
	}
	return full
}

// ReadFile returns a file's content.
func (b *B) ReadFile(path string) []byte {
	data, err := os.ReadFile(path)
	b.Check(err)
	return data
}

// ReadLines returns a file's lines, without their ends.
func (b *B) ReadLines(path string) []string {
	text := string(b.ReadFile(path))
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// WriteFile writes a file at [B.Temp], and returns its path.
func (b *B) WriteFile(name string, data []byte) string {
	b.Check(os.WriteFile(b.Temp(name), data, 0o666))
	return b.Temp(name)
}

// WriteLines is [B.WriteFile] for lines.
func (b *B) WriteLines(name string, lines []string) string {
	var data []byte
	for _, line := range lines {
		data = append(append(data, line...), '\n')
	}
	return b.WriteFile(name, data)
}

// SameFiles reports whether two files hold the same bytes, and logs where they
// first differ. Two empty files prove nothing, so they fail the case.
func (b *B) SameFiles(ours, theirs string) bool {
	x, y := b.ReadFile(ours), b.ReadFile(theirs)
	if len(x)+len(y) == 0 {
		b.Fatalf("both sides gave no answer")
	}
	if bytes.Equal(x, y) {
		return true
	}
	at := 0
	for at < min(len(x), len(y)) && x[at] == y[at] {
		at++
	}
	start := bytes.LastIndexByte(x[:at], '\n') + 1
	b.Logf("line %d differs: ours %.100q, theirs %.100q", bytes.Count(x[:at], []byte("\n"))+1, x[start:], y[start:])
	return false
}

// Sample returns n items spread evenly over items, or all if there are no more.
func Sample[T any](items []T, n int) []T {
	if n >= len(items) {
		return items
	}
	sample := make([]T, n)
	for i := range sample {
		sample[i] = items[i*len(items)/n]
	}
	return sample
}
