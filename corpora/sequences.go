package corpora

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/kernels/letters"
)

// A Sequence is a record of a FASTA or FASTQ file.
type Sequence struct {
	Title   string // the header line, without its > or @
	Letters string // as written, in either case, less any white space
	Quality string // one character for each letter, or "" in FASTA
}

// ID returns the title up to its first space or tab.
func (s Sequence) ID() string {
	for i := range len(s.Title) {
		if s.Title[i] == ' ' || s.Title[i] == '\t' {
			return s.Title[:i]
		}
	}
	return s.Title
}

// Sequences reads FASTA or FASTQ, whichever the content is. Records may be
// wrapped, empty, or apart by blank lines. A sequence holds ASCII letters and
// the marks - . * ?; comment lines start with ; # or !. It is at most
// [MaxLineBytes] long, even if it is wrapped.
//
// Cock and others, "The Sanger FASTQ file format for sequences with quality
// scores, and the Solexa/Illumina FASTQ variants", 2010.
type Sequences struct {
	in     *Input
	lines  *Lines
	header string // the next record's first line, if it has been read
	record Sequence
	line   int // where record starts
	fastq  bool
	joined joiner
	err    error
}

// Sequences reads the input as FASTA or FASTQ.
func (in *Input) Sequences() *Sequences { return &Sequences{in: in, lines: in.Lines()} }

// Sequence returns the record that Next moved to. Its strings stay valid until
// any [Sequences.Release], but share memory with their neighbours: to keep a few
// of many, clone them.
func (r *Sequences) Sequence() Sequence { return r.record }

// Release says that no string of any record so far is still in use, so that
// later records may overwrite them. It is optional, and makes streaming faster.
func (r *Sequences) Release() {
	r.lines.buffers.release()
	r.joined.room = r.joined.room[:0]
}

// IsFASTQ reports whether the record is FASTQ, even if it is empty.
func (r *Sequences) IsFASTQ() bool { return r.fastq }

// Line returns the number of the record's first line, from 1.
func (r *Sequences) Line() int { return r.line }

// Err returns the error that stopped Next, or nil at the end of the input. A
// FASTQ record or a compressed stream that is cut short is an error.
func (r *Sequences) Err() error {
	if err := r.lines.Err(); err != nil {
		return err
	}
	return r.err
}

// Next moves to the next record. It returns false at the end and at an error,
// which [Sequences.Err] tells apart.
func (r *Sequences) Next() bool {
	if r.err != nil || r.header == "" && !r.findHeader() {
		return false
	}
	header := r.header
	r.line = r.lines.Line()
	r.header, r.record = "", Sequence{Title: strings.TrimSpace(header[1:])}
	if r.fastq = header[0] == '@'; r.fastq {
		r.err = r.readFASTQ()
	} else {
		r.err = r.readFASTA()
	}
	return r.Err() == nil
}

// ReadSequences reads all records of the FASTA or FASTQ file at path.
func ReadSequences(path string, o Options) ([]Sequence, error) {
	in, err := Open(path, o)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.Sequences().All()
}

// All reads the rest of the records.
func (r *Sequences) All() ([]Sequence, error) {
	var all []Sequence
	for r.Next() {
		all = append(all, r.Sequence())
	}
	if err := r.Err(); err != nil {
		return nil, err
	}
	return all, nil
}

func (r *Sequences) errorf(format string, args ...any) error {
	return r.in.Errorf(r.lines.Line(), format, args...)
}

func (r *Sequences) errTooLong() error {
	return r.in.Errorf(r.line, "the sequence of %q is longer than the limit of %d letters", r.record.ID(), r.in.longest)
}

func isSequenceComment(line string) bool {
	return line == "" || line[0] == ';' || line[0] == '#' || line[0] == '!'
}

func (r *Sequences) findHeader() bool {
	for r.lines.Next() {
		line := r.lines.Text()
		if line == "" || line[0] != '@' {
			line = Trim(line)
		}
		switch {
		case line != "" && (line[0] == '>' || line[0] == '@'):
			r.header = line
			return true
		case line != "" && r.fastq:
			r.err = r.errorf("a FASTQ record should start here, with @, but the line is %.40q", line)
			return false
		case !isSequenceComment(line):
			r.err = r.errorf("is not FASTA or FASTQ: a record starts with > or @, not with %.40q", line)
			return false
		}
	}
	return false
}

