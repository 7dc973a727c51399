package main

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
)

// A shard is the value of --shard: one of some consecutive runs of the queries.
// The zero value is all of them.
type shard struct{ number, count uint64 }

func (s *shard) add(cmd *cobra.Command) {
	cmd.Flags().Var(s, "shard", "answer only run `I/N` of the queries; the N outputs concatenate to the whole")
}

func (s *shard) Type() string { return "shard" }

func (s *shard) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.number, s.count)
}

func (s *shard) Set(text string) error {
	number, count, _ := strings.Cut(text, "/")
	var badNumber, badCount error
	s.number, badNumber = strconv.ParseUint(number, 10, 32)
	s.count, badCount = strconv.ParseUint(count, 10, 32)
	if badNumber != nil || badCount != nil || s.number < 1 || s.number > s.count {
		return errors.New("give I/N with I from 1 to N, such as 3/8")
	}
	return nil
}

// start leaves any header to the first shard.
func (s *shard) start(j *job) { j.headless = s.number > 1 }

// span returns the shard's part of so many queries.
func (s *shard) span(queries int) (from, to int) {
	if s.count == 0 {
		return 0, queries
	}
	after := func(shards uint64) int {
		high, low := bits.Mul64(uint64(queries), shards)
		quotient, _ := bits.Div64(high, low, s.count)
		return int(quotient)
	}
	return after(s.number - 1), after(s.number)
}

// countable refuses an input that counting its queries would use up.
func countable(path string) error {
	const why = "--shard counts the queries before it answers them, so it needs a file"
	if path == "-" {
		return errors.New(why + ", not standard input")
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return fmt.Errorf("%s; %s is a pipe or a device", why, path)
	}
	return nil
}

// batches is [job.batches] for the shard's part of the entries. It reads a file
// twice, so that a shard takes no more memory than a whole run.
func (s *shard) batches(j *job, args []string, path, column string) (iter.Seq2[*corpora.List, error], error) {
	if s.count == 0 {
		return j.batches(args, path, column)
	}
	if err := countable(path); err != nil && len(args) == 0 {
		return nil, err
	}
	all, err := j.batches(args, path, column)
	if err != nil {
		return nil, err
	}
	total := 0
	for batch, err := range all {
		if err != nil {
			return nil, err
		}
		total += len(batch.Entries)
	}
	from, to := s.span(total)
	all, err = j.batches(args, path, column)
	return entriesBetween(all, from, to), err
}

// entriesBetween keeps the entries of batches from one position up to another.
func entriesBetween(batches iter.Seq2[*corpora.List, error], from, to int) iter.Seq2[*corpora.List, error] {
	return func(yield func(*corpora.List, error) bool) {
		passed := 0
		for batch, err := range batches {
			if err != nil {
				yield(nil, err)
				return
			}
			start, end := max(from-passed, 0), min(to-passed, len(batch.Entries))
			if start < end && !yield(&corpora.List{Entries: batch.Entries[start:end], Lines: batch.Lines[start:end]}, nil) {
				return
			}
			if passed += len(batch.Entries); passed >= to {
				return
			}
		}
	}
}
