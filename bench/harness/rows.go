package harness

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Quantity is a measured figure.
type Quantity struct {
	Value        float64 `json:"value"`
	Unit         string  `json:"unit"`
	MoreIsBetter bool    `json:"more_is_better,omitempty"`
}

// Time is the time of each of n things that together took total.
func Time(total time.Duration, n int) Quantity {
	return Quantity{Value: total.Seconds() / float64(n), Unit: "s"}
}

// Bytes is a size.
func Bytes[N int | int64](n N) Quantity { return Quantity{Value: float64(n), Unit: "B"} }

// Count is a figure of which less is better, such as distances a query.
func Count(x float64, unit string) Quantity { return Quantity{Value: x, Unit: unit} }

// Rate is a figure of which more is better, such as "MB/s" or "%".
func Rate(x float64, unit string) Quantity { return Quantity{x, unit, true} }

func (q Quantity) String() string {
	x, unit := q.Value, q.Unit
	switch unit {
	case "s":
		for _, smaller := range []string{"ms", "µs", "ns"} {
			if x != 0 && math.Abs(x) < 1 {
				x, unit = x*1000, smaller
			}
		}
	case "B":
		for _, larger := range []string{"kB", "MB", "GB"} {
			if x >= 1000 {
				x, unit = x/1000, larger
			}
		}
	case "%":
		return fmt.Sprintf("%.1f%%", x)
	}
	return strings.TrimSpace(threeDigits(x) + " " + unit)
}

func threeDigits(x float64) string {
	if math.Abs(x) >= 999.5 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// Answers says how the two sides' answers compared. Any other text, such as
// "peer finds 65% of them", is printed as it is, and is no failure.
type Answers string

// The answers of two exact methods.
const (
	Same      Answers = "same"
	Different Answers = "DIFFERENT"
)

// Agree returns [Same] or [Different].
func Agree(same bool) Answers {
	if same {
		return Same
	}
	return Different
}

// A Comparison is the product and a peer on the same work.
type Comparison struct {
	What, Peer   string
	Ours, Theirs Quantity
	// Itself says that the peer is the product too, with other input or settings.
	Itself bool
	// Target is how many times better the product must be, or 0 if the row
	// only informs. "At most twice as slow" is 0.5.
	Target  float64
	Answers Answers
	Note    string // such as the sample that both sides were timed on
}

// A Row is one line of the report.
type Row struct {
	What    string    `json:"what"`
	Ours    *Quantity `json:"ours,omitempty"`
	Peer    string    `json:"peer,omitempty"`
	Itself  bool      `json:"itself,omitempty"`
	Theirs  *Quantity `json:"theirs,omitempty"`
	Ratio   float64   `json:"ratio,omitempty"`
	Target  string    `json:"target,omitempty"`
	Verdict string    `json:"verdict,omitempty"`
	Answers Answers   `json:"answers,omitempty"`
	Note    string    `json:"note,omitempty"`
}

const (
	met     = "met"
	missed  = "MISSED"
	failed  = "FAILED"
	skipped = "skipped"
)

func verdict(ok bool) string {
	if ok {
		return met
	}
	return missed
}

// Compare reports the product beside a peer.
func (b *B) Compare(c Comparison) {
	r := Row{What: c.What, Ours: &c.Ours, Peer: c.Peer, Itself: c.Itself, Theirs: &c.Theirs, Answers: c.Answers, Note: c.Note}
	if r.Ratio = c.Theirs.Value / c.Ours.Value; c.Ours.MoreIsBetter {
		r.Ratio = 1 / r.Ratio
	}
	if c.Ours.Unit != c.Theirs.Unit || !(r.Ratio >= 0) || math.IsInf(r.Ratio, 0) {
		b.Fatalf("%s: %v and %v have no ratio", c.What, c.Ours, c.Theirs)
	}
	if c.Target > 0 {
		r.Target, r.Verdict = "≥ "+threeDigits(c.Target)+"×", verdict(r.Ratio >= c.Target && c.Answers != Different)
	}
	b.add(r)
}

// AtMost reports a figure that must not pass a limit in the same unit.
func (b *B) AtMost(what string, q Quantity, limit float64, note string) {
	target := "≤ " + Quantity{Value: limit, Unit: q.Unit}.String()
	b.add(Row{What: what, Ours: &q, Target: target, Verdict: verdict(q.Value <= limit), Note: note})
}

// AtLeast reports a figure that must reach a limit in the same unit.
func (b *B) AtLeast(what string, q Quantity, limit float64, note string) {
	target := "≥ " + Quantity{Value: limit, Unit: q.Unit}.String()
	b.add(Row{What: what, Ours: &q, Target: target, Verdict: verdict(q.Value >= limit), Note: note})
}

// Record reports a figure that has no target.
func (b *B) Record(what string, q Quantity, note string) {
	b.add(Row{What: what, Ours: &q, Note: note})
}

// add also logs the row, so that a run cut short has shown what it measured.
func (b *B) add(r Row) {
	b.rows = append(b.rows, r)
	b.Logf("%s", strings.TrimSpace(TableRow(r.cells()...)))
}
