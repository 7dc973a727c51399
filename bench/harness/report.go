package harness

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/fuzzy/fuzzy/kernels"
)

func describeMachine() string {
	return fmt.Sprintf("%s, %d cores, %s kernels, %s %s/%s",
		processor(), runtime.NumCPU(), kernels.Active(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return "An unnamed processor"
}

// Table returns every row of some cases as Markdown.
func Table(cases []CaseResult) string {
	table := "| Case | Measured | fuzzy | Peer | Peer's figure | Ratio | Target | Answers | Note |\n" +
		"|---|---|--:|---|--:|--:|---|---|---|\n"
	for _, c := range cases {
		name := "`" + c.Name + "`"
		for _, r := range c.Rows {
			table += TableRow(append([]string{name}, r.cells()...)...)
			name = ""
		}
	}
	return table
}

// TableRow returns one line of a Markdown table.
func TableRow(cells ...string) string {
	escape := strings.NewReplacer("|", `\|`, "\n", " ")
	line := "|"
	for _, cell := range cells {
		line += " " + escape.Replace(cell) + " |"
	}
	return line + "\n"
}

func (r Row) cells() []string {
	var ours, theirs string
	if r.Ours != nil {
		ours = r.Ours.String()
	}
	if r.Theirs != nil {
		theirs = r.Theirs.String()
	}
	return []string{r.What, ours, r.Peer, theirs, r.Times(), strings.TrimSpace(r.Target + " " + r.Verdict), string(r.Answers), r.Note}
}

// Times returns the ratio, such as "2.12×", or "" if the row has no peer.
func (r Row) Times() string {
	if r.Theirs == nil {
		return ""
	}
	return threeDigits(r.Ratio) + "×"
}

// Missed reports whether the row falls short of its target.
func (r Row) Missed() bool { return r.Verdict == missed }

// Behind reports whether another program did better.
func (r Row) Behind() bool { return r.Theirs != nil && !r.Itself && r.Ratio < 1 }

func (r Row) wrong() bool { return r.Verdict == failed || r.Answers == Different }

// CountRows returns how many rows of some cases pass a test.
func CountRows(cases []CaseResult, test func(Row) bool) int {
	n := 0
	for _, c := range cases {
		for _, r := range c.Rows {
			if test(r) {
				n++
			}
		}
	}
	return n
}

// TargetsMet returns a count such as "40 of 42".
func TargetsMet(cases []CaseResult) string {
	n := CountRows(cases, func(r Row) bool { return r.Verdict == met })
	return fmt.Sprintf("%d of %d", n, n+CountRows(cases, Row.Missed))
}
