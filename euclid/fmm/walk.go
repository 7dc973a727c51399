// The walk finds the well-separated pairs as it goes down the tree, and stores
// none. Each target cell gets its parent's local expansion and the sources that
// its parent could not settle. It translates those that are far enough, sums
// those that are too few to be worth it, and opens or passes on the rest.

package fmm

import (
	"context"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/gravity"
)

// convergence is the most that a cell's radius may be of the distance from its
// centre to the other ball of a pair. Each degree cuts the error by at least this.
const convergence = 0.5

// A pass computes the field with one number of degrees.
type pass struct {
	*tree
	*operators
	softening  float64
	breakEven  int // so many pairs of bodies cost as much as a translation
	smallCell  int // a cell of so many bodies evaluates its own expansion
	multipoles []complex128
	fields     []gravity.Field // by slot
	doubts     []float64       // by slot: a rough bound on the squared error
	walkers    []*walker
}

func (t *tree) newPass(degrees int, o Options) *pass {
	return &pass{
		tree: t, operators: newOperators(degrees), softening: o.Softening,
		breakEven: degrees * degrees, smallCell: finestLeaf + 3*degrees,
		fields: pages.Make[gravity.Field](len(t.bodies)), doubts: pages.Make[float64](len(t.bodies)),
		walkers: make([]*walker, parallel.Threads(o.Threads)),
	}
}

func (p *pass) isSmall(c *cell) bool { return c.count() <= p.smallCell }

// A visit is a target cell, and what it inherits.
type visit struct {
	target, parent *cell
	local          []complex128 // the parent's, or nil
	doubt          float64
	sources        []int32
}

// taskSize is the most bodies in a subtree that one goroutine takes.
const taskSize = 1024

func (p *pass) run(ctx context.Context) error {
	if err := p.upward(ctx); err != nil {
		return err
	}
	for visits := []visit{{target: &p.cells[0], sources: []int32{0}}}; len(visits) > 0; {
		later := make([][]visit, len(visits))
		err := parallel.For(ctx, len(visits), len(p.walkers), func(run *parallel.Run) error {
			w := p.walker(run)
			for i := range run.All {
				if v := visits[i]; v.target.count() <= taskSize {
					w.descend(v, 0)
				} else {
					left, right := w.settle(v, new(level))
					later[i] = []visit{left, right}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		visits = slices.Concat(later...)
	}
	for _, pile := range p.piles {
		for i := pile[0] + 1; i < pile[1]; i++ {
			p.fields[i], p.doubts[i] = p.fields[pile[0]], p.doubts[pile[0]]
		}
	}
	return nil
}

// A walker is one goroutine's part of a pass.
type walker struct {
	*pass
	expander   *expander
	translator *translator
	levels     []*level
	near       []gravity.Span
	far        []*cell
	spare      []complex128 // for each lane, a multipole that is not kept
}

// A level is the memory in which a cell hands things to its children.
type level struct {
	local     []complex128
	unsettled []int32
}

func (p *pass) walker(run *parallel.Run) *walker {
	if p.walkers[run.Worker] == nil {
		p.walkers[run.Worker] = &walker{
			pass: p, expander: p.newExpander(), translator: p.newTranslator(), spare: make([]complex128, gravity.Lanes*p.terms),
		}
	}
	return p.walkers[run.Worker]
}

func (w *walker) descend(v visit, depth int) {
	if depth == len(w.levels) {
		w.levels = append(w.levels, new(level))
	}
	if left, right := w.settle(v, w.levels[depth]); left.target != nil {
		w.descend(left, depth+1)
		w.descend(right, depth+1)
	}
}

// settle does a cell's own work, and returns the visits to its children, if
// they have any left to do.
func (w *walker) settle(v visit, l *level) (left, right visit) {
	c := v.target
	w.near, w.far, l.unsettled = w.near[:0], w.far[:0], l.unsettled[:0]
	for _, source := range v.sources {
		w.sift(c, source, l)
	}
	fields, bodies := w.fields[c.span[0]:c.span[1]], w.bodies[c.span[0]:c.span[1]]
	gravity.Pull(fields, bodies, w.bodies, w.near, w.softening)

	l.local = slices.Grow(l.local[:0], w.terms)[:w.terms]
	clear(l.local)
	size := c.radius
	if size == 0 {
		// A point has no size of its own to scale an expansion by.
		if v.local != nil {
			w.expander.evaluate(fields, bodies, v.local, v.parent.centre, v.parent.radius)
		}
		size = math.MaxFloat64
		for _, source := range w.far {
			step := between(source.centre, c.centre, 1)
			size = min(size, math.Sqrt(dot(step, step)))
		}
	} else if v.local != nil {
		w.expander.lower(l.local, v.local, v.parent, c)
	}
	next := visit{parent: c, local: l.local, doubt: v.doubt + w.translate(l.local, c, size), sources: l.unsettled}
	if w.isSmall(c) {
		if len(w.far) > 0 || v.local != nil && c.radius > 0 {
			w.expander.evaluate(fields, bodies, l.local, c.centre, size)
		}
		for i := c.span[0]; i < c.span[1]; i++ {
			w.doubts[i] += next.doubt
		}
		if next.local, next.doubt = nil, 0; len(l.unsettled) == 0 {
			return left, right
		}
	}
	left, right = next, next
	left.target, right.target = &w.cells[c.left], &w.cells[c.right]
	return left, right
}

// sift files a source, or its parts, as near, far or unsettled.
func (w *walker) sift(c *cell, source int32, l *level) {
	s := &w.cells[source]
	dx, dy, dz := c.centre[0]-s.centre[0], c.centre[1]-s.centre[1], c.centre[2]-s.centre[2]
	wide, narrow := c.radius, s.radius
	if narrow > wide {
		wide, narrow = narrow, wide
	}
	reach := narrow + max(wide/convergence, wide+w.softening)
	apart := dx*dx+dy*dy+dz*dz > reach*reach
	switch openSource, openTarget := w.opens(s, c), w.opens(c, s); {
	case apart && c.count()*s.count() > w.breakEven:
		w.far = append(w.far, s)
	case apart || !openSource && !openTarget:
		if last := len(w.near) - 1; last >= 0 && w.near[last][1] == s.span[0] {
			w.near[last][1] = s.span[1]
		} else {
			w.near = append(w.near, s.span)
		}
	case openSource && (!openTarget || s.radius > c.radius):
		w.sift(c, s.left, l)
		w.sift(c, s.right, l)
	default:
		l.unsettled = append(l.unsettled, source)
	}
}

// opens reports whether c may be split when it is too close to other.
func (p *pass) opens(c, other *cell) bool {
	return c.left != 0 && (!p.isSmall(c) || other.count() > 16*p.smallCell)
}

// translate adds the far sources to local, and returns the doubt that they add.
func (w *walker) translate(local []complex128, c *cell, size float64) (doubt float64) {
	for _, s := range w.far {
		multipole := w.spare[w.translator.count*w.terms:][:w.terms]
		if s.multipole >= 0 {
			multipole = w.multipoleOf(s)
		} else {
			w.expand(multipole, s, w.bodies)
		}
		step := between(s.centre, c.centre, 1)
		w.translator.add(local, multipole, step, s.radius, size)

		square := dot(step, step)
		bound, ratio := s.weight/square, (s.radius+c.radius)*(s.radius+c.radius)/square
		for range w.degrees / 2 {
			bound *= ratio
		}
		doubt += bound * bound
	}
	w.translator.flush(local)
	return doubt
}
