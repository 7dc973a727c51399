// Package publish writes the benchmarks' results into the docs: the tables of
// docs/benchmarks.md, and the README's headline ratios with their chart. It
// replaces what lies between <!-- begin NAME --> and <!-- end NAME -->, and
// leaves the prose.
package publish

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
)

// ResultsFile holds every published figure. The path is from the repository's root.
const ResultsFile = "bench/results.json"

// Rewrite brings the docs under root up to date with [ResultsFile].
func Rewrite(root string) error {
	files, err := render(root)
	if err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// render returns what each file should hold.
func render(root string) (map[string]string, error) {
	results, err := harness.ReadResults(filepath.Join(root, ResultsFile))
	if err != nil {
		return nil, err
	}
	ratios, err := measureHeadlines(results)
	if err != nil {
		return nil, err
	}
	files := map[string]string{"docs/pictures/speed.svg": chart(ratios)}
	for name, parts := range map[string]map[string]string{
		"README.md": {"headlines": headlineTable(ratios)},
		"docs/benchmarks.md": {
			"machines":   "- " + strings.Join(machines(allCases(results)), "\n- ") + "\n",
			"overview":   overview(results),
			"shortfalls": shortfalls(results),
			"suites":     suiteSections(results),
		},
	} {
		page, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return nil, err
		}
		if files[name], err = fill(string(page), parts); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return files, nil
}

func fill(page string, parts map[string]string) (string, error) {
	for name, text := range parts {
		begin, end := "<!-- begin "+name+" -->", "<!-- end "+name+" -->"
		before, rest, _ := strings.Cut(page, begin)
		_, after, ok := strings.Cut(rest, end)
		if !ok {
			return "", fmt.Errorf("no %s is followed by %s", begin, end)
		}
		page = before + begin + "\n\n" + text + "\n" + end + after
	}
	return page, nil
}
