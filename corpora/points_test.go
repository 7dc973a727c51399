package corpora_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

func readPoints(content string, o corpora.PointOptions) (*corpora.Points, error) {
	in, err := corpora.NewInput("f", strings.NewReader(content), corpora.Options{})
	if err != nil {
		return nil, err
	}
	return in.Points(o)
}

func binaryOf(order binary.ByteOrder, values ...any) string {
	var b bytes.Buffer
	for _, value := range values {
		_ = binary.Write(&b, order, value)
	}
	return b.String()
}

func npyFile(description, fortran, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }   \n", description, fortran, shape)
	return "\x93NUMPY\x01\x00" + binaryOf(binary.LittleEndian, uint16(len(header))) + header + data
}

func plyFile(format, data string) string {
	return "ply\r\nformat " + format + " 1.0\ncomment made up\nelement camera 1\nproperty list uchar short view\n" +
		"element vertex 2\nproperty float z\nproperty float x\nproperty uchar red\nproperty float y\nelement face 9\nproperty list uchar int vertex_indices\nend_header\n" + data
}

func TestEveryFormGivesTheSamePoints(t *testing.T) {
	le, be := binary.LittleEndian, binary.BigEndian
	want := []float64{1, -2, 3, 4, 5, 6}
	for name, content := range map[string]string{
		"spaces":         "# made up\n1  -2 3\n\n4 5\t6",
		"header":         "\ufeffx;y;z\r\n1,0;-2;3\r\n4;5;6\r\n",
		"title":          "Survey points\n\nx,y,z\n1,-2,3\n4,5,6\n",
		"id":             "ID,x,y,z\na,1,-2,3\nb,4,5,6\n",
		"labels":         "name,x,y,z,note\nP1,1,-2,3,\nNew York,4,5,6,checked\n",
		"bare labels":    "a 1 -2 3\nb 4 5 6\n",
		"ply from a Mac": " \r" + strings.NewReplacer("\r\n", " \r", "\n", " \r").Replace(plyFile("ascii", "2 7 7\n3 1 255 -2\n6 4 0 5\n")),
		"ply in UTF-16":  "\xff\xfe" + strings.Join(strings.Split(plyFile("ascii", "2 7 7\n3 1 255 -2\n6 4 0 5\n"), ""), "\x00") + "\x00",
		"unnamed index":  ",x,y,z\n0,1,-2,3\n1,4,5,6\n",
		"npy":            npyFile("<f8", "False", "(2, 3)", binaryOf(le, want)),
		"npy big-endian": npyFile(">f4", "False", "(2L, 3L)", binaryOf(be, []float32{1, -2, 3, 4, 5, 6})),
		"npy by columns": npyFile("<i8", "True", "(2, 3)", binaryOf(le, []int64{1, 4, -2, 5, 3, 6})),
		"npy images":     npyFile("|i1", "False", "(2, 1, 3)", binaryOf(le, []int8{1, -2, 3, 4, 5, 6})),
		"npy halves":     npyFile("<f2", "False", "(2, 3)", binaryOf(le, []uint16{0x3c00, 0xc000, 0x4200, 0x4400, 0x4500, 0x4600})),
		"fvecs":          binaryOf(le, int32(3), []float32{1, -2, 3}, int32(3), []float32{4, 5, 6}),
		"ply":            plyFile("ascii", "2 7 7\n3 1 255 -2\n6 4 0 5\n"),
		"ply binary":     plyFile("binary_big_endian", binaryOf(be, uint8(1), int16(7), []float32{3, 1}, uint8(0), []float32{-2, 6, 4}, uint8(0), float32(5))),
	} {
		p, err := readPoints(content, corpora.PointOptions{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := p.Float64
		for _, x := range p.Float32 {
			got = append(got, float64(x))
		}
		if p.Dims != 3 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v in rows of %d", name, got, p.Dims)
		}
	}
}

func TestColumnsOfPoints(t *testing.T) {
	for content, o := range map[string]corpora.PointOptions{
		"name,b,a\nx,2,1\n":                {Columns: []string{"A", "b"}},
		"city,Lng,people,Lat\nx,2,900,1\n": {Places: true},
		"xmax,xmin\n2,1\n":                 {Boxes: true},
	} {
		if p, err := readPoints(content, o); err != nil || !slices.Equal(p.Float64, []float64{1, 2}) {
			t.Errorf("%q: got %v and %v", content, p, err)
		}
	}
	p, _ := readPoints("Y,X\n2,1\n4,3\n", corpora.PointOptions{})
	if p.Reorder([]string{"x", "y"}); !slices.Equal(p.Float64, []float64{1, 2, 3, 4}) {
		t.Errorf("matched to %v", p.Float64)
	}
}

func TestBadPointsNameTheCause(t *testing.T) {
	le := binary.LittleEndian
	for content, want := range map[string]string{
		"x,y\n1,2\nnan,3\n":        "row 2, column 1: nan is not a finite",
		"inf 1\n2 3\n":             "row 1, column 1: inf is not a finite",
		"1,2\n3,4\n5\n":            "row 3 has no number in column 2",
		"date,x\n2024-01-02,1\n":   "--columns",
		"lat,x\nN40.7,1\n":         `"N40.7" is not a number`,
		"z,x\nn/a,1\n":             `"n/a" is not a number`,
		"1,2\n#DIV/0!,3\n#N/A,4\n": `row 2, column 1: "#DIV/0!" is not`,
		npyFile("<f4", "False", "(2, 1)", binaryOf(le, []float32{1, float32(math.Inf(1))})): "row 2, column 1",
		npyFile("<f8", "False", "(2000000000, 9999)", "12345678"):                           "cut short",
		npyFile("<f8", "False", "(1,)", "123456789"):                                        "more data",
		npyFile("<c8", "False", "(1,)", "12345678"):                                         "not a plain real number",
		npyFile("<f8", "False", "()", "12345678"):                                           "shape",
		binaryOf(le, int32(1), float32(1), int32(2), []float32{4, 5}):                       "row 2 has 2 coordinates",
		binaryOf(le, int32(1), float32(1), int32(1)):                                        "cut short",
		plyFile("ascii", "0\n3 1 255 -2\n"):                                                 "cut short",
		plyFile("ascii", "0\n3 1 255 -2 9\n6 4 0 5\n"):                                      "more numbers",
		plyFile("morse", ""):                                                                "no line of a PLY header",
	} {
		if _, err := readPoints(content, corpora.PointOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", content, err, want)
		}
	}
}

func TestGeneratedPointsFollowTheSeed(t *testing.T) {
	a, b := corpora.ClusteredPoints[float32](50, 3, 4, 1), corpora.ClusteredPoints[float32](50, 3, 4, 2)
	if len(a) != 150 || slices.Equal(a, b) || !slices.Equal(a, corpora.ClusteredPoints[float32](50, 3, 4, 1)) {
		t.Error("the points do not follow the seed")
	}
}
