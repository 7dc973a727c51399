package corpora

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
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
		text, err := in.ReadText()
		if err != nil {
			return nil, err
		}
		list.addLines(text, 0)
		return list, nil
	}
	for batch, err := range in.Batches(column) {
		if err != nil {
			return nil, err
		}
		list.Entries = append(list.Entries, batch.Entries...)
		list.Lines = append(list.Lines, batch.Lines...)
	}
	return list, nil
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
	n, most := len(l.Entries), strings.Count(text, "\n")+1
	entries, lines := slices.Grow(l.Entries, most)[:n+most], slices.Grow(l.Lines, most)[:n+most]
	start := 0
	// Lines are short and uneven, so a search for each end would stall on it.
	// A mask of the ends in 64 bytes costs one wrong guess for several lines.
	for block := 0; block < len(text); block += 64 {
		for ends := lineEnds(text[block:]); ends != 0; ends &= ends - 1 {
			end := block + bits.TrailingZeros64(ends)
			line++
			entry := text[start:end]
			if entry == "" || entry[0]-'!' >= 0x5F || entry[len(entry)-1]-'!' >= 0x5F {
				entry = trimRunes(entry)
			}
			if start = end + 1; entry != "" {
				entries[n], lines[n] = entry, line
				n++
			}
		}
	}
	l.Entries, l.Lines = entries[:n], lines[:n]
	if start < len(text) {
		line++
		if entry := Trim(text[start:]); entry != "" {
			l.add(entry, line)
		}
	}
	return line
}

// lineEnds returns a bit for each "\n" among the first 64 bytes of s.
func lineEnds(s string) (mask uint64) {
	if len(s) < 64 {
		for i := range len(s) {
			if s[i] == '\n' {
				mask |= 1 << i
			}
		}
		return mask
	}
	for i := 0; i < 64; i += 8 {
		const lowBits = ^uint64(highBits)
		x := load64(s[i:]) ^ 0x0A0A0A0A0A0A0A0A
		zeros := ^(x&lowBits + lowBits | x | lowBits) // the high bit of each zero byte
		mask |= zeros * 0x0002040810204081 >> 56 << i
	}
	return mask
}
