package spark

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
)

const localMode = "local[2]"

// A run is what one spark-submit did.
type run struct {
	wall     time.Duration
	output   string // a file with its parts end to end
	shuffled int64  // bytes written, in all stages
	mostRead int64  // from a shuffle, by one task
}

func withSpark(b *harness.B, args ...string) harness.Cmd {
	path := "PATH=" + b.Conda("bin") + string(filepath.ListSeparator) + os.Getenv("PATH")
	cmd := harness.Command(append([]string{"env", path, "SPARK_LOCAL_IP=127.0.0.1"}, args...)...)
	cmd.AllThreads = true
	return cmd
}

// submit runs a job that writes the folder out.
func submit(b *harness.B, master, out string, settings []string, job ...string) run {
	events := out + ".events"
	b.Check(os.Mkdir(events, 0o777))
	args := []string{"spark-submit", "--master", master}
	for _, setting := range append([]string{
		"spark.ui.enabled=false", "spark.log.level=WARN", "spark.local.dir=" + out + ".scratch",
		"spark.eventLog.enabled=true", "spark.eventLog.compress=false", "spark.eventLog.rolling.enabled=false", "spark.eventLog.dir=" + events,
	}, settings...) {
		args = append(args, "--conf", setting)
	}
	r := run{wall: b.Run(withSpark(b, append(args, job...)...)).Wall}
	r.output = b.WriteFile(filepath.Base(out)+".tsv", concatenate(b, out, "part-*"))
	for line := range bytes.Lines(concatenate(b, events, "[^.]*")) {
		var event struct {
			Task struct {
				Write struct {
					Bytes int64 `json:"Shuffle Bytes Written"`
				} `json:"Shuffle Write Metrics"`
				Read struct {
					Local  int64 `json:"Local Bytes Read"`
					Remote int64 `json:"Remote Bytes Read"`
				} `json:"Shuffle Read Metrics"`
			} `json:"Task Metrics"`
		}
		b.Check(json.Unmarshal(line, &event))
		r.shuffled += event.Task.Write.Bytes
		r.mostRead = max(r.mostRead, event.Task.Read.Local+event.Task.Read.Remote)
	}
	return r
}

func concatenate(b *harness.B, folder, pattern string) (all []byte) {
	paths, err := filepath.Glob(filepath.Join(folder, pattern))
	b.Check(err)
	for _, path := range paths {
		all = append(all, b.ReadFile(path)...)
	}
	return all
}

// A dedupRun is a run of the product's job.
type dedupRun struct {
	run
	peakBytes int64 // of the binary, in any task
	answers   harness.Answers
}

// deduplicate runs the job, and compares its rows with those of one machine.
func deduplicate(b *harness.B, master, corpus string, settings []string, flags ...string) dedupRun {
	out := b.Temp(filepath.Base(corpus) + strings.Join(flags, "") + ".out")
	measured := b.WriteFile("measured", fmt.Appendf(nil, "#!/bin/sh\nexec env time -q -a -f %%M -o '%s.peaks' '%s' \"$@\"\n", out, b.Fuzzy().Args[0]))
	flags = append([]string{corpus, "--id", "id"}, flags...)
	driver := filepath.Join(harness.Root(), "deploy", "spark", "dedup.py")
	r := dedupRun{run: submit(b, master, out, settings, slices.Concat([]string{driver, "--fuzzy", measured, "-o", out}, flags)...)}
	for _, line := range b.ReadLines(out + ".peaks") {
		kilobytes, err := strconv.ParseInt(line, 10, 64)
		b.Check(err)
		r.peakBytes = max(r.peakBytes, kilobytes<<10)
	}
	alone := b.Fuzzy(append([]string{"dedup", "docs"}, flags...)...)
	alone.AllThreads = true
	r.answers = harness.Agree(b.SameFiles(r.output, b.Run(alone).Output))
	return r
}

// onCluster calls f with the URL of a master that has two workers.
func onCluster(b *harness.B, f func(master string)) {
	script, folder := filepath.Join(harness.Root(), "deploy", "spark", "loopback"), b.Temp("cluster")
	started := b.Run(withSpark(b, script, "start", folder))
	defer b.Run(withSpark(b, script, "stop", folder))
	f(b.ReadLines(started.Output)[0])
}
