package harness

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
)

// Results are the latest figures of each case, in the order of the suites.
type Results []SuiteResult

// A SuiteResult is what a [Suite] measured.
type SuiteResult struct {
	Name  string       `json:"suite"`
	About string       `json:"about"`
	Cases []CaseResult `json:"cases"`
}

// A CaseResult is what one run of a [Case] measured.
type CaseResult struct {
	Name    string `json:"case"`
	Machine string `json:"machine"`
	Date    string `json:"date"`
	Rows    []Row  `json:"rows"`
}

// ReadResults reads a file that the harness wrote.
func ReadResults(path string) (Results, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var results Results
	err = json.Unmarshal(data, &results)
	return results, err
}

// keep puts one case into the file at path, unless it failed or measured nothing.
func keep(path string, suites []Suite, suite string, c CaseResult) error {
	measured := slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Ours != nil })
	if !measured || slices.ContainsFunc(c.Rows, Row.wrong) {
		return nil
	}
	old, err := ReadResults(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := json.MarshalIndent(old.with(suites, suite, c), "", "\t")
	if err != nil {
		return err
	}
	data = regexp.MustCompile(`\n\t{6,}|\n\t{5}(\})`).ReplaceAll(data, []byte("$1")) // a row a line
	return os.WriteFile(path, append(data, '\n'), 0o666)
}

// with replaces one case, and drops those that its suite no longer has.
func (old Results) with(suites []Suite, suite string, fresh CaseResult) Results {
	var results Results
	for _, s := range suites {
		var result SuiteResult
		if at := slices.IndexFunc(old, func(r SuiteResult) bool { return r.Name == s.Name }); at >= 0 {
			result = old[at]
		}
		if s.Name == suite {
			known := append([]CaseResult{fresh}, result.Cases...)
			result = SuiteResult{Name: s.Name, About: s.About}
			for _, c := range s.Cases {
				if at := slices.IndexFunc(known, func(r CaseResult) bool { return r.Name == c.Name }); at >= 0 {
					result.Cases = append(result.Cases, known[at])
				}
			}
		}
		if len(result.Cases) > 0 {
			results = append(results, result)
		}
	}
	return results
}
