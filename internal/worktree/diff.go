package worktree

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// AppendDiff appends to dst the unified diff between two versions of a file
// that have as many lines as each other.
func AppendDiff(dst []byte, path, before, after string) []byte {
	const context = 3
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	changed := func(from, to int) bool {
		to = min(to, len(old))
		return !slices.Equal(old[from:to], now[from:to])
	}
	appendLines := func(sign byte, lines []string) {
		for _, line := range lines {
			if dst = append(append(dst, sign), line...); !strings.HasSuffix(line, "\n") {
				dst = append(dst, "\n\\ No newline at end of file\n"...)
			}
		}
	}
	path = strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), "/")
	if strings.Contains(path, " ") {
		path += "\t"
	}
	dst = fmt.Appendf(dst, "--- a/%s\n+++ b/%s\n", path, path)
	for first := 0; first < len(old); first++ {
		if old[first] == now[first] {
			continue
		}
		last := first
		for changed(last+1, last+2+2*context) {
			last++
		}
		start, end := max(0, first-context), min(len(old), last+1+context)
		dst = fmt.Appendf(dst, "@@ -%d,%d +%d,%d @@\n", start+1, end-start, start+1, end-start)
		for i := start; i < end; i++ {
			if old[i] == now[i] {
				appendLines(' ', old[i:i+1])
				continue
			}
			run := i
			for i+1 < end && old[i+1] != now[i+1] {
				i++
			}
			appendLines('-', old[run:i+1])
			appendLines('+', now[run:i+1])
		}
		first = last
	}
	return dst
}
