package corpora_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

func readMesh(data string) (*corpora.Mesh, error) {
	in, err := corpora.NewInput("test", strings.NewReader(data), corpora.Options{})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.Mesh()
}

const squareText = "0 0 0\n1 0 0\n1 1 0\n0 1 0.5\n"

func meshPLY(format, faces, body string) string {
	return "ply\nformat " + format + " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement " + faces + "\nend_header\n" + body
}

func binarySTL(count uint32) string {
	const order = "solid, as some programs say"
	return order + strings.Repeat(" ", 80-len(order)) + binaryOf(binary.LittleEndian, []uint32{count}) +
		binaryOf(binary.LittleEndian, []float32{0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) + "\x00\x00" +
		binaryOf(binary.LittleEndian, []float32{0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0.5}) + "\x00\x00"
}

// squares returns files that all hold the same two triangles, by format.
func squares() map[string][]string {
	const faces = "face 1\nproperty list uchar int vertex_indices"
	binaryPLY := func(format string, order binary.ByteOrder) string {
		return meshPLY(format, faces, binaryOf(order, []float32{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0.5})+"\x04"+binaryOf(order, []int32{0, 1, 2, 3}))
	}
	facet := "facet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex %s\n  vertex %s\n endloop\nendfacet\n"
	textSTL := "solid a\n" + fmt.Sprintf(facet, "1 0 0", "1 1 0") + "endsolid\nsolid b\n" + fmt.Sprintf(facet, "1 1 0", "0 1 5e-1") + "endsolid b\n"
	return map[string][]string{
		"obj": {
			"# c\nmtllib a\\\nv 0 0 0\nv 1 0 0 1\nvn 0 0 1\nv 1 1 0 .2 .3 .4\n\nv 0 1 0.5 # d\nf 1/1/1 2//1 3/2 4\nl 1 2\n",
			"\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nf -3 -2 -1\r\nv\t0 1 0,5\r\nf -4 \\\r\n -2 -1",
			"f 1 2 3 4\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 .5\n",
		},
		"off": {"OFF\n# c\n4 1 0\n" + squareText + "4 0 1 2 3 255 0 0\n", "# c\nCOFF4 3\n\n" + squareText + "3 0 1 2\n2 0 1\n3 0 2 3"},
		"ply": {
			meshPLY("ascii", faces, squareText+"4 0 1 2 3\n"),
			meshPLY("ascii", "tristrips 1\nproperty list int int vertex_indices", squareText+"7 0 1 2 -1 0 2 3\n"),
			binaryPLY("binary_little_endian", binary.LittleEndian), binaryPLY("binary_big_endian", binary.BigEndian),
		},
		"stl": {textSTL, strings.ToUpper(textSTL), binarySTL(2), binarySTL(0)},
	}
}

func TestMeshFormats(t *testing.T) {
	want := [][3]float64{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0.5}}
	for format, files := range squares() {
		for i, data := range files {
			m, err := readMesh(data)
			if err != nil {
				t.Errorf("%s %d: %v", format, i, err)
				continue
			}
			var got [][3]float64
			for _, c := range m.Triangles {
				got = append(got, m.Vertices[c[0]], m.Vertices[c[1]], m.Vertices[c[2]])
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s %d: got %v", format, i, got)
			}
		}
	}
}

func TestBadMeshes(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for data, want := range map[string]string{
		"v 0 0 0\nf 1 1 1\nf 1 1 2\n":  "line 3: a face has vertex 2, but there are only 1",
		"v 0 0 0\nf 0 1 1\n":           "line 2: a face has vertex 0",
		"v 0 0 0\nf -2 1 1\n":          "line 2: a face has vertex -2",
		"v 0 0 0\nf 1 1":               "line 2: a face has 2 corners",
		"v 0 nan 0\n":                  "line 1: vertex 1 is not finite",
		"v 0 0 0\n":                    "no faces",
		"x,y\n1,2\n":                   "no mesh",
		"OFF\n2000000000 2000000000\n": "cut short",
		"solid\nvertex 0 0 0\n":        "cut short",
		binarySTL(4e9):                 "claims 4000000000 triangles, and holds 2",
		binarySTL(1):                   "holds more",
		meshPLY("ascii", "face 2000000000\nproperty list uint int vertex_index", squareText+"4000000000 0"): "cut short",
	} {
		if _, err := readMesh(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
		t.Errorf("false counts took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestConcaveFacesKeepTheirArea(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 4; n < 60; n++ {
		vertices, face, want := "", "f", 0.0
		radii := make([]float64, n)
		for i := range radii {
			radii[i] = float64(1 + random.IntN(4))
		}
		step := 2 * math.Pi / float64(n) * float64(1-2*(n%2))
		for i, r := range radii {
			vertices += fmt.Sprintln("v", r*math.Cos(step*float64(i)), 7, r*math.Sin(step*float64(i)))
			face, want = face+fmt.Sprint(" ", i+1), want+r*radii[(i+1)%n]*math.Abs(math.Sin(step))
		}
		m, err := readMesh(vertices + face)
		if err != nil {
			t.Fatal(err)
		}
		for _, corners := range m.Triangles {
			a, b, c := m.Vertices[corners[0]], m.Vertices[corners[1]], m.Vertices[corners[2]]
			want -= math.Abs((b[0]-a[0])*(c[2]-a[2]) - (b[2]-a[2])*(c[0]-a[0]))
		}
		if math.Abs(want) > 1e-9 || len(m.Triangles) != n-2 {
			t.Errorf("%d corners: %d triangles, whose area is off by %v", n, len(m.Triangles), want)
		}
	}
}

func fuzzMesh(f *testing.F, format string) {
	for _, seed := range squares()[format] {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		m, err := fuzzed(t, data).Mesh()
		if err != nil {
			return
		}
		for _, corners := range m.Triangles {
			for _, corner := range corners {
				if v := m.Vertices[corner]; math.IsNaN(v[0]*0 + v[1]*0 + v[2]*0) {
					t.Errorf("read the vertex %v", v)
				}
			}
		}
	})
}

func FuzzOBJ(f *testing.F)     { fuzzMesh(f, "obj") }
func FuzzOFF(f *testing.F)     { fuzzMesh(f, "off") }
func FuzzPLYMesh(f *testing.F) { fuzzMesh(f, "ply") }
func FuzzSTL(f *testing.F)     { fuzzMesh(f, "stl") }
