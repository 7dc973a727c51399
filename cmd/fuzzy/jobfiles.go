package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/output"
)

const bufferBytes = 64 << 10

type namedFile struct {
	name string
	info fs.FileInfo
}

// open opens an input, which the job closes at its end.
func (j *job) open(path string) (*corpora.Input, error) {
	in, _, err := j.source(path)
	return in, err
}

func (j *job) openAny(path string) (*corpora.Input, error) {
	if err := j.reads(path); err != nil {
		return nil, err
	}
	in, err := corpora.Open(path, j.reading)
	if err == nil {
		j.mutex.Lock()
		defer j.mutex.Unlock()
		j.inputs = append(j.inputs, in)
	}
	return in, err
}

// list reads a whole LIST, or the given column of a table.
func (j *job) list(path, column string) (*corpora.List, error) {
	in, file, err := j.source(path, "words")
	if err != nil {
		return nil, err
	}
	if file != nil {
		return savedList(file, column)
	}
	return in.List(column)
}

// reads refuses inputs that an output would overwrite, and a second use of
// standard input. Call it on files that are read other than through open.
func (j *job) reads(paths ...string) error {
	for _, path := range paths {
		input, err := j.identify(path)
		if err == nil {
			err = j.readsFile(input.name, input.info)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readsFile is reads for a file that has been examined already.
func (j *job) readsFile(name string, info fs.FileInfo) error {
	if info == nil || !info.Mode().IsRegular() {
		return nil
	}
	if j.stdout != nil && os.SameFile(j.stdout, info) {
		return fmt.Errorf("%s is both an input and standard output", name)
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	input, key := namedFile{name, info}, output.Key(info)
	for _, f := range j.replaced[key] {
		if os.SameFile(f.Replaced(), info) {
			return errOverwrite(f, input)
		}
	}
	j.read[key] = append(j.read[key], input)
	return nil
}

// identify leaves a file that cannot be examined for its reader to report.
func (j *job) identify(path string) (namedFile, error) {
	if path != "-" {
		info, _ := os.Stat(path)
		return namedFile{path, info}, nil
	}
	if j.usedStdin.Swap(true) {
		return namedFile{}, errors.New("standard input can serve as only one of the inputs")
	}
	info, _ := os.Stdin.Stat()
	return namedFile{"standard input", info}, nil
}

func errOverwrite(f *output.File, input namedFile) error {
	return fmt.Errorf("cannot write %s: it is also an input (%s)", f.Path(), input.name)
}

// create starts another output file, such as a report, which is compressed as
// its suffix says. Call it before long work, so that a bad path fails early.
func (j *job) create(path string) (*bufio.Writer, error) {
	if path == "-" || path == "/dev/stdout" {
		if j.outputPath == "" {
			return nil, errors.New("standard output can serve as only one of the outputs")
		}
		return j.buffered(standardOutput{j}), nil
	}
	f, err := j.createFile(path)
	if err != nil {
		return nil, err
	}
	return j.buffered(pipeWriter{f}), nil
}

func (j *job) buffered(w io.Writer) *bufio.Writer {
	j.buffers = append(j.buffers, bufio.NewWriterSize(w, bufferBytes))
	return j.buffers[len(j.buffers)-1]
}

// createFile is create without a buffer, for a command with very many outputs:
// it closes each, and the job still commits them together.
func (j *job) createFile(path string) (*output.File, error) {
	j.watching.Do(j.abortOnSignal)
	j.mutex.Lock()
	defer j.mutex.Unlock()
	f, err := output.Create(path, j.threads)
	if err != nil {
		return nil, err
	}
	if old := f.Replaced(); old != nil {
		key := output.Key(old)
		for _, input := range j.read[key] {
			if os.SameFile(old, input.info) {
				return nil, errOverwrite(f, input)
			}
		}
		j.replaced[key] = append(j.replaced[key], f)
	}
	if target := f.Target(); j.targets[target] {
		return nil, fmt.Errorf("cannot write %s: two outputs have that name", path)
	} else if target != "" {
		j.targets[target] = true
	}
	j.files = append(j.files, f)
	return f, nil
}

// replace rewrites a file at once, whole or not at all, keeping its mode.
func (j *job) replace(path string, data []byte) error {
	j.watching.Do(j.abortOnSignal)
	j.mutex.Lock() // a signal waits for it
	defer j.mutex.Unlock()
	f, err := output.Replace(path, data)
	if err != nil {
		return err
	}
	return f.Commit()
}

// commit completes every output before it names any.
func (j *job) commit() error {
	for _, w := range append(j.buffers, j.out) {
		if err := w.Flush(); err != nil {
			return err
		}
	}
	for _, f := range j.files {
		if err := f.Close(); err != nil {
			return markClosedPipe(err)
		}
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, f := range j.files {
		if err := f.Commit(); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) abort() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, f := range j.files {
		f.Abort()
	}
}

// abortOnSignal removes unfinished files on a signal, and then dies of it, so
// that a calling shell stops too. A job without files needs no handler.
func (j *job) abortOnSignal() {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		received := <-signals
		j.mutex.Lock() // for good: nothing more is created or committed
		for _, f := range j.files {
			f.Abort()
		}
		signal.Stop(signals)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(2)
	}()
}

// standardOutput names itself in errors, and keeps clear of the progress bar.
type standardOutput struct{ j *job }

func (s standardOutput) Write(p []byte) (n int, err error) {
	if bar := s.j.bar; bar != nil && bar.sharesScreen {
		bar.stop()
	}
	n, err = os.Stdout.Write(p)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot write standard output: %w", pathErr.Err)
	}
	return n, markClosedPipe(err)
}

// A pipeWriter writes to a file that may be a pipe.
type pipeWriter struct{ w io.Writer }

func (p pipeWriter) Write(data []byte) (int, error) {
	n, err := p.w.Write(data)
	return n, markClosedPipe(err)
}

func markClosedPipe(err error) error {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // on Windows
	if errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData)) {
		return errClosedPipe
	}
	return err
}
