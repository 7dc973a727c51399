package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/output"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/search"
)

// A job is one run of a command: the flags that every command has, its inputs
// and its outputs. Files appear only if the command succeeds.
type job struct {
	ctx     context.Context
	cmd     *cobra.Command
	threads int             // -j, at least 1
	format  string          // from --format, else from -o's suffix, else the default
	reading corpora.Options // --encoding
	// out is standard output or the file of -o. Its errors stick, and are
	// reported at the end, so a write need be checked only to stop early.
	out *bufio.Writer

	outputPath        string
	header, wantStats bool
	headless          bool // the output continues another, which has any header
	layout            *rows.Layout
	began             time.Time
	stats             []string
	bar               *progress

	mutex     sync.Mutex
	inputs    []*corpora.Input
	read      map[uint64][]namedFile    // by output.Key
	replaced  map[uint64][]*output.File // likewise
	targets   map[string]bool
	saved     []*search.File
	files     []*output.File
	buffers   []*bufio.Writer
	stdout    fs.FileInfo // if results go there
	usedStdin atomic.Bool
	watching  sync.Once
}

// withJob gives cmd the flags of every command, and makes it call run. The
// command prints rows, or in one of the extra formats writes to job.out.
func withJob(cmd *cobra.Command, run func(j *job, args []string) error, extraFormats ...string) *cobra.Command {
	return withFormats(cmd, run, append([]string{"tsv", "csv", "jsonl"}, extraFormats...)...)
}

// withFormats is withJob for a command with formats of its own, the first being
// the default. With none, it has no --format.
func withFormats(cmd *cobra.Command, run func(j *job, args []string) error, formats ...string) *cobra.Command {
	j := &job{cmd: cmd}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&j.outputPath, "output", "o", "", "write to `FILE`, whole or not at all; its suffix picks format and compression")
	if len(formats) > 0 {
		flags.StringVar(&j.format, "format", formats[0], "print as `FORMAT`: "+oneOf(formats))
		flags.BoolVar(&j.header, "header", false, "name the columns in a first row")
		_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	}
	flags.StringVar(&j.reading.Encoding, "encoding", "", "read text in encoding `NAME`, such as windows-1252 (default UTF-8)")
	flags.IntVarP(&j.threads, "threads", "j", 0, "use `N` threads (default all)")
	flags.BoolVar(&j.wantStats, "stats", false, "report counts and times on standard error")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		j.ctx, j.began = cmd.Context(), time.Now()
		if err := j.start(formats); err != nil {
			return err
		}
		return j.finish(run(j, args))
	}
	return cmd
}

// mostThreads bounds -j, since commands keep scratch space for each thread.
const mostThreads = 1024

func (j *job) start(formats []string) error {
	j.read, j.replaced, j.targets = map[uint64][]namedFile{}, map[uint64][]*output.File{}, map[string]bool{}
	if j.threads < 0 {
		return fmt.Errorf("-j is %d; it must not be negative", j.threads)
	}
	j.threads = min(parallel.Threads(j.threads), mostThreads)
	j.reading.Serial = j.threads == 1
	// The collector, too, keeps to -j, with one thread spare for it and signals.
	if j.threads+1 < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(j.threads + 1)
	}
	if err := j.reading.Validate(); err != nil {
		return fmt.Errorf("--encoding: %w", err)
	}
	if err := j.chooseFormat(formats); err != nil {
		return err
	}
	if j.outputPath == "" || j.outputPath == "-" || j.outputPath == "/dev/stdout" {
		j.outputPath = ""
		j.stdout, _ = os.Stdout.Stat()
		j.out = bufio.NewWriterSize(standardOutput{j}, bufferBytes)
		return nil
	}
	var err error
	j.out, err = j.create(j.outputPath)
	return err
}

func (j *job) chooseFormat(formats []string) error {
	if len(formats) == 0 {
		return nil
	}
	suffix := strings.TrimPrefix(output.Suffix(j.outputPath), ".")
	switch suffix {
	case "ndjson":
		suffix = "jsonl"
	case "xlsx", "xls", "ods":
		return fmt.Errorf("cannot write %s: no workbook is written; name a .csv file, which spreadsheets open", j.outputPath)
	}
	foreign := strings.Fields("json parquet npy fvecs ply sam bam cram paf fa fasta fq fastq html svg png pdf")
	switch {
	case j.given("format"):
	case slices.Contains(formats, suffix):
		j.format = suffix
	case slices.Contains(foreign, suffix) && !j.given("unique"): // which keeps the input's format
		return fmt.Errorf("cannot write %s: the output is %s; use that suffix, or say --format", j.outputPath, oneOf(formats))
	}
	if j.format = strings.ToLower(j.format); !slices.Contains(formats, j.format) {
		return fmt.Errorf("--format is %q; use %s", j.format, oneOf(formats))
	}
	return nil
}

// given reports whether the user set the flag with this long name.
func (j *job) given(flag string) bool { return j.cmd.Flags().Changed(flag) }

// atMostOne refuses any two of the flags together.
func (j *job) atMostOne(flags ...string) error {
	if given := slices.DeleteFunc(flags, func(flag string) bool { return !j.given(flag) }); len(given) > 1 {
		return fmt.Errorf("give --%s or --%s, not both", given[0], given[1])
	}
	return nil
}

// collectOften keeps the heap near what is in use, unless GOGC says otherwise.
// It is mostly arrays without pointers, which cost nothing to collect.
func collectOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(15)
	}
}

// finish commits the outputs or, after an error, removes them.
func (j *job) finish(err error) error {
	j.bar.stop()
	for _, in := range j.inputs {
		_ = in.Close()
	}
	for _, file := range j.saved {
		err = cmp.Or(file.Err(), err)
	}
	if err == nil || errors.Is(err, errFound) {
		if failed := j.commit(); failed != nil && (err == nil || !errors.Is(failed, errClosedPipe)) {
			err = failed
		} else if j.wantStats {
			j.stat("elapsed", time.Since(j.began).Round(time.Microsecond))
			j.note("%s", strings.Join(j.stats, "\n"))
		}
	} else if j.outputPath == "" {
		_ = j.out.Flush() // so that the last row is whole
	}
	j.abort()
	if errors.Is(err, errClosedPipe) {
		if at := slices.IndexFunc(j.files, func(f *output.File) bool { return f.Target() != "" }); at >= 0 {
			return fmt.Errorf("%s was not written: %s", j.files[at].Path(), errClosedPipe.Error())
		}
	}
	return err
}

// note prints a line on standard error.
func (j *job) note(format string, args ...any) {
	j.bar.aside(func() { fmt.Fprintf(os.Stderr, format+"\n", args...) })
}

// stat adds a line to what --stats prints at the end.
func (j *job) stat(name string, value any) {
	if j.wantStats {
		j.stats = append(j.stats, fmt.Sprintf("%s: %v", name, value))
	}
}
