package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// declarations is the fixture that declares what a page's Go snippets assume.
const declarations = "snippets.go"

type goPackage struct {
	ImportPath, Name, Dir, Doc, Export string
	TestGoFiles, XTestGoFiles          []string
}

// publicPackages returns the packages that a user can import, of those that go
// list finds with these arguments.
func publicPackages(t *testing.T, args ...string) []goPackage {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	list := exec.Command("go", append([]string{"list", "-json"}, args...)...)
	list.Dir, list.Stderr = repository, os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var packages []goPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if p.Name != "main" && !strings.Contains(p.ImportPath+"/", "/internal/") {
			packages = append(packages, p)
		}
	}
	return packages
}

func TestManualPackages(t *testing.T) {
	for _, p := range publicPackages(t, "./...") {
		if !strings.HasPrefix(p.Doc, "Package "+p.Name+" ") {
			t.Errorf("%s has no package comment", p.ImportPath)
		}
		var files []*ast.File
		for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		if !slices.ContainsFunc(doc.Examples(files...), func(e *doc.Example) bool { return e.Output != "" }) {
			t.Errorf("%s has no example with an output", p.ImportPath)
		}
	}
}

// TestManualSnippets checks the types of each Go block: a whole file, or else
// statements in a function that has a ctx and returns an error.
func TestManualSnippets(t *testing.T) {
	exports := map[string]string{}
	imports := ""
	for _, p := range publicPackages(t, "-export", "./...", "bytes", "context", "errors", "fmt", "io", "log", "math", "os", "slices", "strings", "time") {
		exports[p.ImportPath] = p.Export
		imports += fmt.Sprintf("import %q\n", p.ImportPath)
	}
	positions := token.NewFileSet()
	compiled := importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, p := range readPages(t) {
		assumed := ""
		for _, file := range fixtures(t, p.name) {
			if file.Name == declarations {
				assumed += string(file.Data)
			}
		}
		for _, b := range p.blocks {
			if b.language != "go" {
				continue
			}
			source := fmt.Sprintf("//line %s:%d\n%s", p.name, b.line, b.text)
			whole := strings.HasPrefix(b.text, "package ")
			if !whole {
				source = fmt.Sprintf("package p\n%sfunc _(ctx context.Context) (err error) {\n//line %s:1\n%s{\n%s}\nreturn\n}", imports, declarations, assumed, source)
			}
			file, err := parser.ParseFile(positions, "", source, 0)
			if err != nil {
				t.Error(err)
				continue
			}
			config := types.Config{Importer: compiled, Error: func(err error) {
				fault, _ := errors.AsType[types.Error](err)
				if unused := fault.Soft && strings.Contains(fault.Msg, "and not used"); whole || !unused {
					t.Error(err)
				}
			}}
			_, _ = config.Check("p", positions, []*ast.File{file}, nil) // Error has had every fault
		}
	}
}
