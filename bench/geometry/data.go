package geometry

import (
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/euclid"
)

func open(b *harness.B, path string) *corpora.Input {
	in, err := corpora.Open(path, corpora.Options{})
	b.Check(err)
	return in
}

// shuffled puts real data in random order, so that its last rows are fair queries.
func shuffled(points euclid.Points[float64]) euclid.Points[float64] {
	mixed := euclid.Points[float64]{Dims: points.Dims}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(points.Len()) {
		mixed.Coords = append(mixed.Coords, points.At(i)...)
	}
	return mixed
}

// buildings returns so many copies of one laser scan, side by side.
func buildings(b *harness.B, copies int) euclid.Points[float32] {
	archive := b.PackageFile("libcgal-demo", "data.tar.gz")
	in := open(b, b.Run(harness.Command("tar", "-xzOf", archive, "--wildcards", "*points_3/building.ply")).Output)
	defer in.Close()
	p, err := in.Points(corpora.PointOptions{})
	b.Check(err)
	const frontage = 20
	street := euclid.Points[float64]{Dims: 3}
	for i := range copies {
		for point := range slices.Chunk(p.Float64, 3) {
			street.Coords = append(street.Coords, point[0]+frontage*float64(i), point[1], point[2])
		}
	}
	return euclid.Convert[float32](shuffled(street))
}

func cities(b *harness.B) euclid.Points[float64] {
	places := euclid.Points[float64]{Dims: 2}
	for _, line := range b.ReadLines(b.PackageFile("libtimezonemap-data", "cities15000.txt")) {
		for _, cell := range strings.Split(line, "\t")[4:6] {
			degrees, err := strconv.ParseFloat(cell, 64)
			b.Check(err)
			places.Coords = append(places.Coords, degrees)
		}
	}
	return shuffled(places)
}

const fashionQueries = 1000

// fashion returns the images of some sets: train, with 60,000, and t10k.
func fashion(b *harness.B, sets ...string) euclid.Points[float32] {
	const header, pixels = 16, 28 * 28
	images := euclid.Points[float32]{Dims: pixels}
	for _, set := range sets {
		in := open(b, b.PackageFile("dataset-fashion-mnist", set+"-images-idx3-ubyte.gz"))
		data, err := io.ReadAll(in)
		b.Check(err)
		b.Check(in.Close())
		images.Coords = slices.Grow(images.Coords, len(data))
		for _, pixel := range data[header:] {
			images.Coords = append(images.Coords, float32(pixel))
		}
	}
	return images
}

// fashionAndQueries returns the training images, and then some of the test images.
func fashionAndQueries(b *harness.B) euclid.Points[float32] {
	return fashion(b, "train", "t10k").Slice(0, 60_000+fashionQueries)
}

func fashion784(b *harness.B) { flat(b, fashionAndQueries(b), fashionQueries) }

func fashion64(b *harness.B) {
	flat(b, euclid.Convert[float32](reduce(b, fashionAndQueries(b), 64)), fashionQueries)
}
