package geo_test

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/bvh"
	"github.com/fuzzy/fuzzy/geo"
)

func TestEveryStructureIsDrawn(t *testing.T) {
	uniform := corpora.UniformPoints[float64](200, 2, 1)
	for name, input := range map[string]euclid.Points[float64]{
		"points": {Dims: 2, Coords: uniform}, "segments": {Dims: 4, Coords: uniform},
		"nothing": {}, "one place": {Dims: 2, Coords: slices.Repeat([]float64{3, 4}, 50)}, "a line": {Dims: 2, Coords: []float64{0, 0, 1, 0, 5, 0}},
	} {
		for _, index := range geo.DrawNames() {
			var svg bytes.Buffer
			if err := geo.Draw(t.Context(), &svg, input, geo.DrawOptions{Index: index}); err != nil {
				t.Errorf("%s of %s: %v", index, name, err)
				continue
			}
			text := svg.String()
			if err := xml.Unmarshal(svg.Bytes(), new(struct{})); err != nil || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("%s of %s is malformed: %v", index, name, err)
			}
			if paths := strings.Count(text, "<path"); input.Len() >= 100 && paths < 6 {
				t.Errorf("%s of %s has only %d paths", index, name, paths)
			}
		}
	}
}

func TestRenderShowsTheMeshAtAnyScale(t *testing.T) {
	var first []uint8
	for threads, size := range []float64{1, 0x1p-60, 0x1p60} {
		mesh := bvh.Mesh{Vertices: []bvh.Vector{{-size, 0, 0}, {size, 0, 0}, {0, size, 0}}, Triangles: [][3]int32{{0, 1, 2}}}
		picture, err := geo.Render(t.Context(), mesh, geo.RenderOptions{Width: 40, Height: 30, Tilt: 20, Threads: threads + 1})
		if err != nil {
			t.Fatal(err)
		}
		if middle, corner := picture.RGBAAt(20, 15), picture.RGBAAt(0, 0); middle.R < middle.B+40 || corner.B < 200 {
			t.Errorf("size %v: the middle is %v and the corner %v", size, middle, corner)
		}
		if first == nil {
			first = picture.Pix
		} else if !bytes.Equal(first, picture.Pix) {
			t.Errorf("size %v gives another picture", size)
		}
	}
}
