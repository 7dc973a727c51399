package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// No permission binds root, so plain-fuzzy runs the command as another user.
func init() { //nolint:gochecknoinits // only Linux has this program
	programs["plain-fuzzy"] = func() {
		const nobody = 65534
		if os.Geteuid() == 0 {
			if err := errors.Join(syscall.Setgroups(nil), syscall.Setgid(nobody), syscall.Setuid(nobody)); err != nil {
				panic(err)
			}
		}
		main()
	}
}

// A faultRun is a folder with a list in it, and an old output.
type faultRun struct {
	*testing.T
	folder string
	stderr bytes.Buffer
}

var manyQueries = strings.Repeat("kitten\n", 20_000)

func newFaultRun(t *testing.T) *faultRun {
	t.Parallel()
	r := &faultRun{T: t, folder: t.TempDir()}
	r.write("words.txt", "kitten\nmitten\n")
	r.write("queries.txt", manyQueries)
	r.write("out.tsv", "old")
	return r
}

func (r *faultRun) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *faultRun) write(name, text string) {
	r.must(os.WriteFile(filepath.Join(r.folder, name), []byte(text), 0o666))
}

func (r *faultRun) shell(script string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), "sh", "-c", script)
	r.stderr.Reset()
	cmd.Dir, cmd.Stderr, cmd.Env = r.folder, &r.stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (r *faultRun) expect(script string, status int, message string) {
	r.Helper()
	cmd := r.shell(script)
	_ = cmd.Run()
	if got := r.stderr.String(); cmd.ProcessState.ExitCode() != status || !strings.Contains(got, message) || message == "" && got != "" {
		r.Errorf("%s: %v and %q, want %d and %q", script, cmd.ProcessState, got, status, message)
	}
}

func (r *faultRun) partials() []string {
	found, _ := filepath.Glob(filepath.Join(r.folder, ".*"))
	return found
}

func (r *faultRun) expectOldOutput() {
	r.Helper()
	if got, err := os.ReadFile(filepath.Join(r.folder, "out.tsv")); err != nil || string(got) != "old" {
		r.Errorf("the old output became %.40q (%v)", got, err)
	}
}

func (r *faultRun) expectNothingWritten() {
	r.Helper()
	if r.expectOldOutput(); len(r.partials()) > 0 {
		r.Errorf("%q is left", r.partials())
	}
}

func TestFullDisk(t *testing.T) {
	r := newFaultRun(t)
	r.expect("fuzzy search words.txt kitten >/dev/full", 2, "cannot write standard output: no space left")
	r.expect("fuzzy search words.txt kitten -o /dev/full", 2, "cannot write /dev/full: no space left")
	// A limit on the size of files fails a write midway, as a full disk does.
	r.expect("ulimit -f 8; fuzzy search words.txt --queries queries.txt -o out.tsv", 2, "cannot write out.tsv: file too large")
	r.expect("ulimit -f 8; fuzzy index queries.txt -o out.tsv", 2, "cannot write out.tsv: file too large")
	r.expectNothingWritten()
}

// prepare runs a script that takes permissions away, and gives them back at the end.
func (r *faultRun) prepare(script string) {
	r.expect("chmod -R a+rwX . && chmod a+rx .. && umask 0 && "+script, 0, "")
	r.Cleanup(func() { r.must(exec.CommandContext(context.Background(), "chmod", "-R", "u+rwX", r.folder).Run()) })
}

func TestUnreadableInput(t *testing.T) {
	r := newFaultRun(t)
	r.prepare(`mkdir file folder folder/shut && for f in file/a.md file/b.md folder/a.md; do echo 'We recieve it.' >$f; done &&
		chmod 0 file/b.md folder/shut`)
	r.expect("plain-fuzzy search file/b.md kitten -o out.tsv", 2, "file/b.md: permission denied")
	for _, command := range []string{"dedup docs", "dedup docs --lines", "check"} {
		r.expect("plain-fuzzy "+command+" file -o out.tsv", 2, "file/b.md: permission denied")
		r.expect("plain-fuzzy "+command+" folder -o out.tsv", 2, "permission denied")
	}
	r.expectNothingWritten()
}

func TestUnwritableOutput(t *testing.T) {
	r := newFaultRun(t)
	r.prepare("mkdir shut && echo 'We recieve it.' >shut/a.md && cp shut/a.md a.md && chmod a-w shut out.tsv")
	r.expect("plain-fuzzy search words.txt kitten -o new.tsv", 0, "")
	r.expect("plain-fuzzy search words.txt kitten -o out.tsv", 2, "cannot write out.tsv: permission denied")
	r.expect("plain-fuzzy index words.txt -o shut/words.idx", 2, "cannot write shut/words.idx: permission denied")
	r.expect("plain-fuzzy dedup docs words.txt --lines --unique --out-dir shut", 2, "permission denied")
	r.expect("plain-fuzzy check --fix shut", 2, "cannot write shut/a.md: permission denied")
	r.expect(`cmp a.md shut/a.md && test "$(ls -A shut)" = a.md`, 0, "")
	r.expectNothingWritten()
}

