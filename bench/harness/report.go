package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/fuzzy/fuzzy/kernels"
)

type report struct {
	Machine string `json:"machine"`
	Date    string `json:"date"`
	Rows    []Row  `json:"rows"`
}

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

func printTable(w io.Writer, s *Suite, rows []Row) {
	fmt.Fprintf(w, "\n## %s\n\n", s.Name)
	if s.About != "" {
		fmt.Fprintf(w, "%s\n\n", s.About)
	}
	fmt.Fprintln(w, "| Case | fuzzy | Peer | Peer's figure | Ratio | Target | Result | Answers | Note |")
	fmt.Fprintln(w, "|---|--:|---|--:|--:|--:|---|---|---|")
	for _, r := range rows {
		fmt.Fprintln(w, r.markdown())
	}
}

func (r *Row) markdown() string {
	var ours, theirs, ratio string
	if r.Ours != nil {
		ours = r.Ours.String()
	}
	if r.Theirs != nil {
		theirs, ratio = r.Theirs.String(), threeDigits(r.Ratio)+"×"
	}
	cells := []string{r.What, ours, r.Peer, theirs, ratio, r.Target, r.Verdict, string(r.Answers), r.Note}
	for i, cell := range cells {
		cells[i] = strings.NewReplacer("|", `\|`, "\n", " ").Replace(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// summarize prints the totals, and returns an error if a result cannot be trusted.
func (r *report) summarize(w io.Writer) error {
	counts, different := make(map[string]int), 0
	for _, row := range r.Rows {
		if counts[row.Verdict]++; row.Answers == Different {
			different++
		}
	}
	fmt.Fprintf(w, "\nTargets met: %d of %d. Cases skipped: %d.\n", counts[met], counts[met]+counts[missed], counts[skipped])
	if counts[failed]+different > 0 {
		return fmt.Errorf("%d cases failed, and the answers differed in %d rows", counts[failed], different)
	}
	return nil
}

func (r *report) save(path string) error {
	data, err := json.MarshalIndent(r, "", "\t")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o666)
}
