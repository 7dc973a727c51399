package output

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// compressor returns the compression that a suffix names, or nil.
func compressor(suffix string) func(io.Writer) (io.WriteCloser, error) {
	switch strings.ToLower(suffix) {
	case ".gz":
		return func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil }
	case ".zst", ".zstd":
		return func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithZeroFrames(true)) }
	case ".xz":
		return func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) }
	case ".bz2":
		return func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) }
	}
	return nil
}

// Suffix returns, in lower case, the suffix of path that tells its format:
// ".csv" for both "a.CSV" and "a.csv.gz".
func Suffix(path string) string {
	if suffix := filepath.Ext(path); compressor(suffix) != nil {
		path = strings.TrimSuffix(path, suffix)
	}
	return strings.ToLower(filepath.Ext(path))
}
