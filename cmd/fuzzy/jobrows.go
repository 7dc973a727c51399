package main

import (
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
)

// columns names the columns of the rows to come, and prints the header if one
// is due. Call it once, after the inputs have opened. In a format of the
// command's own, rows are tab-separated and have no header.
func (j *job) columns(names ...string) {
	format, standard := rows.ParseFormat(j.format)
	j.layout = rows.NewLayout(format, names...)
	if standard && !j.headless && (j.header || format == rows.CSV) {
		_, _ = j.out.Write(j.layout.Header())
	}
}

// newRows returns a buffer for rows that one goroutine makes and passes to
// writeRows.
func (j *job) newRows() *rows.Buffer {
	b := new(rows.Buffer)
	b.Reset(j.layout)
	return b
}

// writeRows prints the rows in b and empties it. It is cheap enough to call for
// each row.
func (j *job) writeRows(b *rows.Buffer) error {
	_, err := j.out.Write(b.Bytes)
	b.Reset(j.layout)
	return err
}

// parallelRows runs the tasks from 0 up to n on all threads, and prints their
// rows in the order of the tasks. work gets an empty buffer for each run. The
// tasks count as progress, and the output is flushed at the end, so calling it
// for each batch of a stream answers queries as they arrive.
func (j *job) parallelRows(n int, work func(run *parallel.Run, b *rows.Buffer) error) error {
	fill := func(run *parallel.Run, b *rows.Buffer) error {
		b.Reset(j.layout)
		err := work(run, b)
		j.bar.add(run.End - run.Start)
		return err
	}
	if err := parallel.Ordered(j.ctx, n, j.threads, fill, j.writeRows); err != nil {
		return err
	}
	return j.out.Flush()
}
