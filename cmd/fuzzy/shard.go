package main

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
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
