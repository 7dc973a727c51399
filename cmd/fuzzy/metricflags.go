package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// metricFlags say how to compare strings, as the user typed it.
type metricFlags struct {
	metric, score string
	fold          metrics.Fold
	distance      int
	minScore      float64
}

// add gives cmd --metric, --score, -i and --fold-accents.
func (f *metricFlags) add(cmd *cobra.Command) {
	edits, scores := namesUpTo(metrics.LCS), namesUpTo(metrics.JaroWinkler)
	flags := cmd.Flags()
	flags.StringVar(&f.metric, "metric", edits[0], "count edits by `METRIC`: "+oneOf(edits))
	flags.StringVar(&f.score, "score", "", "rate from 0 to 1 by `SCORE` instead: "+oneOf(scores))
	flags.BoolVarP(&f.fold.Case, "ignore-case", "i", false, "take upper and lower case as equal")
	flags.BoolVar(&f.fold.Accents, "fold-accents", false, "take letters with and without accents as equal")
	_ = cmd.RegisterFlagCompletionFunc("metric", cobra.FixedCompletions(edits, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("score", cobra.FixedCompletions(scores, cobra.ShellCompDirectiveNoFileComp))
}

// addLimits gives cmd -d and --min-score.
func (f *metricFlags) addLimits(cmd *cobra.Command) {
	cmd.Flags().IntVarP(&f.distance, "distance", "d", 0, "allow at most `D` edits")
	cmd.Flags().Float64Var(&f.minScore, "min-score", 0, "with --score, require a score of at least `S`, from 0 to 1")
}

func namesUpTo[E interface {
	~uint8
	fmt.Stringer
}](last E) (names []string) {
	for e := E(0); e <= last; e++ {
		names = append(names, e.String())
	}
	return names
}

// A comparison is metricFlags, checked.
type comparison struct {
	edit   metrics.Edit  // unless scored
	score  metrics.Score // if scored
	scored bool
	fold   metrics.Fold // for the caller to apply to entries and queries

	limits  search.Limits // from -d or --min-score; with neither, any distance
	limited bool          // one of them was given
}

func (f *metricFlags) check(j *job) (c comparison, err error) {
	c = comparison{scored: j.given("score"), fold: f.fold, limits: search.Within(math.Inf(1))}
	switch {
	case c.scored && j.given("metric"):
		return c, errors.New("--score replaces --metric; give one of them")
	case c.scored && j.given("distance"):
		return c, errors.New("-d counts edits; with --score, use --min-score")
	case !c.scored && j.given("min-score"):
		return c, errors.New("--min-score needs a score, such as --score ratio")
	case f.distance < 0:
		return c, fmt.Errorf("-d is %d; it must not be negative", f.distance)
	case !(0 <= f.minScore && f.minScore <= 1):
		return c, fmt.Errorf("--min-score is %v; scores run from 0 to 1, so 80%% is 0.8", f.minScore)
	case j.given("distance"):
		c.limits, c.limited = search.Within(float64(f.distance)), true
	case j.given("min-score"):
		c.limits, c.limited = search.AtLeast(f.minScore), true
	}
	if c.scored {
		c.score, err = metrics.ParseScore(f.score)
		return c, err
	}
	if _, notScore := metrics.ParseScore(f.metric); notScore == nil {
		return c, fmt.Errorf("%s is a score, not a count of edits; use --score %[1]s", f.metric)
	}
	c.edit, err = metrics.ParseEdit(f.metric)
	return c, err
}

func (c comparison) measure() search.Measure[string] {
	if c.scored {
		return c.score
	}
	return c.edit
}

// column names what write writes.
func (c comparison) column() string {
	if c.scored {
		return "score"
	}
	return "distance"
}

// write adds a finite distance of the measure to a row: as edits, or as a score.
func (c *comparison) write(b *rows.Buffer, distance float64) {
	if !c.scored {
		b.Int(int(distance))
		return
	}
	// Only a perfect score may print as one.
	score, decimals := 0-distance, 4
	for 0.9999 < score && score < 1 && strconv.FormatFloat(score, 'f', decimals, 64)[0] == '1' {
		decimals++
	}
	b.Fixed(score, decimals)
}
