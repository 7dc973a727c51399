package harness

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestKeepReplacesOnlyWhatWasMeasured(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.json")
	suites := []Suite{{Name: "s", Cases: []Case{{Name: "a"}, {Name: "b"}}}, {Name: "t", Cases: []Case{{Name: "a"}}}}
	step := func(suite, name string, row Row, want string) {
		t.Helper()
		if err := keep(path, suites, suite, CaseResult{Name: name, Rows: []Row{row}}); err != nil {
			t.Fatal(err)
		}
		results, err := ReadResults(path)
		got := ""
		for _, s := range results {
			for _, c := range s.Cases {
				got += fmt.Sprintf("%s/%s=%v ", s.Name, c.Name, c.Rows[0].Ours.Value)
			}
		}
		if err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	step("t", "a", Row{Ours: &Quantity{Value: 1}}, "t/a=1 ")
	step("s", "b", Row{Ours: &Quantity{Value: 2}}, "s/b=2 t/a=1 ")
	step("s", "a", Row{Ours: &Quantity{Value: 3}}, "s/a=3 s/b=2 t/a=1 ")
	step("s", "b", Row{Ours: &Quantity{Value: 4}}, "s/a=3 s/b=4 t/a=1 ")
	step("s", "b", Row{Verdict: skipped}, "s/a=3 s/b=4 t/a=1 ")
	step("s", "b", Row{Ours: &Quantity{Value: 5}, Answers: Different}, "s/a=3 s/b=4 t/a=1 ")
	suites[0].Cases = suites[0].Cases[1:]
	step("s", "b", Row{Ours: &Quantity{Value: 6}}, "s/b=6 t/a=1 ")
}
