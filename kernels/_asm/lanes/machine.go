package main

import "slices"

// A machine turns a kernel into code for one instruction set. A kernel is
// written once, against this interface, as arithmetic on byte lanes.
//
// A kernel's body handles two blocks of 32 words. Their 64 lanes are split
// into chains, a register wide each, whose instructions overlap in the
// processor, since the steps of one chain wait for each other.
type machine interface {
	// kernel emits a function of a *job that runs body for each pair of blocks.
	kernel(name string, body func())
	chains() int

	// let evaluates e into a new variable, which lives to the end of its scope.
	let(e *expr) *expr
	set(variable, e *expr)
	scope(body func())

	// cursor returns a new cursor on the first row of a region.
	cursor(r region) *cursor
	advance(c *cursor, rows int)
	store(c *cursor, row, chain int, e *expr)
	// table loads the match masks under a cursor on the tables, for match.
	table(c *cursor) *table

	// repeat runs body, a scope, as often as an int field of the job says.
	repeat(field string, body func())
	// leaveIfZero ends the innermost repeat if all of e is zero. It looks only
	// on every so many turns, a power of two.
	leaveIfZero(every int, e *expr)
}

// A region is memory that a kernel walks through, row by row.
type region int

const (
	words   region = iota // the two blocks: a row for each column, then the lengths
	margins               // the one row of results
	carries               // scratch rows
	tables                // match masks, a row for each window of the query
	depths                // a byte for each stripe, with a bit for each letter in it

	// The regions of the kernels on bit planes, whose rows are 512 bits.
	states // what a row of the table leaves for the next
	extras // a further input for each column
	edges  // what the rows of the table end with
	// digits+2*i and the next have a row for each column: the words whose letter
	// there has the low digit, and the high digit, of the job's i-th letter.
	digits
)

// planeField returns the slice in the job that holds a region of planes: its
// field, and its place there if that is an array.
func planeField(r region) (name string, index int) {
	if r >= digits {
		return "digits", int(r - digits)
	}
	return map[region]string{states: "state", extras: "extra", edges: "edge"}[r], 0
}

// sliceBytes is the size of a slice's header.
const sliceBytes = 24

func rowBytes(r region) int {
	switch r {
	case words, tables:
		return 32
	case depths:
		return 1
	}
	return 64
}

type cursor struct {
	region region
	id     int
}

type table struct{ id int }

type op int

const (
	opVariable op = iota
	opConstant
	opField
	opLoad
	opSplat
	opMatch
	opAnd
	opOr
	opXor
	opAndNot
	opAdd
	opSub
	opSubFloor
	opEqual
	opDouble
	opHalve
	opTopBit
	opCount
)

// An expr is a vector of bytes.
type expr struct {
	op         op
	a, b       *expr
	id         int    // of a variable
	value      byte   // of a constant
	field      string // of the job
	at         *cursor
	row, chain int
	table      *table
}

func constant(value byte) *expr { return &expr{op: opConstant, value: value} }

// field is a byte field of the job, in every lane.
func field(name string) *expr { return &expr{op: opField, field: name} }

func load(c *cursor, row, chain int) *expr { return &expr{op: opLoad, at: c, row: row, chain: chain} }

// splat is the byte under a cursor, in every lane.
func splat(c *cursor) *expr { return &expr{op: opSplat, at: c} }

// match has a bit for each of the table's eight query letters that equals the
// letter in the lane. letters is a load.
func match(t *table, letters *expr) *expr { return &expr{op: opMatch, table: t, a: letters} }

func and(a, b *expr) *expr { return &expr{op: opAnd, a: a, b: b} }
func or(a, b *expr) *expr  { return &expr{op: opOr, a: a, b: b} }
func xor(a, b *expr) *expr { return &expr{op: opXor, a: a, b: b} }

// andNot is a &^ b.
func andNot(a, b *expr) *expr { return &expr{op: opAndNot, a: a, b: b} }

func add(a, b *expr) *expr { return &expr{op: opAdd, a: a, b: b} }
func sub(a, b *expr) *expr { return &expr{op: opSub, a: a, b: b} }

// subFloor is a - b, or 0 where that is negative.
func subFloor(a, b *expr) *expr { return &expr{op: opSubFloor, a: a, b: b} }

// equal is all ones, which is minus one, where a == b, and otherwise 0.
func equal(a, b *expr) *expr { return &expr{op: opEqual, a: a, b: b} }

func double(a *expr) *expr { return &expr{op: opDouble, a: a} }
func halve(a *expr) *expr  { return &expr{op: opHalve, a: a} }

// topBit is all ones, which is minus one, where bit 7 is set, and otherwise 0.
func topBit(a *expr) *expr { return &expr{op: opTopBit, a: a} }

// count is the number of bits set.
func count(a *expr) *expr { return &expr{op: opCount, a: a} }

// A half is a machine that works on only some of its chains.
type half struct {
	machine
	some []int
}

// inHalves runs a body that needs too many registers to serve all chains at once.
func inHalves(m machine, body func(machine)) {
	for some := range slices.Chunk(chainsOf(m), max(m.chains()/2, 1)) {
		m.scope(func() { body(half{m, some}) })
	}
}

func chainsOf(m machine) []int {
	if h, ok := m.(half); ok {
		return h.some
	}
	return []int{0, 1, 2, 3}[:m.chains()]
}

// eachChain runs body for each chain, in a scope of its own.
func eachChain(m machine, body func(chain int)) {
	for _, chain := range chainsOf(m) {
		m.scope(func() { body(chain) })
	}
}

// perChain returns a variable for each chain, starting at e.
func perChain(m machine, e *expr) []*expr {
	variables := make([]*expr, m.chains())
	for _, chain := range chainsOf(m) {
		variables[chain] = m.let(e)
	}
	return variables
}
