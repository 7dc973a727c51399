//go:build unix

package output

import (
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}

// Key is the same for every name of one file, and seldom for two files. It
// spares comparing each of many inputs with each of many outputs.
func Key(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
