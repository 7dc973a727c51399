//go:build !unix

package output

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

// Key is the same for every name of one file, and seldom for two files. It
// spares comparing each of many inputs with each of many outputs.
func Key(info fs.FileInfo) uint64 { return uint64(info.Size()) }
