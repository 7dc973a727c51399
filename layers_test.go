package fuzzy_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the top-level folders from the highest down. "." is this package.
var layers = [][]string{
	{"cmd"},
	{"spell", "dedup", "dna", "geo"},
	{"."},
	{"cluster", "indexes"},
	{"sieve", "fst", "bktree", "vptree", "gnat", "mtree", "balltree", "covertree", "aesa", "euclid"},
	{"metrics"},
	{"search"},
	{"corpora"},
	{"kernels"},
}

func layerOf(pkg string) int {
	top, _, _ := strings.Cut(pkg, "/")
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, top) })
}

// moduleImports returns what each package imports of this module, tests and programs apart.
func moduleImports(t *testing.T) map[string][]string {
	const module = "github.com/fuzzy/fuzzy"
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "bench", "_asm", "testdata"}, entry.Name()) {
			return fs.SkipDir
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
	imports := moduleImports(t)
	for pkg := range imports {
		if strings.HasPrefix(pkg, "internal/") {
			continue
		}
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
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
