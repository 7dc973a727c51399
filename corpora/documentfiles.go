package corpora

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A DocumentFormat says where one document of a file ends and the next begins.
type DocumentFormat uint8

// The formats.
const (
	DetectFormat DocumentFormat = iota // by the file's name, else by its content
	WholeFile                          // the file is one document
	TextLines                          // each line that is not blank
	JSONLines                          // a field of each object
	TableRows                          // a column of a table
	ParquetRows                        // a column of a Parquet file
	NotADocument                       // a file in a folder that turned out to hold no text
)

// String names the format for a message.
func (f DocumentFormat) String() string {
	return [...]string{"an unknown format", "a whole file", "lines of text", "JSON Lines", "a table", "Parquet", "no text"}[f]
}

// FormatOfName returns the format that a file's suffix tells, under any suffix
// of compression, or DetectFormat.
func FormatOfName(path string) DocumentFormat {
	name := strings.ToLower(filepath.Base(path))
	for _, compressed := range []string{".gz", ".zst", ".zstd", ".xz", ".bz2"} {
		name = strings.TrimSuffix(name, compressed)
	}
	switch filepath.Ext(name) {
	case ".jsonl", ".ndjson":
		return JSONLines
	case ".csv", ".tsv":
		return TableRows
	case ".parquet":
		return ParquetRows
	}
	return DetectFormat
}

// A DocumentFile is a file of one or more documents.
type DocumentFile struct {
	Path     string // from the path that was given; "-" is standard input
	Relative string // within the folder that was given, else the file's name
	// Format is settled when the file is first read.
	Format   DocumentFormat
	InFolder bool

	root      string   // the path that was given, with links followed
	byDefault bool     // is one document only for lying in a folder
	stream    bool     // can be read only once
	spool     *os.File // a copy of a stream
	first     version  // when it was first read
}

type version struct {
	known          bool
	size, modified int64
}

func versionOf(info fs.FileInfo) version {
	return version{true, info.Size(), info.ModTime().UnixNano()}
}

// resolved returns the path by which the file is the same as another.
func (f *DocumentFile) resolved() string {
	if f.InFolder {
		return withSeparator(f.root) + f.Relative
	}
	return f.root
}

