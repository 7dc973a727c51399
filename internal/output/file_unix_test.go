//go:build unix

package output

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func started(t *testing.T, path, text string) *File {
	t.Helper()
	f, err := Create(path, 1)
	must(t, err)
	_, err = io.WriteString(f, text)
	must(t, err)
	return f
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func expectNames(t *testing.T, want ...string) {
	t.Helper()
	if got, _ := filepath.Glob("*"); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestFileAppearsOnlyOnCommit(t *testing.T) {
	t.Chdir(t.TempDir())
	empty, err := Create("empty", 1)
	must(t, err)
	expectNames(t)
	must(t, empty.Commit())
	expectFile(t, "empty", "")

	must(t, os.WriteFile("out", []byte("old"), 0o600))
	f := started(t, "out", "new")
	expectFile(t, "out", "old")
	f.Abort()
	if f.Commit() == nil {
		t.Error("an aborted file was committed")
	}
	expectFile(t, "out", "old")
	expectNames(t, "empty", "out")

	f = started(t, "out", "new")
	must(t, f.Commit())
	f.Abort()
	expectFile(t, "out", "new")
	expectNames(t, "empty", "out")
}

func TestReplaceKeepsModeAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("sub", 0o777))
	must(t, os.WriteFile("script.gz", []byte("old"), 0o600))
	must(t, os.Chmod("script.gz", 0o751))
	must(t, os.Symlink("../script.gz", "sub/link"))
	f, err := Replace("sub/link", []byte("new"))
	must(t, err)
	must(t, f.Commit())
	expectFile(t, "script.gz", "new")
	if info, _ := os.Stat("script.gz"); info.Mode() != 0o751 {
		t.Errorf("the mode is %v", info.Mode())
	}

	must(t, os.Symlink("absent", "dangling"))
	must(t, started(t, "dangling", "made").Commit())
	expectFile(t, "absent", "made")
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	read := make(chan []byte)
	go func() {
		data, _ := os.ReadFile("pipe")
		read <- data
	}()
	must(t, started(t, "pipe", "rows").Commit())
	if got := <-read; string(got) != "rows" {
		t.Errorf("read %q", got)
	}
}

func TestBadPathsFailAtOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	must(t, os.WriteFile("file", nil, 0o444))
	must(t, os.Mkdir("locked", 0o555))
	if os.Geteuid() == 0 { // whom no permission binds
		must(t, os.Chmod(".", 0o755))
		must(t, syscall.Seteuid(65534))
		defer func() { must(t, syscall.Seteuid(0)) }()
	}
	cases := map[string]string{
		".": "folder", "new/": "folder", "no/out": "no such file", "loop": "links", "file/out": "not a directory",
		"file": "permission denied", "locked/out": "permission denied",
	}
	for path, want := range cases {
		if _, err := Create(path, 1); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}
