package corpora

import (
	"iter"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/kernels/byteset"
)

// A List is the entries of a file that has one a line, or of one column of a
// table. Entries are trimmed, in NFC, and never empty.
type List struct {
	Entries []string
	// Lines holds each entry's line, or its row in a table, from 1. Blank
	// lines and empty cells are skipped but counted.
	Lines []int
}

// ReadList reads the list at path, as [Open] and [Input.List] do.
func ReadList(path, column string, o Options) (*List, error) {
	in, err := Open(path, o)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.List(column)
}

// List reads the whole input as a list. If column is not "", the input is a
// table and the entries are that column's cells.
func (in *Input) List(column string) (*List, error) {
	list := new(List)
	if column == "" {
		if err := list.addAll(in.Lines()); err != nil {
			return nil, err
		}
		return list, nil
	}
	for batch, err := range in.Batches(column) {
		if err != nil {
			return nil, err
		}
		list.Entries = append(extend(list.Entries, len(batch.Entries)), batch.Entries...)
		list.Lines = append(extend(list.Lines, len(batch.Lines)), batch.Lines...)
	}
	return list, nil
}

// addAll counts the lines before it makes room for them, once.
func (l *List) addAll(lines *Lines) error {
	var chunks []string
	for lines.fill() {
		chunks = append(chunks, lines.text)
		lines.number += strings.Count(lines.text, "\n")
	}
	if err := lines.Err(); err != nil {
		return err
	}
	l.Entries, l.Lines = extend(l.Entries, lines.number+1), extend(l.Lines, lines.number+1)
	line := 0
	for _, chunk := range chunks {
		line = l.addLines(chunk, line)
	}
	return nil
}

// Batches reads the same entries as [Input.List] in bounded memory. A batch is
// as much as has arrived, up to some hundred kilobytes, and is never empty. Its
// slices are reused for the next one; its strings stay valid. An error comes
// last, with a nil batch.
func (in *Input) Batches(column string) iter.Seq2[*List, error] {
	return func(yield func(*List, error) bool) {
		more, err := in.listSource(column)
		var batch List
		for ok := true; ok && err == nil; {
			batch.Entries, batch.Lines = batch.Entries[:0], batch.Lines[:0]
			ok, err = more(&batch)
			if len(batch.Entries) > 0 && !yield(&batch, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// listSource returns a function that adds to a list the entries that are at
// hand, and reports whether more may follow.
func (in *Input) listSource(column string) (func(*List) (bool, error), error) {
	if column == "" {
		lines := in.Lines()
		return func(list *List) (bool, error) {
			if !lines.fill() {
				return false, lines.Err()
			}
			lines.number = list.addLines(lines.text, lines.number)
			return true, nil
		}, nil
	}
	table, err := in.Table(TableOptions{Columns: []string{column}})
	if err != nil {
		return nil, err
	}
	at, err := table.Column(column)
	return func(list *List) (bool, error) {
		for size := 0; table.Next(); {
			if cell := table.Cells()[at]; cell != "" {
				list.add(cell, table.Row())
			}
			if size += len(table.Raw()); size > chunkBytes || !table.Ready() {
				return true, nil
			}
		}
		return false, table.Err()
	}, err
}

func (l *List) add(entry string, line int) {
	l.Entries, l.Lines = append(l.Entries, entry), append(l.Lines, line)
}

// addLines adds the lines of text, which follow the given line, and returns the
// number of the last.
func (l *List) addLines(text string, line int) int {
	// Lines are short and uneven, so a search for each end would stall on it.
	// All the ends in a window are found at once.
	const window = 1024
	var lineFeed byteset.Set
	var marks [window / 64]uint64
	var ends [window + byteset.Spare]int
	lineFeed.Add("\n")
	start := 0
	for at := 0; at < len(text); at += window {
		lineFeed.Mark(marks[:], text[at:min(at+window, len(text))])
		count, n := byteset.Positions(ends[:], marks[:], at), len(l.Entries)
		entries, lines := slices.Grow(l.Entries, count)[:n+count], slices.Grow(l.Lines, count)[:n+count]
		for _, end := range ends[:count] {
			entry := text[start:end]
			if entry != "" && entry[len(entry)-1] == '\r' {
				entry = entry[:len(entry)-1]
			}
			if len(entry) < 3 || mayBePadded(entry) {
				entry = Trim(entry)
			}
			if start, line = end+1, line+1; entry != "" {
				entries[n], lines[n] = entry, line
				n++
			}
		}
		l.Entries, l.Lines = entries[:n], lines[:n]
	}
	if start < len(text) {
		line++
		if entry := Trim(text[start:]); entry != "" {
			l.add(entry, line)
		}
	}
	return line
}
