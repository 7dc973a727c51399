package dna

import (
	"slices"

	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/kernels/stripe"
)

// A placer works out the places of one probe in regions that hold all of its
// matches. It reads the text along the probe's own strand, so that turning a
// genome around only mirrors the places.
type placer struct {
	*locator
	probe   *probe
	pattern int
	scanner stripe.Scanner
	starter stripe.Scanner // finds starts while scanner is under way
	places  []Place

	target int
	span   region // of the target, with room for the PAM
	text   string // span, along the probe's strand
	buffer []byte

	level   stretch
	windows []stripe.Window
}

// A stretch is a run of end positions with equal edits.
type stretch struct {
	first, last, edits int
	fell               bool // the position before it has more edits
}

func (p *placer) reset(l *locator, probe *probe, pattern int, places []Place) {
	p.locator, p.probe, p.pattern, p.places = l, probe, pattern, places
	p.scanner.ResetClasses(probe.own, l.classes.class)
	p.starter.ResetClasses(probe.own, l.classes.class)
}

func (p *placer) placeIn(r region) {
	targets := &p.db.letters
	for p.target = targets.Holding(r.start); p.target < targets.Len(); p.target++ {
		start, end := targets.Bounds(p.target)
		if start >= r.end {
			return
		}
		// Matches that end in the room for the PAM belong to another region.
		inner := region{max(r.start, start) - start, min(r.end, end) - start}
		p.span = inner
		if p.probe.minus {
			p.span.start = max(0, inner.start-len(p.PAM))
			p.buffer = seqsieve.AppendReverseComplement(p.buffer[:0], targets.At(p.target)[p.span.start:p.span.end])
			p.text = seqsieve.View(p.buffer)
		} else {
			p.span.end = min(end-start, inner.end+len(p.PAM))
			p.text = targets.At(p.target)[p.span.start:p.span.end]
		}
		if p.Hamming {
			p.placeUngapped(inner.end - inner.start)
		} else {
			p.level = stretch{last: -1}
			p.scanner.Ends(p.text[:inner.end-inner.start], p.Edits, p.visit)
			p.closeLevel()
		}
	}
}

func (p *placer) hasPAM(end int) bool {
	return end+len(p.PAM) <= len(p.text) && p.classes.mismatches(p.PAM, p.text[end:], 0) == 0
}

func (p *placer) placeUngapped(length int) {
	for start, end := 0, len(p.probe.own); end <= length; start, end = start+1, end+1 {
		if edits := p.classes.mismatches(p.probe.own, p.text[start:], p.Edits); edits <= p.Edits && p.hasPAM(end) {
			p.add(start, end, edits)
		}
	}
}

// visit takes, in order, each end that is within the limit.
func (p *placer) visit(end, edits int) {
	if !p.hasPAM(end) {
		return
	}
	if edits == 0 {
		p.add(end-len(p.probe.own), end, 0)
	}
	adjacent := end == p.level.last+1
	switch {
	case adjacent && edits == p.level.edits:
		p.level.last = end
	case adjacent && edits < p.level.edits:
		p.level = stretch{end, end, edits, true}
	default:
		p.closeLevel()
		p.level = stretch{end, end, edits, !adjacent}
	}
}

// closeLevel adds the stretch, after which the edits rise, if it is a minimum.
// It takes the first match without gaps, or else the last end and the start
// that makes the match most nearly as long as the pattern.
func (p *placer) closeLevel() {
	level, length := p.level, len(p.probe.own)
	if !level.fell || level.edits == 0 {
		return
	}
	for end := max(level.first, length); end <= level.last; end++ {
		if p.classes.mismatches(p.probe.own, p.text[end-length:], level.edits) == level.edits {
			p.add(end-length, end, level.edits)
			return
		}
	}
	p.windows = p.windows[:0]
	for i := range 2*level.edits + 1 {
		if start := level.last - length + (i+1)/2*(1-i%2*2); start >= 0 {
			p.windows = append(p.windows, stripe.Window{Start: start, End: level.last, Limit: level.edits})
		}
	}
	for batch := range slices.Chunk(p.windows, stripe.Lanes) {
		p.starter.Global(p.text, batch)
		if at := slices.IndexFunc(batch, func(w stripe.Window) bool { return w.Edits <= level.edits }); at >= 0 {
			p.add(batch[at].Start, level.last, level.edits)
			return
		}
	}
}

func (p *placer) add(start, end, edits int) {
	if p.probe.minus {
		start, end = len(p.text)-end, len(p.text)-start
	}
	p.places = append(p.places, Place{p.pattern, p.target, p.span.start + start, p.span.start + end, edits, p.probe.minus})
}