func (r *Sequences) readFASTA() error {
	for r.lines.Next() {
		line := r.lines.Text()
		if !letters.AllLetters(line) {
			if line = Trim(line); isSequenceComment(line) {
				continue
			}
			if line[0] == '>' {
				r.header = line
				break
			}
			line = strings.Join(strings.Fields(line), "")
			if err := r.checkLetters(line); err != nil {
				return err
			}
		}
		if r.joined.add(line); r.joined.size() > r.in.longest {
			return r.errTooLong()
		}
	}
	r.record.Letters = r.joined.take()
	return nil
}

func (r *Sequences) readFASTQ() error {
	for {
		if !r.lines.Next() {
			return r.errorf("the file ends before the qualities of %q; it is cut short", r.record.ID())
		}
		line := r.lines.Text()
		if line != "" && line[0] == '+' {
			if again := strings.TrimSpace(line[1:]); again != "" && again != r.record.Title && again != r.record.ID() {
				return r.errorf("the + line names %.60q, but the record is %.60q", again, r.record.Title)
			}
			break
		}
		if !letters.AllLetters(line) {
			line = strings.TrimSpace(line)
			if err := r.checkLetters(line); err != nil {
				return err
			}
		}
		if r.joined.add(line); r.joined.size() > r.in.longest {
			return r.errTooLong()
		}
	}
	r.record.Letters = r.joined.take()
	return r.readQuality()
}

// readQuality goes by length, as a line of qualities may start with @ or +.
func (r *Sequences) readQuality() error {
	want, got, first := len(r.record.Letters), 0, r.lines.Line()+1
	for got < want {
		if !r.lines.Next() {
			return r.errorf("the file ends after %d of the %d qualities of %q; it is cut short", got, want, r.record.ID())
		}
		line := r.lines.Text()
		if len(line) != want {
			line = strings.Trim(line, " \t")
		}
		if got+len(line) > want {
			if got == 0 || line[0] != '@' {
				got += len(line)
			}
			return r.in.Errorf(first, "%q has %d letters but %d qualities", r.record.ID(), want, got)
		}
		if !letters.AllVisible(line) {
			bad, _ := utf8.DecodeRuneInString(line[strings.IndexFunc(line, func(c rune) bool { return c < '!' || c > '~' }):])
			return r.errorf("the qualities of %q hold %q, which is not between ! and ~", r.record.ID(), bad)
		}
		r.joined.add(line)
		got += len(line)
	}
	r.record.Quality = r.joined.take()
	return nil
}

func (r *Sequences) checkLetters(line string) error {
	for _, c := range line {
		if c < utf8.RuneSelf && unicode.IsLetter(c) || strings.ContainsRune("-.*?", c) {
			continue
		}
		cause := fmt.Sprintf("the sequence of %q holds %q, which is no letter", r.record.ID(), c)
		if c == '>' && line[0] != '>' {
			cause += "; was a file without a last line end joined to another?"
		}
		return r.errorf("%s", cause)
	}
	return nil
}

// A joiner joins the lines of a wrapped record. It copies none if there is one.
type joiner struct {
	whole  string
	copied bool   // whole is the end of room
	room   []byte // of records that are in use, and free beyond its length
	held   hoard  // what precedes whole, if the record is very long
}

func (j *joiner) size() int { return j.held.size + len(j.whole) }

func (j *joiner) add(line string) {
	if j.whole == "" {
		j.whole = line
		return
	}
	size := len(j.whole) + len(line)
	if free := cap(j.room) - len(j.room); free < len(line) || !j.copied && free < size {
		if size > longBytes/2 {
			j.held.add(bytesOf(j.whole))
			j.whole, size = "", len(line)
			j.room = pages.Make[byte](max(size, longBytes))[:0]
		} else {
			j.room = make([]byte, 0, max(2*size, min(4*cap(j.room), chunkBytes)))
		}
		j.copied = false
	}
	if !j.copied {
		j.room, j.copied = append(j.room, j.whole...), true
	}
	j.room = append(j.room, line...)
	j.whole = frozen(j.room[len(j.room)-size:])
}

func (j *joiner) take() string {
	whole := j.whole
	if j.held.pieces != nil {
		whole = frozen(j.held.join(bytesOf(whole)))
	}
	j.whole, j.copied = "", false
	return whole
}