func TestLoopOfLinks(t *testing.T) {
	r := newFaultRun(t)
	r.prepare("mkdir d && echo 'We recieve it.' >d/a.md && cp d/a.md d/b.md && ln -s ../d d/again && ln -s x d/y && ln -s y d/x")
	r.expect(`test "$(fuzzy dedup docs d | cut -f 1,2 | tr '\t' ' ')" = 'd/b.md d/a.md'`, 0, "")
	r.expect(`test "$(fuzzy check d | wc -l)" = 2`, 0, "")
	for _, command := range []string{"search d/x kitten -o out.tsv", "dedup docs d/x -o out.tsv", "check d/x -o out.tsv", "search words.txt kitten -o d/x"} {
		r.expect("fuzzy "+command, 2, "d/x: too many levels of symbolic links")
	}
	r.expectNothingWritten()
}

func TestStandardOutputByName(t *testing.T) {
	r := newFaultRun(t)
	r.expect("fuzzy search words.txt mitten -d 0 -o /dev/stdout >>out.tsv; grep -q '^oldmitten' out.tsv", 0, "")
	r.expect("{ fuzzy search words.txt mitten -d 0 -o /dev/stdout; echo end; } >new.tsv; test $(wc -l <new.tsv) = 2", 0, "")
	r.expect("fuzzy search words.txt mitten -o /dev/stdout | grep -q kitten", 0, "")
	r.expect("fuzzy search words.txt --queries queries.txt >>queries.txt", 2, "both an input and standard output")
	r.expect("fuzzy search words.txt -o out.tsv <out.tsv", 2, "also an input (standard input)")
}

func TestClosedPipeIsQuiet(t *testing.T) {
	r := newFaultRun(t)
	r.expect(`{ yes kitten 2>/dev/null | fuzzy search words.txt; echo "status $?" >&2; } | head -n 1`, 0, "status 0")
	if got := r.stderr.String(); got != "status 0\n" {
		t.Errorf("standard error has %q", got)
	}
}

func TestInputThatFailsMidway(t *testing.T) {
	r := newFaultRun(t)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, strings.Repeat(manyQueries, 3))
	r.must(w.Close())
	r.write("cut.gz", packed.String()[:packed.Len()-4])
	r.expect("fuzzy search words.txt --queries cut.gz -o out.tsv", 2, "cut.gz: the gzip stream is cut short")
	r.write("legacy.txt", manyQueries+"caf\xe9\n")
	r.expect("fuzzy search words.txt --queries legacy.txt -o out.tsv", 2, "legacy.txt: line 20001: byte 0xE9")
	r.expect("fuzzy search /dev/zero x -o out.tsv", 2, "binary data")
	r.expectNothingWritten()
	r.expect("fuzzy search legacy.txt café -d 0 --encoding latin1 | grep -q 20001", 0, "")
}

func TestSignalInMidWrite(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newFaultRun(t)
			// A shell starts its background jobs, perhaps this test, ignoring SIGINT.
			cmd := r.shell("exec env --default-signal fuzzy search words.txt -o out.tsv")
			stdin, err := cmd.StdinPipe()
			r.must(err)
			r.must(cmd.Start())
			_, err = io.WriteString(stdin, manyQueries)
			r.must(err)
			for len(r.partials()) == 0 {
				time.Sleep(time.Millisecond)
			}
			r.must(cmd.Process.Signal(signal))
			_ = cmd.Wait()
			if got := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != signal {
				t.Errorf("it ended with %v", cmd.ProcessState)
			}
			if r.expectOldOutput(); signal != syscall.SIGKILL {
				r.expectNothingWritten()
			}
		})
	}
}

func TestQueriesAreAnsweredAsTheyArrive(t *testing.T) {
	r := newFaultRun(t)
	cmd := r.shell("exec fuzzy search words.txt -d 0")
	stdin, err := cmd.StdinPipe()
	r.must(err)
	stdout, err := cmd.StdoutPipe()
	r.must(err)
	r.must(cmd.Start())
	answers := bufio.NewReader(stdout)
	for line, word := range []string{"kitten", "mitten"} {
		fmt.Fprintln(stdin, word)
		if got, _ := answers.ReadString('\n'); got != fmt.Sprintf("%s\t%[1]s\t0\t%d\n", word, line+1) {
			t.Errorf("got %q", got)
		}
	}
	r.must(stdin.Close())
	r.must(cmd.Wait())
}

func TestDamagedIndex(t *testing.T) {
	r := newFaultRun(t)
	r.expect("fuzzy index words.txt -o words.idx", 0, "")
	sound, err := os.ReadFile(filepath.Join(r.folder, "words.idx"))
	r.must(err)
	for message, data := range map[string][]byte{
		"cut short":     sound[:len(sound)-1],
		"later version": slices.Concat(sound[:8], []byte{2}, sound[9:]),
		"checksum":      bytes.Replace(sound, []byte("mitten"), []byte("bitten"), 1),
		"line ends":     bytes.ReplaceAll(sound, []byte("\n"), []byte("\r\n")),
	} {
		r.write("bad.idx", string(data))
		r.expect("fuzzy search bad.idx kitten -o out.tsv", 2, message)
	}
	r.expectNothingWritten()
}
