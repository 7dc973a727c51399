//go:build !unix

package worktree

import (
	"io"
	"os"
)

func openRegular(path string) (io.ReadCloser, error) { return os.Open(path) }
