package corpora

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// openLimited opens data as a file or as a stream, with a lower limit on lines.
func openLimited(t *testing.T, data string, asFile bool, longest int) *Input {
	t.Helper()
	var r io.Reader = strings.NewReader(data)
	if asFile {
		path := filepath.Join(t.TempDir(), "long")
		if err := os.WriteFile(path, bytesOf(data), 0o666); err != nil {
			t.Fatal(err)
		}
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		r = file
	}
	in, err := NewInput("long", r, Options{})
	if err != nil {
		t.Fatal(err)
	}
	in.longest = longest
	return in
}

func allocatedBy(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestLinesUpToTheLimitAreRead(t *testing.T) {
	const longest = 2*longBytes + 1000
	long := strings.Repeat("x", longest)
	for _, asFile := range []bool{false, true} {
		for _, c := range []struct {
			length int
			end    string
		}{{longest, "\r\nb"}, {longest, ""}, {longBytes, "\rb"}} {
			lines := openLimited(t, "a\n"+long[:c.length]+c.end, asFile, longest).Lines()
			lines.Next()
			if !lines.Next() || lines.Text() != long[:c.length] || lines.Next() != (c.end != "") || c.end != "" && lines.Text() != "b" || lines.Err() != nil {
				t.Errorf("%d letters and %q: line %d has %d, %v", c.length, c.end, lines.Line(), len(lines.Text()), lines.Err())
			}
		}
	}
}

func TestRefusingTakesNoMoreMemoryThanTheLimit(t *testing.T) {
	const longest = 4 * longBytes
	line, wrapped := "a\n"+strings.Repeat("x", longest+9), ">a\n"+strings.Repeat(strings.Repeat("A", 1023)+"\n", longest/1000)
	for asFile, most := range map[bool]int{true: 3 * longBytes, false: longest + 2*longBytes} {
		var err error
		in := openLimited(t, line, asFile, longest)
		if used := allocatedBy(func() { _, err = in.List("") }); used > most || err == nil || !strings.Contains(err.Error(), "line 2: the line is longer") {
			t.Errorf("a line: %v, after allocating %d bytes", err, used)
		}
	}
	if _, err := openLimited(t, wrapped, false, longest).Sequences().All(); err == nil || !strings.Contains(err.Error(), `line 1: the sequence of "a" is longer`) {
		t.Errorf("a sequence: %v", err)
	}
	if all, err := openLimited(t, wrapped, false, 2*longest).Sequences().All(); err != nil || all[0].Letters != strings.Repeat("A", longest/1000*1023) {
		t.Errorf("a sequence within the limit: %v", err)
	}
}