// ListDocuments returns the files at paths, and those in and beneath folders in
// byte order of path. Links in folders are not followed, and a file that is
// reached twice is listed once, so that nothing is a duplicate of itself.
//
// Under DetectFormat, a .jsonl or .parquet file has a document in each row, and
// so has a .csv or .tsv file that is not in a folder.
func ListDocuments(paths []string, format DocumentFormat) ([]*DocumentFile, error) {
	var files []*DocumentFile
	for _, path := range paths {
		more, err := listPath(path)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	if len(paths) > 1 {
		seen := make(map[string]bool, len(files))
		files = slices.DeleteFunc(files, func(f *DocumentFile) bool {
			again := seen[f.resolved()]
			seen[f.resolved()] = !f.stream
			return again
		})
	}
	for _, f := range files {
		f.Format = cmp.Or(format, FormatOfName(f.Path))
		if f.InFolder && format == DetectFormat && f.Format != JSONLines && f.Format != ParquetRows {
			f.Format, f.byDefault = WholeFile, true
		}
	}
	return files, nil
}

func listPath(path string) ([]*DocumentFile, error) {
	if path == "-" {
		return []*DocumentFile{{Path: path, stream: true}}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, &Error{Name: path, Err: withoutPath(err)}
	}
	resolved, _ := filepath.Abs(path) // without it, a file reached twice is only read twice
	if followed, err := filepath.EvalSymlinks(resolved); err == nil {
		resolved = followed
	}
	if !info.IsDir() {
		return []*DocumentFile{{Path: path, Relative: filepath.Base(path), root: resolved, stream: !info.Mode().IsRegular()}}, nil
	}
	files, err := appendFolder(nil, withSeparator(path), "")
	for _, f := range files {
		f.root = resolved
	}
	slices.SortFunc(files, func(a, b *DocumentFile) int {
		return strings.Compare(filepath.ToSlash(a.Relative), filepath.ToSlash(b.Relative))
	})
	return files, err
}

func withSeparator(folder string) string {
	if folder != "" && os.IsPathSeparator(folder[len(folder)-1]) {
		return folder
	}
	return folder + string(filepath.Separator)
}

func appendFolder(files []*DocumentFile, root, within string) ([]*DocumentFile, error) {
	entries, err := os.ReadDir(root + within)
	if err != nil {
		return nil, &Error{Name: root + within, Err: withoutPath(err)}
	}
	for _, entry := range entries {
		path := root + within + entry.Name()
		switch {
		case entry.IsDir():
			if files, err = appendFolder(files, root, withSeparator(path[len(root):])); err != nil {
				return nil, err
			}
		case entry.Type().IsRegular():
			files = append(files, &DocumentFile{Path: path, Relative: path[len(root):], InFolder: true})
		}
	}
	return files, nil
}

// SeparateDocuments takes each file that both lists have out of the list that
// reached it through the wider folder. If neither did, it stays in a.
func SeparateDocuments(a, b []*DocumentFile) (onlyA, onlyB []*DocumentFile) {
	depth := func(f *DocumentFile) int {
		if !f.InFolder {
			return 0
		}
		return len(f.Relative)
	}
	without := func(files, others []*DocumentFile, yieldsTies bool) []*DocumentFile {
		depths := make(map[string]int, len(others))
		for _, f := range others {
			depths[f.resolved()] = depth(f)
		}
		return slices.DeleteFunc(slices.Clone(files), func(f *DocumentFile) bool {
			other, ok := depths[f.resolved()]
			return ok && (other < depth(f) || yieldsTies && other == depth(f))
		})
	}
	return without(a, b, false), without(b, a, true)
}

func (f *DocumentFile) name() string {
	if f.Path == "-" {
		return "standard input"
	}
	return f.Path
}

// Spool lets a pipe be read more than once, by copying it to a temporary file,
// which lasts until Close. It does nothing to an ordinary file.
func (f *DocumentFile) Spool() (err error) {
	if !f.stream || f.spool != nil {
		return nil
	}
	source := os.Stdin
	if f.Path != "-" {
		if source, err = os.Open(f.Path); err != nil {
			return &Error{Name: f.Path, Err: withoutPath(err)}
		}
		defer source.Close()
	}
	if f.spool, err = os.CreateTemp("", "fuzzy-"); err == nil {
		_ = os.Remove(f.spool.Name()) // where an open file can lose its name, not even a kill leaves it behind
		_, err = io.Copy(f.spool, source)
	}
	if err != nil {
		return &Error{Name: f.name(), Err: fmt.Errorf("cannot be copied to a temporary file: %w", err)}
	}
	return nil
}

// Close removes the copy that Spool made.
func (f *DocumentFile) Close() error {
	if f.spool == nil {
		return nil
	}
	defer os.Remove(f.spool.Name())
	return f.spool.Close()
}

var errChanged = errors.New("changed while it was being read; run again when it is at rest")

// Open opens the file from its start. It fails if the file has changed since it
// was first opened, as its rows would no longer be the same.
func (f *DocumentFile) Open(o Options) (in *Input, err error) {
	if f.spool != nil {
		if _, err := f.spool.Seek(0, io.SeekStart); err != nil {
			return nil, &Error{Name: f.name(), Err: err}
		}
		return NewInput(f.name(), f.spool, o)
	}
	if in, err = Open(f.Path, o); err != nil || f.stream || in.info == nil {
		return in, err
	}
	if !f.first.known {
		f.first = versionOf(in.info)
	} else if f.first != versionOf(in.info) {
		_ = in.Close()
		return nil, &Error{Name: f.Path, Err: errChanged}
	}
	return in, nil
}
