package corpora

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A meshText reads the words of each line that has any, without comments.
type meshText struct {
	*meshBuilder
	lines   *Lines
	words   []string
	corners []float64
}

func (t *meshText) next() bool {
	for t.words = t.words[:0]; t.lines.Next(); {
		text, _, _ := strings.Cut(t.lines.Text(), "#")
		text, continued := strings.CutSuffix(text, "\\")
		if t.words = slices.AppendSeq(t.words, strings.FieldsSeq(text)); len(t.words) > 0 && (!continued || !isOBJGeometry(t.words[0])) {
			break
		}
	}
	return len(t.words) > 0
}

func isOBJGeometry(keyword string) bool {
	return len(keyword) == 1 && strings.Contains("vVfF", keyword)
}

func (t *meshText) errorf(format string, args ...any) error {
	return t.in.Errorf(t.lines.Line(), format, args...)
}

func (b *meshBuilder) readText() error {
	t := &meshText{meshBuilder: b, lines: b.in.Lines()}
	var err error
	if t.next() {
		switch first := strings.ToUpper(t.words[0]); {
		case strings.HasPrefix(first, "SOLID"):
			err = t.readSTL()
		case strings.HasPrefix(strings.TrimLeft(first, "STCN"), "OFF"):
			err = t.readOFF()
		default:
			err = t.readOBJ()
		}
	}
	return cmp.Or(t.lines.Err(), err)
}

func (t *meshText) vertex(words []string) error {
	if len(words) < 3 {
		return t.errorf("a vertex has %d coordinates, not 3", len(words))
	}
	var v [3]float64
	for axis := range v {
		var ok bool
		if v[axis], ok = parseNumber(words[axis]); !ok {
			return t.errorf("%q is not a number", excerpt(words[axis], 40))
		}
	}
	return t.addVertex(v, t.lines.Line())
}

func (t *meshText) face(words []string) error {
	t.corners = t.corners[:0]
	for _, word := range words {
		number, _, _ := strings.Cut(word, "/") // then its texture and its normal
		corner, err := strconv.Atoi(number)
		if err != nil {
			return t.errorf("%q is not the number of a vertex", excerpt(word, 40))
		}
		if t.base == 1 && corner < 0 && -corner <= len(t.Vertices) {
			corner += len(t.Vertices) + 1 // OBJ counts back from the latest
		}
		t.corners = append(t.corners, float64(corner)-float64(t.base))
	}
	return t.addFace(t.corners, t.lines.Line())
}

func (t *meshText) readOBJ() (err error) {
	t.base = 1
	for more := true; more && err == nil; more = err == nil && t.next() {
		switch t.words[0] {
		case "v", "V":
			err = t.vertex(t.words[1:])
		case "f", "F":
			if len(t.words) < 4 {
				return t.errorf("a face has %d corners, but needs at least 3", len(t.words)-1)
			}
			err = t.face(t.words[1:])
		}
	}
	if err == nil && len(t.Vertices) == 0 {
		return t.in.Errorf(0, "it holds no mesh in OBJ, OFF, PLY or STL")
	}
	return err
}

func (t *meshText) readOFF() error {
	// The counts may follow the keyword on its line, even with no space between.
	_, rest, _ := strings.Cut(strings.ToUpper(strings.Join(t.words, " ")), "OFF")
	if t.words = strings.Fields(rest); len(t.words) == 0 {
		t.next()
	}
	var counts [2]uint64 // of vertices and faces
	for i, word := range append(t.words, "", "")[:2] {
		var err error
		if counts[i], err = strconv.ParseUint(word, 10, 31); err != nil {
			return t.errorf("an OFF file in text gives its numbers of vertices and faces here")
		}
	}
	for i := range counts[0] + counts[1] {
		if !t.next() {
			return t.in.Errorf(0, "the file is cut short: it claims %d vertices and %d faces", counts[0], counts[1])
		}
		var err error
		if i < counts[0] {
			err = t.vertex(t.words)
		} else if corners, bad := strconv.Atoi(t.words[0]); bad != nil || corners < 0 || corners >= len(t.words) {
			err = t.errorf("a face is its number of corners, and then that many vertices")
		} else {
			err = t.face(t.words[1 : 1+corners]) // a colour may follow
		}
		if err != nil {
			return err
		}
	}
	if t.next() {
		return t.errorf("there is more than the %d vertices and %d faces that the file claims", counts[0], counts[1])
	}
	return nil
}

func (t *meshText) readSTL() (err error) {
	first, ended := 0, false
	for err == nil && t.next() {
		switch keyword := strings.ToLower(t.words[0]); keyword {
		case "vertex":
			err, ended = t.vertex(t.words[1:]), false
		case "endloop":
			if len(t.Vertices)-first < 3 {
				return t.errorf("a facet has %d corners, not 3", len(t.Vertices)-first)
			}
			err, first = t.closeFace(first, t.lines.Line()), len(t.Vertices)
		default:
			ended = ended || strings.HasPrefix(keyword, "endsolid") || keyword == "end"
		}
	}
	if err == nil && (!ended || first < len(t.Vertices)) {
		return t.in.Errorf(0, "the file is cut short: an STL file in text ends with endsolid")
	}
	return err
}
