package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A hitPrinter prints all hits of a query, of which there may be none.
type hitPrinter func(b *rows.Buffer, db *dna.Database, query dna.Sequence, hits []dna.Hit) error

// startHits prints any header of the job's format, and returns its printer.
func startHits(j *job, db *dna.Database) (hitPrinter, error) {
	j.columns("query", "target", "identity", "length", "mismatches", "gap_openings",
		"query_start", "query_end", "target_start", "target_end", "evalue", "bit_score")
	switch j.format {
	case "uc":
		return printUC, nil
	case "paf":
		return printPAF, nil
	case "sam":
		return printSAM, writeSAMHeader(j, db)
	}
	return printBLAST, nil
}

// columnCounts sum up an alignment.
type columnCounts struct{ all, matches, mismatches, gapOpenings int }

func countColumns(hit *dna.Hit) (c columnCounts) {
	for _, run := range hit.Runs {
		switch c.all += run.Len; run.Op {
		case edit.Match:
			c.matches += run.Len
		case edit.Substitute:
			c.mismatches += run.Len
		default:
			c.gapOpenings++
		}
	}
	return c
}

// querySpan returns the aligned part of the query as it was given.
func querySpan(hit *dna.Hit, length int) (start, end int) {
	if hit.Minus {
		return length - hit.QueryEnd, length - hit.QueryStart
	}
	return hit.QueryStart, hit.QueryEnd
}

func printBLAST(b *rows.Buffer, db *dna.Database, query dna.Sequence, hits []dna.Hit) error {
	for i := range hits {
		hit := &hits[i]
		c := countColumns(hit)
		start, end := querySpan(hit, len(query.Letters))
		first, last := hit.TargetStart+1, hit.TargetEnd
		if hit.Minus {
			first, last = last, first
		}
		b.Text(query.ID())
		b.Text(db.ID(hit.Target))
		b.Fixed(100*hit.Identity, 3)
		for _, n := range [...]int{c.all, c.mismatches, c.gapOpenings, start + 1, end, first, last, -1, 0} {
			b.Int(n)
		}
		b.End()
	}
	return nil
}

// A tabbed is rows in a format that escapes nothing. Each method adds a field
// and a tab, and end turns the last tab into a line end.
type tabbed []byte

func (t tabbed) text(fields ...string) tabbed {
	for _, field := range fields {
		t = append(append(t, field...), '\t')
	}
	return t
}

func (t tabbed) numbers(fields ...int) tabbed {
	for _, n := range fields {
		t = append(strconv.AppendInt(t, int64(n), 10), '\t')
	}
	return t
}

func (t tabbed) end() []byte { return append(t[:len(t)-1], '\n') }

func printUC(b *rows.Buffer, db *dna.Database, query dna.Sequence, hits []dna.Hit) error {
	if len(hits) == 0 {
		b.Bytes = tabbed(b.Bytes).text("N\t*\t*\t*\t.\t*\t*\t*", query.ID(), "*").end()
	}
	for i := range hits {
		hit := &hits[i]
		b.Bytes = tabbed(b.Bytes).ucHit(hit, len(query.Letters), db.Length(hit.Target)).text(query.ID(), db.ID(hit.Target)).end()
	}
	return nil
}

// ucHit adds the first eight fields of an H record. Its alignment covers both
// sequences, with M for a match or a mismatch, D for a letter that only the
// query has and I for one that only the target has: the opposite of SAM.
func (t tabbed) ucHit(hit *dna.Hit, queryLength, targetLength int) tabbed {
	t = t.text("H").numbers(hit.Target, queryLength)
	t = append(strconv.AppendFloat(t, 100*hit.Identity, 'f', 1, 64), '\t')
	t = t.text(strandSign(hit.Minus), "0", "0")
	if hit.Distance == 0 && queryLength == targetLength && hit.TargetEnd-hit.TargetStart == targetLength {
		return t.text("=")
	}
	var op byte
	length := 0
	add := func(next byte, n int) {
		if n == 0 {
			return
		}
		if next != op && length > 0 {
			if length > 1 {
				t = strconv.AppendInt(t, int64(length), 10)
			}
			t, length = append(t, op), 0
		}
		op, length = next, length+n
	}
	add('D', hit.QueryStart)
	add('I', hit.TargetStart)
	for _, run := range hit.Runs {
		switch run.Op {
		case edit.Insert:
			add('D', run.Len)
		case edit.Delete:
			add('I', run.Len)
		default:
			add('M', run.Len)
		}
	}
	add('D', queryLength-hit.QueryEnd)
	add('I', targetLength-hit.TargetEnd)
	add(0, 1)
	return append(t, '\t')
}

// unknownQuality is the mapping quality of SAM and PAF that says there is none.
const unknownQuality = 255

