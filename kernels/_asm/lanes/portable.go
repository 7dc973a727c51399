package main

import (
	"fmt"
	"go/format"
	"strings"
)

// portable emits Go, with eight lanes in a uint64, and runs a kernel's body
// once for each eight. A table row is a mask for each of the 256 codes.
type portable struct {
	text  strings.Builder
	names int
	loops []int
}

func portableRegion(r region) string {
	switch name, index := planeField(r); {
	case r >= digits:
		return fmt.Sprintf("j.%s[%d]", name, index)
	case r >= states:
		return "j." + name
	}
	return map[region]string{words: "j.data", margins: "j.margins", carries: "j.carries", tables: "j.tables", depths: "j.depths"}[r]
}

func (p *portable) emit(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

func (p *portable) source() ([]byte, error) {
	return format.Source([]byte(header + "package lanes\n" + p.text.String()))
}

func (p *portable) chains() int { return 1 }

func (p *portable) name() int {
	p.names++
	return p.names
}

func (p *portable) kernel(name string, body func()) {
	p.names = 0
	p.emit("\nfunc %s(j *job) {\nfor eight := range 8 * j.pairs {", name)
	body()
	p.emit("}\n}")
}

func (p *portable) scope(body func()) { body() }

func (p *portable) repeat(field string, body func()) {
	counter := p.name()
	p.emit("for n%d := j.%s; n%[1]d > 0; n%[1]d-- {", counter, field)
	p.loops = append(p.loops, counter)
	body()
	p.loops = p.loops[:len(p.loops)-1]
	p.emit("}")
}

// leaveIfZero looks on every turn, which costs little beside these lanes.
func (p *portable) leaveIfZero(_ int, e *expr) { p.emit("if %s == 0 {\nbreak\n}", p.code(e)) }

func (p *portable) cursor(r region) *cursor {
	c := &cursor{r, p.name()}
	start := map[region]string{words: "int(j.rows[eight/4])*Width + eight%4*8", margins: "eight * 8"}[r]
	if r >= states {
		start = "eight * 8"
	} else if start == "" {
		start = "0"
	}
	p.emit("at%d := %s", c.id, start)
	return c
}

func (p *portable) bytes(r region, rows int) int {
	if r == tables {
		return 256 * rows
	}
	return rowBytes(r) * rows
}

func (p *portable) advance(c *cursor, rows int) { p.emit("at%d += %d", c.id, p.bytes(c.region, rows)) }

func (p *portable) array(size int, c *cursor, row int) string {
	at := p.bytes(c.region, row)
	return fmt.Sprintf("(*[%d]byte)(%s[at%d+%d:at%[3]d+%[5]d])", size, portableRegion(c.region), c.id, at, at+size)
}

func (p *portable) store(c *cursor, row, _ int, e *expr) {
	p.emit("storeEight(%s, %s)", p.array(8, c, row), p.code(e))
}

func (p *portable) table(c *cursor) *table {
	t := &table{p.name()}
	p.emit("masks%d := %s", t.id, p.array(256, c, 0))
	return t
}

func (p *portable) let(e *expr) *expr {
	v := &expr{op: opVariable, id: p.name()}
	p.emit("v%d := %s", v.id, p.code(e))
	return v
}

func (p *portable) set(variable, e *expr) { p.emit("v%d = %s", variable.id, p.code(e)) }

func (p *portable) code(e *expr) string {
	switch e.op {
	case opVariable:
		return fmt.Sprintf("v%d", e.id)
	case opConstant:
		return fmt.Sprintf("splat(%#02x)", e.value)
	case opField:
		return fmt.Sprintf("splat(j.%s)", e.field)
	case opSplat:
		return fmt.Sprintf("splat(%s[at%d])", portableRegion(e.at.region), e.at.id)
	case opLoad:
		return fmt.Sprintf("loadEight(%s)", p.array(8, e.at, e.row))
	case opMatch:
		// In halves, so that the compiler inlines it.
		letters := p.name()
		p.emit("letters%d := %s", letters, p.array(8, e.a.at, e.a.row))
		return fmt.Sprintf("(matchFour(masks%d, letters%d, 0) | matchFour(masks%[1]d, letters%[2]d, 4)<<32)", e.table.id, letters)
	}
	if symbol, ok := map[op]string{opAnd: "&", opOr: "|", opXor: "^", opAndNot: "&^"}[e.op]; ok {
		return fmt.Sprintf("(%s %s %s)", p.code(e.a), symbol, p.code(e.b))
	}
	name := map[op]string{
		opAdd: "add", opSub: "sub", opSubFloor: "subFloor", opEqual: "equal",
		opDouble: "double", opHalve: "halve", opTopBit: "topBit", opCount: "count",
	}[e.op]
	if e.b == nil {
		return fmt.Sprintf("%s(%s)", name, p.code(e.a))
	}
	return fmt.Sprintf("%s(%s, %s)", name, p.code(e.a), p.code(e.b))
}
