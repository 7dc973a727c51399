// A PLY file is a header in text, which lists elements and their properties, and
// then each element's records, in text or in binary.

package corpora

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
)

type plyElement struct {
	name       string
	count      int
	properties []plyProperty
}

type plyProperty struct {
	name   string
	value  numberType
	length numberType // of a list; its size is 0 for a single value
}

type plyReader struct {
	in       *Input
	lines    *Lines           // nil until all that is left is known to be text
	order    binary.ByteOrder // nil for text
	elements []plyElement
	line     int
	words    []string // what is left of a line of text
	room     []string // for the words
	loneCRs  bool     // end the header's lines
}

// isPLY reports whether the first line that is not blank is "ply".
func (in *Input) isPLY() bool {
	in.Mark()
	start := strings.TrimSpace(strings.ReplaceAll(string(in.Peek(64)), "\x00", ""))
	rest, ok := strings.CutPrefix(start, "ply")
	return ok && strings.IndexAny(strings.TrimLeft(rest, " \t"), "\r\n") == 0
}

func (in *Input) newPLYReader() (*plyReader, error) {
	p := &plyReader{in: in}
	if in.isWide() {
		p.lines = in.Lines()
	}
	for {
		if err := p.nextLine(); err != nil {
			return nil, err
		}
		words := p.words
		if p.words = nil; words[0] == "end_header" {
			break
		}
		if !p.declare(words) {
			return nil, in.Errorf(p.line, "%q is no line of a PLY header", excerpt(strings.Join(words, " "), 60))
		}
	}
	if p.order != nil {
		in.bytes = in.widened()
	} else if p.lines == nil {
		p.lines = in.Lines()
		p.lines.number = p.line
	}
	return p, nil
}

// nextLine moves to the next line that is not blank.
func (p *plyReader) nextLine() (err error) {
	for len(p.words) == 0 {
		var text string
		switch p.line++; {
		case p.lines == nil:
			text, err = p.headerLine()
		case p.lines.Next():
			text = p.lines.Text()
		default:
			err = cmp.Or(p.lines.Err(), io.EOF)
		}
		if err != nil {
			return p.in.readError(err)
		}
		p.room = slices.AppendSeq(p.room[:0], strings.FieldsSeq(text))
		p.words = p.room
	}
	return nil
}

// headerLine reads no byte past the line's end, as binary data may follow.
func (p *plyReader) headerLine() (string, error) {
	const longest = 1 << 20
	for line := []byte(nil); len(line) < longest; {
		c, err := p.in.bytes.ReadByte()
		if err != nil && (line == nil || !errors.Is(err, io.EOF)) {
			return "", err
		}
		if err == nil && c != '\n' && c != '\r' {
			line = append(line, c)
			continue
		}
		if c == '\r' && !(p.loneCRs && p.order != nil) {
			if p.loneCRs = !p.in.HasPrefix("\n"); !p.loneCRs {
				_, _ = p.in.bytes.Discard(1) // just peeked
			}
		}
		return string(line), nil
	}
	return "", p.in.Errorf(p.line, "the line is too long for a PLY header")
}

func (p *plyReader) declare(words []string) bool {
	switch {
	case words[0] == "format" && len(words) == 3:
		at := slices.Index([]string{"ascii", "binary_little_endian", "binary_big_endian"}, words[1])
		p.order = []binary.ByteOrder{nil, binary.LittleEndian, binary.BigEndian}[max(at, 0)]
		return at >= 0
	case words[0] == "element" && len(words) == 3:
		count, err := strconv.ParseUint(words[2], 10, 31)
		p.elements = append(p.elements, plyElement{name: words[1], count: int(count)})
		return err == nil
	case words[0] == "property" && len(p.elements) > 0 && (len(words) == 3 || len(words) == 5 && words[1] == "list"):
		property := plyProperty{name: words[len(words)-1], value: plyType(words[len(words)-2])}
		if len(words) == 5 {
			property.length = plyType(words[2])
		}
		last := &p.elements[len(p.elements)-1]
		last.properties = append(last.properties, property)
		return property.value.size > 0 && (len(words) == 3 || property.length.size > 0)
	}
	return !slices.Contains([]string{"format", "element", "property"}, words[0]) // comments, under any name
}

// plyType leaves out the order of bytes, which is the whole file's.
func plyType(name string) numberType {
	at := max(
		slices.Index([]string{"char", "uchar", "short", "ushort", "int", "uint", "float", "double"}, name),
		slices.Index([]string{"int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"}, name))
	if at < 0 {
		return numberType{}
	}
	return numberType{"iuiuiuff"[at], int("11224448"[at] - '0'), nil}
}

func (p *plyReader) number(t numberType) (float64, error) {
	if p.order != nil {
		raw, err := p.in.bytes.Peek(t.size)
		if err != nil {
			return 0, p.in.readError(err)
		}
		_, _ = p.in.bytes.Discard(t.size) // they were just seen
		t.order = p.order
		return t.decode(raw), nil
	}
	if err := p.nextLine(); err != nil {
		return 0, err
	}
	x, ok := parseNumber(p.words[0])
	if !ok {
		return 0, p.in.Errorf(p.line, "%q is not a number", excerpt(p.words[0], 40))
	}
	p.words = p.words[1:]
	return x, nil
}

// records reads the next element, and calls visit with each record: the values
// of each property, which are valid only during the call.
func (p *plyReader) records(e plyElement, visit func(record [][]float64)) error {
	record := make([][]float64, len(e.properties))
	for i := 0; i < e.count && len(record) > 0; i++ {
		for i, property := range e.properties {
			length, err := 1.0, error(nil)
			if property.length.size > 0 {
				length, err = p.number(property.length)
			}
			for record[i] = record[i][:0]; err == nil && float64(len(record[i])) < length; {
				var x float64
				x, err = p.number(property.value)
				record[i] = append(record[i], x)
			}
			if err != nil {
				return err
			}
		}
		if len(p.words) > 0 {
			return p.in.Errorf(p.line, "the line has more numbers than the header gives a %s", e.name)
		}
		visit(record)
	}
	return nil
}

func (in *Input) plyPoints(names []string) (*Points, error) {
	p, err := in.newPLYReader()
	if err != nil {
		return nil, err
	}
	for _, e := range p.elements {
		if e.name == "vertex" {
			return p.vertices(e, names)
		}
		if err := p.records(e, func([][]float64) {}); err != nil {
			return nil, err
		}
	}
	return nil, in.Errorf(0, "the PLY file has no vertices")
}

// vertices reads the named properties of the next element: by default x, y and
// any z.
func (p *plyReader) vertices(e plyElement, names []string) (*Points, error) {
	find := func(name string) int {
		return slices.IndexFunc(e.properties, func(q plyProperty) bool { return strings.EqualFold(q.name, name) && q.length.size == 0 })
	}
	if len(names) == 0 {
		if names = []string{"x", "y", "z"}; find("z") < 0 {
			names = names[:2]
		}
	}
	points, single := &Points{Dims: len(names), Names: slices.Clone(names)}, p.order != nil
	var chosen []int
	for _, name := range names {
		at := find(name)
		if at < 0 {
			return nil, p.in.Errorf(0, "the vertices have no property %q", name)
		}
		chosen, single = append(chosen, at), single && e.properties[at].value.fitsFloat32()
	}
	err := p.records(e, func(record [][]float64) {
		for _, at := range chosen {
			if single {
				points.Float32 = append(extend(points.Float32, 1), float32(record[at][0]))
			} else {
				points.Float64 = append(extend(points.Float64, 1), record[at][0])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return points, p.in.checkFinite(points)
}
