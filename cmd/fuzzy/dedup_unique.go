package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/corpora/parquet"
)

// writeUnder writes one file beneath --out-dir.
func (o *dedupFlags) writeUnder(j *job, relative string, write func(io.Writer) error) error {
	if relative == "" || relative == "-" {
		return errors.New("standard input has no name to take under --out-dir; use -o FILE")
	}
	path := filepath.Join(o.outDir, relative)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := j.createFile(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	if err := write(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return file.Close()
}

// writeRaw writes what was kept of one input that is in memory.
func (o *dedupFlags) writeRaw(j *job, path, header string, raws []string, dropped []bool) error {
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, header)
		for i := 0; i < len(raws) && err == nil; i++ {
			if !dropped[i] {
				_, err = io.WriteString(w, raws[i])
			}
		}
		return err
	}
	if o.outDir != "" {
		return o.writeUnder(j, filepath.Base(path), write)
	}
	return write(j.out)
}

// A keptWriter reads the inputs of "dedup docs" again, and writes what is kept.
type keptWriter struct {
	*documentRun
	dropped []bool
}

func (r *documentRun) writeKept(dropped []bool) error {
	w := keptWriter{r, dropped}
	var inputs []int
	for file := r.referenceFiles; file < len(r.files); file++ {
		if r.files[file].Format != corpora.NotADocument {
			inputs = append(inputs, file)
		}
	}
	if r.outDir == "" {
		err := w.toOne(inputs)
		if errors.Is(err, corpora.ErrMixedRows) {
			return fmt.Errorf("%w, so their rows cannot share one output; use --out-dir DIR", err)
		}
		return err
	}
	for _, file := range inputs {
		if r.files[file].Format == corpora.WholeFile && !w.keeps(file)(0) {
			continue
		}
		if err := r.writeUnder(r.job, r.files[file].Relative, func(out io.Writer) error { return w.copy(out, []int{file}) }); err != nil {
			return err
		}
	}
	return nil
}

// keeps returns the test for the rows of one file.
func (w keptWriter) keeps(file int) func(row int) bool {
	first, end := w.ids.ofFile(file)
	return func(row int) bool {
		at, known := slices.BinarySearch(w.ids.rows[first:end], row)
		return !known || !w.dropped[first+at]
	}
}

func (w keptWriter) toOne(inputs []int) error {
	format := corpora.WholeFile
	for i, file := range inputs {
		if f := w.files[file]; i > 0 && f.Format != format {
			return fmt.Errorf("%s: %w from %s", f.Path, corpora.ErrMixedRows, w.files[inputs[0]].Path)
		}
		format = w.files[file].Format
	}
	if format != corpora.WholeFile {
		if err := checkOwnFormat(w.job, format); err != nil {
			return err
		}
		return w.copy(w.job.out, inputs)
	}
	w.job.columns("path")
	b := w.job.newRows()
	for _, file := range inputs {
		if w.keeps(file)(0) {
			b.Text(w.files[file].Path)
			b.End()
		}
	}
	return w.job.writeRows(b)
}

// copy writes the kept content of files that are all of one format.
func (w keptWriter) copy(out io.Writer, inputs []int) error {
	rows, tables := corpora.NewRowCopier(out, w.reading), parquet.NewCopier(out)
	for _, file := range inputs {
		var err error
		switch f := w.files[file]; f.Format {
		case corpora.WholeFile:
			err = w.reopen(f, func(in *corpora.Input) error {
				_, err := io.Copy(out, in)
				return err
			})
		case corpora.ParquetRows:
			err = w.reopen(f, func(in *corpora.Input) error { return tables.Copy(in, w.keeps(file)) })
		default:
			err = rows.Copy(f, w.keeps(file))
		}
		if err != nil {
			return err
		}
	}
	return tables.Close()
}

func (w keptWriter) reopen(f *corpora.DocumentFile, read func(*corpora.Input) error) error {
	in, err := f.Open(w.reading.Options)
	if err != nil {
		return err
	}
	defer in.Close()
	return read(in)
}
