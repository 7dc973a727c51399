package main

// The tests named Manual hold README.md, docs/ and each --help to the product.
// docs/development.md tells authors how. This file reads the pages and their
// fixtures.

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const repository = "../.."

type page struct {
	name   string  // from the repository's root
	prose  string  // all that is outside fences
	blocks []block // in order
}

// A block is fenced text, or a span of code that starts with "fuzzy ".
type block struct {
	line     int
	language string // "span" for a span
	text     string
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func readPages(t *testing.T) []page {
	var pages []page
	for _, folder := range []string{".", "docs"} {
		names, _ := filepath.Glob(filepath.Join(repository, folder, "*.md"))
		if len(names) == 0 {
			t.Fatalf("%s has no pages", folder)
		}
		for _, name := range names {
			pages = append(pages, readPage(t, path.Join(folder, filepath.Base(name))))
		}
	}
	return pages
}

var commandSpan = regexp.MustCompile("`(fuzzy [^`]+)`")

func readPage(t *testing.T, name string) page {
	p := page{name: name}
	var open *block
	var indent string
	for i, line := range strings.SplitAfter(readFile(t, name), "\n") {
		before, language, fence := strings.Cut(line, "```")
		fence = fence && strings.TrimSpace(before) == ""
		switch {
		case fence && open == nil:
			open, indent = &block{line: i + 2, language: strings.TrimSpace(language)}, before
		case fence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.text += strings.TrimPrefix(line, indent)
		case strings.HasPrefix(line, "    "):
			p.blocks = append(p.blocks, block{i + 1, "text", line})
			fallthrough
		default:
			p.prose += line
			for _, span := range commandSpan.FindAllStringSubmatch(line, -1) {
				p.blocks = append(p.blocks, block{i + 1, "span", span[1]})
			}
		}
	}
	if open != nil {
		t.Fatalf("%s:%d: the block does not end", name, open.line)
	}
	return p
}

// fixtures returns the files of every archive whose comment has a line "for:"
// that names this page or top-level command.
func fixtures(t *testing.T, name string) []txtar.File {
	var files []txtar.File
	paths, _ := filepath.Glob("testdata/manual/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(archive.Comment)) {
			if names, ok := strings.CutPrefix(line, "for:"); ok && slices.Contains(strings.Fields(names), name) {
				files = append(files, archive.Files...)
			}
		}
	}
	return files
}

// anchors returns the names that GitHub gives to a page's headings.
func (p page) anchors() []string {
	var names []string
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(p.prose, -1) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestManualLinks(t *testing.T) {
	readme := readFile(t, "README.md")
	for _, p := range readPages(t) {
		if p.name != "README.md" && !strings.Contains(readme, "]("+p.name+")") {
			t.Errorf("README.md does not link to %s", p.name)
		}
		prose := regexp.MustCompile("`[^`]*`").ReplaceAllString(p.prose, "")
		for _, match := range regexp.MustCompile(`\]\(([^)\s]+)\)`).FindAllStringSubmatch(prose, -1) {
			link, err := url.Parse(match[1])
			if err != nil {
				t.Errorf("%s: %v", p.name, err)
				continue
			}
			if link.IsAbs() {
				continue
			}
			target := p.name
			if link.Path != "" {
				target = path.Join(path.Dir(p.name), link.Path)
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", p.name, link)
			} else if link.Fragment != "" && !slices.Contains(readPage(t, target).anchors(), link.Fragment) {
				t.Errorf("%s links to %s, which is no heading", p.name, link)
			}
		}
	}
}