func printPAF(b *rows.Buffer, db *dna.Database, query dna.Sequence, hits []dna.Hit) error {
	for i := range hits {
		hit := &hits[i]
		c := countColumns(hit)
		start, end := querySpan(hit, len(query.Letters))
		t := tabbed(b.Bytes).text(query.ID()).numbers(len(query.Letters), start, end).text(strandSign(hit.Minus), db.ID(hit.Target))
		t = t.numbers(db.Length(hit.Target), hit.TargetStart, hit.TargetEnd, c.matches, c.all, unknownQuality)
		t = append(t, "NM:i:"...).numbers(hit.Distance).text([]string{"tp:A:P", "tp:A:S"}[min(i, 1)])
		b.Bytes = append(hit.AppendCIGAR(append(t, "cg:Z:"...)), '\n')
	}
	return nil
}

// writeSAMHeader leaves out empty targets, which SAM cannot describe.
func writeSAMHeader(j *job, db *dna.Database) error {
	if db.Alphabet() == dna.Protein {
		return errors.New("SAM holds only DNA; for proteins use --format paf")
	}
	header, seen := []byte("@HD\tVN:1.6\tSO:unsorted\tGO:query\n"), make(map[string]bool, db.Len())
	for i := range db.Len() {
		id, length := db.ID(i), db.Length(i)
		if length == 0 {
			continue
		}
		if id == "" || id[0] == '*' || id[0] == '=' {
			return fmt.Errorf("SAM cannot name target %d, whose id is %q; use another --format", i+1, id)
		}
		if seen[id] {
			return fmt.Errorf("SAM cannot tell apart the targets with the id %q; rename one, or use another --format", id)
		}
		seen[id] = true
		header = fmt.Appendf(header, "@SQ\tSN:%s\tLN:%d\n", id, length)
	}
	if j.headless {
		return nil
	}
	_, err := j.out.Write(append(header, "@PG\tID:fuzzy\tPN:fuzzy\n"...))
	return err
}

// The flags of SAM.
const (
	samUnmapped  = 4
	samMinus     = 16
	samSecondary = 256
)

func printSAM(b *rows.Buffer, db *dna.Database, query dna.Sequence, hits []dna.Hit) error {
	name := cmp.Or(query.ID(), "*")
	if len(name) > 254 || name[0] == '@' {
		return fmt.Errorf("the id %.40q is over 254 bytes long or starts with @, which SAM forbids; use another --format", name)
	}
	printed := 0
	for i := range hits {
		hit := &hits[i]
		if hit.TargetStart == hit.TargetEnd {
			continue // it has no position
		}
		target, err := db.Letters(hit.Target)
		if err != nil {
			return err
		}
		flags := min(printed, 1) * samSecondary
		if printed++; hit.Minus {
			flags |= samMinus
		}
		t := tabbed(b.Bytes).text(name).numbers(flags).text(db.ID(hit.Target)).numbers(hit.TargetStart+1, unknownQuality)
		t = tabbed(hit.AppendCIGAR(t.softClip(hit.QueryStart))).softClip(len(query.Letters) - hit.QueryEnd)
		t = t.text("\t*\t0\t0").samRead(query, hit.Minus)
		b.Bytes = append(t, "NM:i:"...).numbers(hit.Distance + ambiguousMatches(hit, target)).end()
	}
	if printed == 0 {
		b.Bytes = tabbed(b.Bytes).text(name).numbers(samUnmapped).text("*\t0\t0\t*\t*\t0\t0").samRead(query, false).end()
	}
	return nil
}

var isPlainBase = [256]bool{'A': true, 'C': true, 'G': true, 'T': true}

// ambiguousMatches counts the matches of letters such as N, which SAM's NM takes
// for differences.
func ambiguousMatches(hit *dna.Hit, target string) (count int) {
	target = target[hit.TargetStart:]
	for _, run := range hit.Runs {
		if run.Op == edit.Insert {
			continue
		}
		for i := 0; run.Op == edit.Match && i < run.Len; i++ {
			if !isPlainBase[target[i]] {
				count++
			}
		}
		target = target[run.Len:]
	}
	return count
}

func (t tabbed) softClip(letters int) tabbed {
	if letters == 0 {
		return t
	}
	return append(strconv.AppendInt(t, int64(letters), 10), 'S')
}

// samRead adds a read's letters and qualities as they lie along the target.
func (t tabbed) samRead(read dna.Sequence, minus bool) tabbed {
	if read.Letters == "" {
		return t.text("*", "*")
	}
	from := len(t)
	if minus {
		t = append(t, dna.ReverseComplement(read.Letters)...)
	} else {
		t = append(t, dna.DNA.Normalize(read.Letters)...)
	}
	for i, letter := range t[from:] {
		if letter < 'A' {
			t[from+i] = 'N' // SAM has no gaps or stops
		}
	}
	from = len(t) + 1
	if t = t.text("", cmp.Or(read.Quality, "*")); minus {
		slices.Reverse(t[from : len(t)-1])
	}
	return t
}
