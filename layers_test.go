package fuzzy_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// readLayers numbers the top-level folders by their row in the architecture's
// table of layers, from the top. "." is this package.
func readLayers(t *testing.T) map[string]int {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Layers")
	section, _, _ = strings.Cut(section, "\n## ")
	layers := map[string]int{}
	for i, row := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(section, -1) {
		for _, name := range regexp.MustCompile("`(\\w+)[^`]*`").FindAllStringSubmatch(row, -1) {
			layers[name[1]] = i + 1
		}
	}
	layers["."] = layers["fuzzy"]
	return layers
}

// moduleImports returns what each package imports of this module, tests and programs apart.
func moduleImports(t *testing.T) map[string][]string {
	const module = "github.com/fuzzy/fuzzy"
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "bench", "_asm", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".s") && !strings.HasPrefix(filepath.ToSlash(path), "kernels/") {
			t.Errorf("%s is assembly outside kernels", path)
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil || file.Name.Name == "main" {
			return err
		}
		pkg := filepath.ToSlash(filepath.Dir(path))
		imports[pkg] = slices.Clip(imports[pkg])
		for _, spec := range file.Imports {
			if rest, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ok {
				imports[pkg] = append(imports[pkg], filepath.ToSlash(filepath.Clean("."+rest)))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func TestImportsPointDownTheLayers(t *testing.T) {
	imports, layers := moduleImports(t), readLayers(t)
	layerOf := func(pkg string) int {
		top, _, _ := strings.Cut(pkg, "/")
		return layers[top]
	}
	for pkg := range imports {
		if strings.HasPrefix(pkg, "internal/") {
			continue
		}
		if layerOf(pkg) == 0 {
			t.Errorf("%s is in no layer of docs/architecture.md", pkg)
		}
		// An internal package is in the layer of whoever imports it.
		for reached, i := slices.Clone(imports[pkg]), 0; i < len(reached); i++ {
			if other := reached[i]; !strings.HasPrefix(other, "internal/") {
				if layerOf(other) < layerOf(pkg) {
					t.Errorf("%s imports %s, which is above it", pkg, other)
				}
			} else if !slices.Contains(reached[:i], other) {
				reached = append(reached, imports[other]...)
			}
		}
	}
}
