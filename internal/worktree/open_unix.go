//go:build unix

package worktree

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// A descriptor costs far less to open and close than an [os.File], which matters
// for small files.
type descriptor struct {
	fd   int
	path string
}

func openRegular(path string) (io.ReadCloser, error) {
	d := &descriptor{path: path}
	var err error
	if d.fd, err = d.retry(func() (int, error) { return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0) }); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *descriptor) retry(call func() (int, error)) (int, error) {
	for {
		switch n, err := call(); {
		case err == nil:
			return n, nil
		case !errors.Is(err, syscall.EINTR):
			return 0, &fs.PathError{Op: "read", Path: d.path, Err: err}
		}
	}
}

func (d *descriptor) Read(p []byte) (int, error) {
	const mostBytes = 1 << 30 // some systems refuse more
	n, err := d.retry(func() (int, error) { return syscall.Read(d.fd, p[:min(len(p), mostBytes)]) })
	if n == 0 && err == nil && len(p) > 0 {
		return 0, io.EOF
	}
	return n, err
}

func (d *descriptor) Close() error { return syscall.Close(d.fd) }
