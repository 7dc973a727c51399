// Package output writes files whole or not at all. The bytes go to a temporary
// file in the same folder, which takes the real name only once it is complete.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// A File is an output in the making. Writes are not buffered. One goroutine
// writes and commits; any may abort.
type File struct {
	path       string      // as the user gave it
	target     string      // with links followed; "" if the file is written directly
	old        fs.FileInfo // what the file replaces, or nil
	codec      codec
	threads    int
	compressor *compressor
	w          io.Writer
	err        error

	mutex     sync.Mutex // orders Abort against making and renaming the file
	file      *os.File
	temporary string
	aborted   bool
}

// Create checks that path can be written, and returns a file that will be
// compressed as its suffix says, on so many threads, from 1. Nothing appears in the
// folder until the first write. A link is followed; a device or a pipe is written
// directly.
func Create(path string, threads int) (*File, error) {
	f, err := create(path)
	if err == nil {
		f.codec, f.threads = codecOf(filepath.Ext(path)), threads
	}
	return f, err
}

// Replace writes data, as it is, in place of the file at path, which keeps its
// mode. It returns the file closed: committing it is all that remains.
func Replace(path string, data []byte) (*File, error) {
	f, err := create(path)
	if err != nil {
		return nil, err
	}
	_, _ = f.Write(data) // Close reports it
	return f, f.Close()
}

func create(path string) (*File, error) {
	f := &File{path: path}
	var err error
	if f.old, err = os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, f.fail(err)
	}
	if f.old != nil && f.old.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1]) {
		return nil, f.fail(errors.New("it is a folder"))
	}
	if f.old != nil && !f.old.Mode().IsRegular() {
		return f, nil
	}
	if f.target, err = followLinks(path); err != nil || f.target == "" {
		return f, f.fail(err)
	}
	if f.old != nil { // a rename would get round a file's being read-only
		old, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, f.fail(err)
		}
		_ = old.Close()
	}
	if err := f.openTemporary(); err != nil {
		return nil, f.fail(err)
	}
	f.remove()
	return f, nil
}

// followLinks returns the name that writing to path would reach, which need not
// exist, or "" if path stands for a file that the process already has open.
func followLinks(path string) (string, error) {
	for range 255 {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", err
		}
		if folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") {
			return "", nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(folder, name), nil //nolint:nilerr // not a link
		}
		if path = link; !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many links")
}

func (f *File) openTemporary() (err error) {
	mode := fs.FileMode(0o666)
	if f.old != nil {
		mode = 0o600 // until it is complete, and given the old file's mode
	}
	name := filepath.Join(filepath.Dir(f.target), ".fuzzy-"+strconv.FormatUint(rand.Uint64(), 36)+".partial")
	if f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
		f.temporary = name
	}
	return err
}

var errAborted = errors.New("the write was abandoned")

func (f *File) open() (err error) {
	if f.target == "" { // opening a pipe may wait, so it holds no lock
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	} else {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if err = errAborted; !f.aborted {
			err = f.openTemporary()
		}
	}
	if f.w = f.file; err == nil && f.codec != nil {
		f.compressor = newCompressor(f.file, f.codec, f.threads)
		f.w = f.compressor
	}
	return err
}

// fail records the first error, so that the file can no longer be committed.
func (f *File) fail(err error) error {
	if err == nil || f.err != nil {
		return f.err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	f.err = fmt.Errorf("cannot write %s: %w", f.path, err)
	return f.err
}

// Path returns the path that the file was created with.
func (f *File) Path() string { return f.path }

// Replaced returns the regular file that committing would overwrite, or nil.
func (f *File) Replaced() fs.FileInfo {
	if f.old == nil || !f.old.Mode().IsRegular() {
		return nil
	}
	return f.old
}

// Target returns the absolute path that the file will have, with links
// followed, or "" if it is a device or a pipe, and is written directly.
func (f *File) Target() string {
	if f.target == "" {
		return ""
	}
	absolute, _ := filepath.Abs(f.target)
	return cmp.Or(absolute, f.target)
}

func (f *File) Write(p []byte) (int, error) {
	if f.err == nil && f.w == nil {
		_ = f.fail(f.open())
	}
	if f.err != nil {
		return 0, f.err
	}
	n, err := f.w.Write(p)
	return n, f.fail(err)
}

// closed takes the place of a closed file's writer.
type closed struct{}

func (closed) Write([]byte) (int, error) { return 0, fs.ErrClosed }

// Close completes the content and frees the descriptor, but leaves the file
// without its name. On an error it removes the file.
func (f *File) Close() error {
	if f.w == (closed{}) {
		return f.err
	}
	if _, err := f.Write(nil); err == nil {
		_ = f.fail(f.finish())
	}
	if f.file != nil {
		_ = f.fail(f.file.Close())
	}
	if f.w, f.compressor = (closed{}), nil; f.err != nil {
		f.Abort()
	}
	return f.err
}

func (f *File) finish() error {
	if f.compressor != nil {
		if err := f.compressor.Close(); err != nil {
			return err
		}
	}
	if f.target == "" || f.old == nil {
		return nil
	}
	// Neither is possible for every user or on every file system.
	keepOwner(f.file, f.old)
	_ = f.file.Chmod(f.old.Mode())
	// After a crash, the old content or the new must be there.
	return f.file.Sync()
}

// Commit closes the file and gives it its name.
func (f *File) Commit() error {
	if err := f.Close(); err != nil || f.target == "" {
		return err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.aborted {
		return f.fail(errAborted)
	}
	if err := os.Rename(f.temporary, f.target); err != nil {
		f.remove()
		return f.fail(err)
	}
	f.temporary = ""
	return nil
}

// Abort removes what was written, unless it was committed.
func (f *File) Abort() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.aborted = true
	f.remove()
}

func (f *File) remove() {
	if f.temporary != "" {
		_ = f.file.Close() // Windows removes no open file
		_ = os.Remove(f.temporary)
		f.temporary = ""
	}
}
