// A PLY file is a header in text, which lists elements and their properties, and
// then each element's records, in text or in binary.

package corpora

import (
	"bufio"
	"encoding/binary"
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
	r        *bufio.Reader
	order    binary.ByteOrder // nil for text
	elements []plyElement
	line     int
	words    []string // what is left of a line of text
}

func (in *Input) newPLYReader() (*plyReader, error) {
	p := &plyReader{in: in, r: bufio.NewReaderSize(in, 1<<16)}
	for {
		if err := p.nextLine(); err != nil {
			return nil, err
		}
		words := p.words
		if p.words = nil; words[0] == "end_header" {
			return p, nil
		}
		if !p.declare(words) {
			return nil, in.Errorf(p.line, "%q is no line of a PLY header", excerpt(strings.Join(words, " "), 60))
		}
	}
}

// nextLine moves to the next line that is not blank.
func (p *plyReader) nextLine() error {
	for len(p.words) == 0 {
		text, err := p.r.ReadString('\n')
		if err != nil && (text == "" || err != io.EOF) { //nolint:errorlint // a bare io.EOF is the clean end
			return p.in.readError(err)
		}
		p.line++
		p.words = strings.Fields(text)
	}
	return nil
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
		property := plyProperty{name: words[len(words)-1], value: p.numberType(words[len(words)-2])}
		if len(words) == 5 {
			property.length = p.numberType(words[2])
		}
		last := &p.elements[len(p.elements)-1]
		last.properties = append(last.properties, property)
		return property.value.size > 0 && (len(words) == 3 || property.length.size > 0)
	}
	return !slices.Contains([]string{"format", "element", "property"}, words[0]) // comments, under any name
}

func (p *plyReader) numberType(name string) numberType {
	at := max(
		slices.Index([]string{"char", "uchar", "short", "ushort", "int", "uint", "float", "double"}, name),
		slices.Index([]string{"int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"}, name))
	if at < 0 {
		return numberType{}
	}
	return numberType{"iuiuiuff"[at], int("11224448"[at] - '0'), p.order}
}

func (p *plyReader) number(t numberType) (float64, error) {
	if p.order != nil {
		raw, err := p.r.Peek(t.size)
		if err != nil {
			return 0, p.in.readError(err)
		}
		_, _ = p.r.Discard(t.size) // they were just seen
		return t.decode(raw), nil
	}
	if err := p.nextLine(); err != nil {
		return 0, err
	}
	x, err := strconv.ParseFloat(p.words[0], 64)
	if err != nil {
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
