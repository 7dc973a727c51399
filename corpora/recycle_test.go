package corpora

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRowsAreWholeThoughTheirMemoryIsReused(t *testing.T) {
	const rows = 3000
	textOf := func(row int) string { return strings.Repeat(fmt.Sprint("é", row), 1+row*row%700) }
	for format, layout := range map[DocumentFormat]string{TextLines: "%s\r\n", JSONLines: `{"text": "%s"}` + "\n"} {
		var content []byte
		for row := range rows {
			content = fmt.Appendf(content, layout, textOf(row+1))
		}
		path := filepath.Join(t.TempDir(), "rows")
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
		for threads := 1; threads <= 2; threads++ {
			right := 0
			err := ReadDocuments(t.Context(), []*DocumentFile{{Path: path, Format: format}}, DocumentOptions{Threads: threads}, func(batch []Document) error {
				for _, d := range batch {
					if d.Text == textOf(d.Row) {
						right++
					}
				}
				return nil
			})
			if err != nil || right != rows {
				t.Errorf("%v on %d threads: %d of %d rows are right, and the error is %v", format, threads, right, rows, err)
			}
		}
	}
}
