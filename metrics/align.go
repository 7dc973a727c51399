package metrics

import (
	"sync"
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

// An AlignMode says how much of b the whole of a is aligned with.
type AlignMode uint8

// The modes, each with what it makes of a = "cat" and b = "scatter".
const (
	AlignGlobal = AlignMode(edit.Global) // all of b: "scatter", 4 edits
	AlignPrefix = AlignMode(edit.Prefix) // its closest prefix: "scat", 1 edit
	AlignInfix  = AlignMode(edit.Infix)  // its closest part: "cat", no edit
)

// An Op is what a [Step] does on the way from a to b.
type Op uint8

// The steps of an edit script.
const (
	Keep       Op = iota // letters that a and b share
	Substitute           // each letter of a becomes a letter of b
	Insert               // letters that only b has
	Delete               // letters that only a has
	// Swap is like Substitute, but its letters trade places two by two. Under
	// [Damerau], an Insert or a Delete may lie between the two of a pair.
	Swap
)

// String returns the step's name, such as "keep".
func (op Op) String() string {
	return nameOf("step", []string{"keep", "substitute", "insert", "delete", "swap"}, uint8(op))
}

// A Step turns a[AStart:AEnd] into b[BStart:BEnd]. In strings, those are
// positions of bytes.
type Step struct {
	Op           Op
	Len          int // letters or tokens
	AStart, AEnd int
	BStart, BEnd int
}

// An Alignment is a cheapest way to turn a into b[Start:End].
//
// Of equally cheap ones, it is the one that ends first in b; unless that costs
// nothing, the end then moves right for as long as the cost stays the same.
// Read back from its end, it prefers Keep, Swap, Substitute, Delete and Insert
// in that order, which puts gaps as far left as they go. A [Damerau] swap with
// letters between its halves comes last.
type Alignment struct {
	Distance   int // [Infinite] if there is no way
	Start, End int
	Steps      []Step // neighbours differ in their Op
}

// CIGAR returns the steps as SAM writes them, with a as the query: = for Keep,
// X for Substitute and Swap, I for letters that only a has, and D for letters
// that only b has.
func (a Alignment) CIGAR() string {
	runs := make([]edit.Run, len(a.Steps))
	for i, step := range a.Steps {
		runs[i] = edit.Run{Op: [...]edit.Op{edit.Match, edit.Substitute, edit.Delete, edit.Insert, edit.Swap}[step.Op], Len: step.Len}
	}
	return string(edit.Alignment{Runs: runs}.AppendCIGAR(nil))
}

// Align returns a cheapest edit script from a to b, or to a part of b, in
// memory linear in their lengths. [LCS] aligns as [Indel] does, and then counts
// the greater of the insertions and the deletions.
func (e Edit) Align(a, b string, mode AlignMode) Alignment {
	found, _ := e.AlignWithin(a, b, mode, Infinite)
	return found
}

// AlignWithin is [Edit.Align] for a distance of at most limit, and reports
// whether there is such an alignment. The lower the limit, the less time it takes.
func (e Edit) AlignWithin(a, b string, mode AlignMode, limit int) (Alignment, bool) {
	if edit.IsASCII(a) && edit.IsASCII(b) {
		return alignCodes(e, readOnlyBytes(a), readOnlyBytes(b), mode, limit)
	}
	found, ok := alignCodes(e, lettersOf(a), lettersOf(b), mode, limit)
	return found.inBytes(a, b), ok
}

// Align is [Edit.Align] for slices.
func (t Tokens[T]) Align(a, b []T, mode AlignMode) Alignment {
	found, _ := t.AlignWithin(a, b, mode, Infinite)
	return found
}

// AlignWithin is [Edit.AlignWithin] for slices.
func (t Tokens[T]) AlignWithin(a, b []T, mode AlignMode, limit int) (Alignment, bool) {
	if x, ok := any(a).([]byte); ok {
		return alignCodes(Edit(t), x, any(b).([]byte), mode, limit)
	}
	v := vocabulary[T]{}
	v.learn(a)
	return alignCodes(Edit(t), v.appendCodes(nil, a), v.appendCodes(nil, b), mode, limit)
}

// Align is [Edit.Align] at these costs.
func (c *Costed[T]) Align(a, b T, mode AlignMode) Alignment {
	found, _ := c.AlignWithin(a, b, mode, Infinite)
	return found
}

// AlignWithin is [Edit.AlignWithin] at these costs.
func (c *Costed[T]) AlignWithin(a, b T, mode AlignMode, limit int) (Alignment, bool) {
	q := c.newQuery()
	q.Reset(a)
	found, ok := q.(costAligner[T]).align(b, mode, limit)
	if x, isString := any(a).(string); isString {
		found = found.inBytes(x, any(b).(string))
	}
	return found, ok
}

type costAligner[T any] interface {
	align(item T, mode AlignMode, limit int) (Alignment, bool)
}

func (q *costQuery[T, L]) align(item T, mode AlignMode, limit int) (Alignment, bool) {
	pair := pricedPair[L]{a: q.query, b: q.appendLetters(nil, item), prices: q.prices}
	if len(q.into) > 0 {
		for _, letter := range pair.b {
			pair.substitutions = append(pair.substitutions, q.column(letter))
		}
	}
	return scriptOf(pair.align(mode, limit))
}

func readOnlyBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func lettersOf(s string) []rune { return edit.AppendLetters(make([]rune, 0, len(s)), s) }

var (
	byteAligners = sync.Pool{New: func() any { return new(edit.Aligner[byte]) }}
	runeAligners = sync.Pool{New: func() any { return new(edit.Aligner[rune]) }}
)

func alignCodes[C edit.Code](e Edit, a, b []C, mode AlignMode, limit int) (Alignment, bool) {
	options := edit.Options{Mode: edit.Mode(mode)}
	switch e {
	case Levenshtein:
	case OSA:
		options.Metric = edit.ByOSA
	case Indel:
		if options.Metric = edit.ByIndel; mode != AlignGlobal {
			return scriptOf((&pricedPair[C]{a: a, b: b, prices: evenPrices(2)}).align(mode, limit))
		}
	case Damerau:
		return scriptOf((&pricedPair[C]{a: a, b: b, prices: evenPrices(1), swaps: true}).align(mode, limit))
	case Hamming:
		return scriptOf(alignUngapped(a, b, mode, limit))
	case LCS:
		return alignLCS(a, b, mode, limit)
	default:
		panic("metrics: unknown " + e.String())
	}
	aligners := &runeAligners
	if _, bytes := any(a).([]byte); bytes {
		aligners = &byteAligners
	}
	aligner := aligners.Get().(*edit.Aligner[C])
	defer aligners.Put(aligner)
	return scriptOf(aligner.Align(a, b, limit, options))
}

func alignLCS[C edit.Code](a, b []C, mode AlignMode, limit int) (Alignment, bool) {
	found, ok := alignCodes(Indel, a, b, mode, 2*min(limit, len(a)+len(b)))
	if ok {
		gap := found.End - found.Start - len(a)
		found.Distance = (found.Distance + max(gap, -gap)) / 2
	}
	if found.Distance > limit {
		return Alignment{Distance: Infinite}, false
	}
	return found, ok
}

// scriptOf turns the kernels' runs, which have SAM's names, into steps.
func scriptOf(found edit.Alignment, ok bool) (Alignment, bool) {
	if !ok {
		return Alignment{Distance: Infinite}, false
	}
	steps := make([]Step, len(found.Runs))
	i, j := 0, found.TargetStart
	for at, run := range found.Runs {
		step := &steps[at]
		step.Len, step.AStart, step.BStart = run.Len, i, j
		i, j = i+run.Len, j+run.Len
		switch run.Op {
		case edit.Match:
		case edit.Substitute:
			step.Op = Substitute
		case edit.Swap:
			step.Op = Swap
		case edit.Insert:
			step.Op, j = Delete, step.BStart
		case edit.Delete:
			step.Op, i = Insert, step.AStart
		}
		step.AEnd, step.BEnd = i, j
	}
	return Alignment{found.Distance, found.TargetStart, found.TargetEnd, steps}, true
}

// inBytes turns the positions of letters into those of bytes.
func (a Alignment) inBytes(x, y string) Alignment {
	skip := func(s string, at, letters int) int {
		for range letters {
			_, size := edit.Letter(s[at:])
			at += size
		}
		return at
	}
	i, j := 0, skip(y, 0, a.Start)
	a.Start = j
	for at := range a.Steps {
		step := &a.Steps[at]
		step.AStart, step.AEnd = i, skip(x, i, step.AEnd-step.AStart)
		step.BStart, step.BEnd = j, skip(y, j, step.BEnd-step.BStart)
		i, j = step.AEnd, step.BEnd
	}
	a.End = j
	return a
}
