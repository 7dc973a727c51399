package corpora

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"
)

// A Mesh is triangles. A polygon of n corners becomes n − 2 of them, in its place
// among the faces.
type Mesh struct {
	Vertices  [][3]float64
	Triangles [][3]int32 // positions among the vertices, from 0
}

// Mesh reads an OBJ, OFF, PLY or STL file, told by content; the last two in text or
// binary. Colours, normals, lines and points are ignored.
func (in *Input) Mesh() (*Mesh, error) {
	b := &meshBuilder{in: in, highest: -1}
	read := b.readText
	if in.isPLY() {
		read = b.readPLY
	} else if start := in.Peek(stlHeader + stlTriangle); in.Mark() == "" && !in.isWide() && len(start) >= stlHeader && bytes.IndexByte(start, 0) >= 0 {
		read = b.readBinarySTL
	}
	if err := read(); err != nil {
		return nil, err
	}
	switch {
	case b.highest >= len(b.Vertices):
		return nil, in.Errorf(b.highestLine, "a face has vertex %d, but there are only %d, counted from %d", b.highest+b.base, len(b.Vertices), b.base)
	case len(b.Triangles) == 0 && len(b.Vertices) > 0:
		return nil, in.Errorf(0, "it has %d vertices but no faces", len(b.Vertices))
	}
	for _, p := range b.polygons {
		if !b.recut(b.Triangles[p.first:][:p.triangles]) {
			return nil, in.Errorf(p.line, "a concave face with %d corners is too large to cut into triangles", p.triangles+2)
		}
	}
	return &b.Mesh, nil
}

type meshBuilder struct {
	Mesh
	in   *Input
	base int // the number that the file gives its first vertex
	// A face may come before its vertices, so it is checked and cut at the end.
	highest, highestLine int
	polygons             []polygon
}

// A polygon is a run of triangles that fan out from its first corner.
type polygon struct{ first, triangles, line int }

func (b *meshBuilder) addVertex(v [3]float64, line int) error {
	if !isFinite(v[0]) || !isFinite(v[1]) || !isFinite(v[2]) {
		return b.in.Errorf(line, "vertex %d is not finite", len(b.Vertices)+b.base)
	}
	if len(b.Vertices) == math.MaxInt32 {
		return b.in.Errorf(line, "a mesh holds at most %d vertices", math.MaxInt32)
	}
	b.Vertices = append(extend(b.Vertices, 1), v)
	return nil
}

// addFace takes corners from 0. Fewer than three make no triangle.
func (b *meshBuilder) addFace(corners []float64, line int) error {
	for _, corner := range corners {
		if !(corner >= 0 && corner < math.MaxInt32) || corner != math.Trunc(corner) {
			return b.in.Errorf(line, "a face has vertex %v, but they are counted from %d", corner+float64(b.base), b.base)
		}
		if int(corner) > b.highest {
			b.highest, b.highestLine = int(corner), line
		}
	}
	if len(corners) > 3 {
		b.polygons = append(b.polygons, polygon{len(b.Triangles), len(corners) - 2, line})
	}
	for i := 2; i < len(corners); i++ {
		b.Triangles = append(extend(b.Triangles, 1), [3]int32{int32(corners[0]), int32(corners[i-1]), int32(corners[i])})
	}
	return nil
}

// closeFace makes a face of the vertices from first on.
func (b *meshBuilder) closeFace(first, line int) error {
	corners := make([]float64, 0, 4)
	for i := first; i < len(b.Vertices); i++ {
		corners = append(corners, float64(i))
	}
	return b.addFace(corners, line)
}

// A binary STL file is 80 bytes of title and a count. Each triangle is then a
// normal and three corners in float32, and two spare bytes.
const stlHeader, stlTriangle = 84, 50

func (b *meshBuilder) readBinarySTL() error {
	r, record := bufio.NewReaderSize(b.in, 1<<16), make([]byte, stlHeader)
	if _, err := io.ReadFull(r, record); err != nil {
		return b.in.readError(err)
	}
	count := int64(binary.LittleEndian.Uint32(record[80:]))
	for i := int64(0); ; i++ {
		_, err := io.ReadFull(r, record[:stlTriangle])
		switch ended := err == io.EOF || err == io.ErrUnexpectedEOF; { //nolint:errorlint // the input wraps its own errors
		case ended && i >= count:
			return nil
		case ended:
			return b.in.Errorf(0, "it is cut short, or is no mesh: as a binary STL file it claims %d triangles, and holds %d", count, i)
		case err != nil:
			return err
		case i >= count && count > 0: // some programs leave the count at 0
			if slices.Max(record[:stlTriangle]) > 0 {
				return b.in.Errorf(0, "as a binary STL file it claims %d triangles, but holds more", count)
			}
			continue
		}
		for corner := range slices.Chunk(record[12:48], 12) {
			var v [3]float64
			for axis := range v {
				v[axis] = float64(math.Float32frombits(binary.LittleEndian.Uint32(corner[4*axis:])))
			}
			if err := b.addVertex(v, 0); err != nil {
				return err
			}
		}
		if err := b.closeFace(len(b.Vertices)-3, 0); err != nil {
			return err
		}
	}
}

func (b *meshBuilder) readPLY() error {
	p, err := b.in.newPLYReader()
	for i := 0; err == nil && i < len(p.elements); i++ {
		if e := p.elements[i]; e.name == "vertex" {
			err = b.readPLYVertices(p, e)
		} else {
			err = b.readPLYFaces(p, e)
		}
	}
	return err
}

func (b *meshBuilder) readPLYVertices(p *plyReader, e plyElement) error {
	points, err := p.vertices(e, []string{"x", "y", "z"})
	if err != nil {
		return err
	}
	b.Vertices = make([][3]float64, points.Len())
	for i, x := range points.Float32 {
		b.Vertices[i/3][i%3] = float64(x)
	}
	for i, x := range points.Float64 {
		b.Vertices[i/3][i%3] = x
	}
	return nil
}

// readPLYFaces reads faces or strips of triangles, and skips any other element.
func (b *meshBuilder) readPLYFaces(p *plyReader, e plyElement) error {
	list := slices.IndexFunc(e.properties, func(q plyProperty) bool { return q.name == "vertex_indices" || q.name == "vertex_index" })
	var fault error
	err := p.records(e, func(record [][]float64) {
		line := p.line
		if p.order != nil {
			line = 0
		}
		switch {
		case list < 0 || fault != nil:
		case e.name == "face":
			fault = b.addFace(record[list], line)
		case e.name == "tristrips":
			for i := 0; i+3 <= len(record[list]) && fault == nil; i++ {
				if corners := record[list][i : i+3]; !slices.Contains(corners, -1) {
					fault = b.addFace(corners, line)
				}
			}
		}
	})
	return cmp.Or(fault, err)
}
