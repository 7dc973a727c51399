package corpora

import (
	"slices"
	"strings"
	"unicode"
)

// A keyedFormat is a table whose rows are known by a cell of some kind, such as a
// count. It may lack a header. It may also have one column, which its reader
// then splits at spaces.
type keyedFormat struct {
	// isRow reports whether a record has such a cell.
	isRow func(cells []string) bool
	// isKeyName reports whether a header's cell, in lower case, is a usual name
	// for their column.
	isKeyName func(name string) bool
	// alwaysKeyed says that no row lacks the cell.
	alwaysKeyed bool
}

// longestTitle is how many records may lie above the header of a keyed table.
const longestTitle = 5

// keyedShape looks for a header above the first record that is surely a row.
func (r *reading) keyedShape(format *keyedFormat) shape {
	first := slices.IndexFunc(r.records, func(rec record) bool { return format.isRow(rec.cells) })
	if first < 0 && format.alwaysKeyed {
		first = len(r.records)
	}
	above := r.records[:max(0, min(first, longestTitle+1))]
	header := slices.IndexFunc(above, func(rec record) bool {
		return slices.ContainsFunc(rec.cells, func(cell string) bool { return format.isKeyName(strings.ToLower(cell)) })
	})
	if r.separator == noSeparator && !format.alwaysKeyed {
		// Only its place tells the header "word count" from an entry.
		if header < 0 || header != first-1 || !strings.Contains(above[header].cells[0], " ") {
			return shape{separator: noSeparator, width: 1}
		}
	}
	if header < 0 {
		header = slices.IndexFunc(above, func(rec record) bool {
			return len(rec.cells)-countEqual(rec.cells, "") >= min(r.width, 2) && !slices.ContainsFunc(rec.cells, isSpoiledValue)
		})
	}
	s := shape{separator: r.separator, width: max(r.width, 1)}
	if header >= 0 {
		s = r.under(header)
		s.width = max(s.width, r.width)
		s.header = append(slices.Clip(s.header), make([]string, s.width-len(s.header))...)
	}
	for _, rec := range r.records {
		if r.separator == '\t' && s.header == nil { // a tab is never there by chance
			s.width = max(s.width, used(rec.cells))
		}
	}
	return s
}

// isSpoiledValue reports whether a cell is rather a faulty value than a name.
func isSpoiledValue(cell string) bool {
	return isMissing(cell) || strings.ContainsFunc(cell, unicode.IsDigit)
}

// columnNamed returns the first column whose name, in lower case, passes a test, or -1.
func (t *Table) columnNamed(test func(name string) bool) int {
	return slices.IndexFunc(t.Header, func(name string) bool { return test(strings.ToLower(name)) })
}

// firstColumn returns the first column that passes a test, or -1.
func (t *Table) firstColumn(test func(column int) bool) int {
	for column := range t.Width {
		if test(column) {
			return column
		}
	}
	return -1
}

func among(names ...string) func(string) bool {
	return func(name string) bool { return slices.Contains(names, name) }
}

// unquote serves cells that only spaces set apart.
func unquote(cell string) string {
	if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		return Trim(strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`))
	}
	return cell
}
