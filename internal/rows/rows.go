// Package rows formats results as TSV, CSV or JSON Lines. Rows are appended to
// plain buffers, so that many goroutines can format at once.
package rows

import (
	"math"
	"strconv"
)

// A Format is a way to print rows.
type Format uint8

// The formats.
const (
	TSV Format = iota
	CSV
	JSONL
)

// ParseFormat returns the format called "tsv", "csv" or "jsonl".
func ParseFormat(name string) (Format, bool) {
	format, ok := map[string]Format{"tsv": TSV, "csv": CSV, "jsonl": JSONL}[name]
	return format, ok
}

// A Layout is a format and the names of the columns. Goroutines may share it.
type Layout struct {
	format    Format
	separator byte
	columns   []string
	keys      []key
}

// A key is what precedes a field in JSON. A short one is copied as one array.
type key struct {
	text  string
	short [16]byte
}

// NewLayout returns the layout of rows with the given columns.
func NewLayout(format Format, columns ...string) *Layout {
	l := &Layout{format: format, separator: ',', columns: columns}
	switch format {
	case TSV:
		l.separator = '\t'
	case JSONL:
		for i, name := range columns {
			k := key{text: string(appendJSON(nil, name)) + ":"}
			if i == 0 {
				k.text = "{" + k.text
			}
			copy(k.short[:], k.text)
			l.keys = append(l.keys, k)
		}
	case CSV:
	}
	return l
}

// Header returns the line that names the columns. JSON Lines has none.
func (l *Layout) Header() []byte {
	if l.format == JSONL {
		return nil
	}
	var b Buffer
	b.Reset(l)
	for _, name := range l.columns {
		b.Text(name)
	}
	b.End()
	return b.Bytes
}

// A Buffer collects rows. Call Reset first; then, for each row, one method for
// each field in order, and End. A row may stop short of the last columns.
type Buffer struct {
	Bytes []byte

	layout    *Layout
	format    Format
	separator byte // follows every field, until End replaces the last
	column    int
}

// Reset empties the buffer, keeping its memory, and sets its layout.
func (b *Buffer) Reset(l *Layout) {
	*b = Buffer{Bytes: b.Bytes[:0], layout: l, format: l.format, separator: l.separator}
}

// open returns the bytes to append the next field to.
func (b *Buffer) open() []byte {
	if b.column++; b.format == JSONL {
		b.addKey()
	}
	return b.Bytes
}

func (b *Buffer) addKey() {
	k, at := &b.layout.keys[b.column-1], len(b.Bytes)
	if len(k.text) > len(k.short) || cap(b.Bytes)-at < len(k.short) {
		b.Bytes = append(b.Bytes, k.text...)
		return
	}
	*(*[len(k.short)]byte)(b.Bytes[at:cap(b.Bytes)]) = k.short
	b.Bytes = b.Bytes[:at+len(k.text)]
}

// Text adds a field of text.
func (b *Buffer) Text(s string) {
	if b.open(); !b.shortText(s) {
		b.Bytes = append(appendText(b.Bytes, s, b.format), b.separator)
	}
}

// A Field is text already escaped, to be added to many rows.
type Field []byte

// Escape returns s as a field for this buffer's format, reusing f's memory.
func (b *Buffer) Escape(f Field, s string) Field { return appendText(f[:0], s, b.format) }

// Field adds text that [Buffer.Escape] prepared.
func (b *Buffer) Field(f Field) { b.Bytes = append(append(b.open(), f...), b.separator) }

// Int adds a whole number.
func (b *Buffer) Int(n int) {
	switch dst := b.open(); {
	case uint(n) < 10:
		b.Bytes = append(dst, '0'+byte(n), b.separator)
	case uint(n) < 1e8:
		b.Bytes = append(appendDigits(dst, uint64(n)), b.separator)
	default:
		b.Bytes = append(strconv.AppendInt(dst, int64(n), 10), b.separator)
	}
}

// Float adds a number with the fewest digits that read back exactly. A whole
// number has no point.
func (b *Buffer) Float(x float64) {
	switch size := math.Abs(x); {
	case size < 1<<31 && x == float64(int(x)):
		b.Int(int(x))
	case size < 1e-6 || size >= 1e21:
		b.float(x, 'e', -1)
	default:
		b.float(x, 'f', -1)
	}
}

// Fixed adds a number rounded to so many decimals.
func (b *Buffer) Fixed(x float64, decimals int) {
	// The product is off by far less than the margin, so only near a tie must the
	// exact digits decide.
	scaled := x * math.Pow10(decimals)
	if !(scaled >= 0 && scaled < 9e7) || decimals < 1 || decimals > 7 || math.Abs(scaled-math.Floor(scaled)-0.5) < 1e-6 {
		b.float(x+0, 'f', decimals) // -0 + 0 is 0
		return
	}
	n, unit := uint32(scaled+0.5), uint32(math.Pow10(decimals))
	dst := append(b.open(), '0')
	if n >= unit {
		dst = appendDigits(dst[:len(dst)-1], uint64(n/unit))
	}
	point := len(dst)
	dst = appendDigits(dst, uint64(unit+n%unit)) // whose leading 1 holds the place of the point
	dst[point] = '.'
	b.Bytes = append(dst, b.separator)
}

func (b *Buffer) float(x float64, form byte, decimals int) {
	if b.format == JSONL && (math.IsInf(x, 0) || math.IsNaN(x)) {
		b.Null()
		return
	}
	b.Bytes = append(strconv.AppendFloat(b.open(), x, form, decimals, 64), b.separator)
}

// Null adds a field with no value: empty, or null in JSON.
func (b *Buffer) Null() {
	dst := b.open()
	if b.format == JSONL {
		dst = append(dst, "null"...)
	}
	b.Bytes = append(dst, b.separator)
}

// End ends a row of at least one field. CSV gets empty cells for the columns
// left out; the other formats omit them.
func (b *Buffer) End() {
	if b.format != TSV {
		b.close()
	}
	b.Bytes[len(b.Bytes)-1], b.column = '\n', 0
}

func (b *Buffer) close() {
	if b.format == JSONL {
		b.Bytes = append(b.Bytes[:len(b.Bytes)-1], '}', b.separator)
		return
	}
	for b.column < len(b.layout.columns) {
		b.Null()
	}
}
