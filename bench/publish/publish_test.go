package publish

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDocsShowTheResults(t *testing.T) {
	const root = "../.."
	files, err := render(root)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(root, name)); string(got) != want {
			t.Errorf("%s differs from %s: run go run . -rewrite in bench", name, ResultsFile)
		}
	}
}

func TestFillLeavesTheProse(t *testing.T) {
	got, err := fill("a\n<!-- begin x -->old<!-- end x -->\nb", map[string]string{"x": "new\n"})
	if want := "a\n<!-- begin x -->\n\nnew\n\n<!-- end x -->\nb"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := fill("<!-- begin x --> prose", map[string]string{"x": ""}); err == nil {
		t.Error("a part with no end was filled")
	}
}

func TestSpanRoundsDown(t *testing.T) {
	for want, ratios := range map[string][]float64{"1.9–17×": {17.9, 1.98}, "0.99–1200×": {0.995, 1290}, "2×": {2, 2.04}} {
		if got := span(ratios); got != want {
			t.Errorf("span(%v) = %s, want %s", ratios, got, want)
		}
	}
}
