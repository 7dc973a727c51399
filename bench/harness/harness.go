// Package harness is what the benchmark suites share: installing peers and
// data, timing processes and functions on one thread, and reporting.
//
// A case gets a [B], whose methods end the case when they fail, as those of
// testing.B do:
//
//	func align(b *harness.B) {
//		peer := b.CompileCpp("edlib", edlibSource, "-ledlib")
//		ours := b.Best(3, b.Fuzzy("dna", "align", a, z))
//		theirs := b.Best(3, harness.Command(peer, a, z))
//		b.Compare(harness.Comparison{
//			What: "1 kb, 1% apart", Peer: "edlib", Target: 2,
//			Ours: harness.Time(ours.Wall, pairs), Theirs: harness.Time(theirs.Wall, pairs),
//			Answers: harness.Agree(b.SameFiles(ours.Output, theirs.Output)),
//		})
//	}
package harness

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// A Suite is the benchmarks of one part of the product.
type Suite struct {
	Name  string
	About string // a paragraph above its table: the data, and what is timed
	Needs Needs
	Cases []Case
}

// A Case can run by itself, and reports any number of rows.
type Case struct {
	Name string
	Run  func(b *B)
}

// Options are the flags of the bench command.
type Options struct {
	Data, Baseline, Fuzzy, Cache, JSON string
	Runs                               int
	Prepare, List                      bool
}

// A B is one running case. Its methods belong to the case's own goroutine.
type B struct {
	options  *Options
	suite    *Suite
	name     string
	scratch  string
	commands int
	rows     []Row
}

// Run runs the cases that patterns choose, each SUITE or SUITE/REGEXP, or else
// all of them, and writes the report to w.
func Run(w io.Writer, all []Suite, patterns []string, o Options) error {
	suites, err := choose(all, patterns)
	if err != nil {
		return err
	}
	if o.List {
		for _, s := range suites {
			for _, c := range s.Cases {
				fmt.Fprintf(w, "%s/%s\n", s.Name, c.Name)
			}
		}
		return nil
	}
	if err := o.prepare(suites); err != nil || o.Prepare {
		return err
	}
	machine, date := describeMachine(), time.Now().UTC().Format(time.DateOnly)
	fmt.Fprintf(w, "%s. One thread unless a row says otherwise. A ratio above 1 is in fuzzy's favour.\n", machine)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var results []CaseResult
	for _, s := range suites {
		first := len(results)
		for _, c := range s.Cases {
			result := CaseResult{Name: c.Name, Machine: machine, Date: date, Rows: runCase(&o, &s, c)}
			if results = append(results, result); o.JSON != "" {
				if err := keep(o.JSON, all, s.Name, result); err != nil {
					return err
				}
			}
		}
		fmt.Fprintf(w, "\n## %s\n\n%s\n\n%s", s.Name, s.About, Table(results[first:]))
	}
	skips := CountRows(results, func(r Row) bool { return r.Verdict == skipped })
	fmt.Fprintf(w, "\nTargets met: %s. Cases skipped: %d.\n", TargetsMet(results), skips)
	if n := CountRows(results, Row.wrong); n > 0 {
		return fmt.Errorf("%d rows failed, or had answers that differed", n)
	}
	return nil
}

func choose(suites []Suite, patterns []string) ([]Suite, error) {
	if len(patterns) == 0 {
		return suites, nil
	}
	var chosen []Suite
	for _, pattern := range patterns {
		name, expression, _ := strings.Cut(pattern, "/")
		matcher, err := regexp.Compile(expression)
		if err != nil {
			return nil, err
		}
		var s Suite
		if at := slices.IndexFunc(suites, func(s Suite) bool { return s.Name == name }); at >= 0 {
			s = suites[at]
		}
		s.Cases = slices.DeleteFunc(slices.Clone(s.Cases), func(c Case) bool { return !matcher.MatchString(c.Name) })
		if len(s.Cases) == 0 {
			return nil, fmt.Errorf("no case matches %q; -list names them", pattern)
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}

func runCase(o *Options, s *Suite, c Case) []Row {
	b := &B{options: o, suite: s, name: c.Name}
	began := time.Now()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if fault := recover(); fault != nil {
				b.Logf("%s", debug.Stack())
				b.add(Row{What: c.Name, Verdict: failed, Note: fmt.Sprint(fault)})
			}
		}()
		var err error
		b.scratch, err = os.MkdirTemp("", "fuzzy-bench-")
		b.Check(err)
		defer os.RemoveAll(b.scratch)
		c.Run(b)
	}()
	<-done
	b.Logf("took %v", time.Since(began).Round(time.Millisecond))
	return b.rows
}

// Logf prints a line on standard error.
func (b *B) Logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s/%s: %s\n", b.suite.Name, b.name, fmt.Sprintf(format, args...))
}

// Check ends the case as failed if err is not nil.
func (b *B) Check(err error) {
	if err != nil {
		b.Fatalf("%v", err)
	}
}

// Fatalf ends the case as failed.
func (b *B) Fatalf(format string, args ...any) { b.end(failed, fmt.Sprintf(format, args...)) }

// Skip ends the case, and says why in the report.
func (b *B) Skip(why string) { b.end(skipped, why) }

func (b *B) end(verdict, note string) {
	b.add(Row{What: b.name, Verdict: verdict, Note: note})
	runtime.Goexit()
}

// AllThreads lets f use every processor, where a case otherwise has one.
func (b *B) AllThreads(f func()) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU()))
	f()
}
