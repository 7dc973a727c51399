package distributed

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A step takes the messages of one part, by rising key.
type step interface {
	take(k kind, key int64, entries *cursor) error
	// endKey follows the last message of each key, and end the last of all.
	endKey() error
	end() error
}

// Steps returns the names of the steps, in order.
func Steps() []string { return []string{"shingle", "count", "route", "join", "settle", "print"} }

// Run does one task of the named step. It reads a [Job] and a stream of messages,
// and writes a stream, which is whole only if there is no error.
func Run(ctx context.Context, name string, r io.Reader, w io.Writer) error {
	in, job := bufio.NewReader(r), new(Job)
	line, err := in.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, job)
	}
	if err != nil {
		return fmt.Errorf("the stream does not start with a job: %w", err)
	}
	if err := job.prepare(); err != nil {
		return err
	}
	out := &outbox{batchWriter: batchWriter{w: bufio.NewWriter(w)}, job: job, open: map[envelope]int{}}
	switch name {
	case "shingle":
		err = shingle(in, out)
	case "count":
		err = feed(&counter{outbox: out}, pieceShingles, pieceDocuments, in, out)
	case "route":
		err = feed(&router{outbox: out}, pieceDocuments, candidates, in, out)
	case "join":
		err = feed(&joiner{outbox: out, ctx: ctx}, candidates, doubtfulLinks, in, out)
	case "settle":
		err = feed(newSettler(out), doubtfulLinks, sureLinks, in, out)
	case "print":
		err = feed(newPrinter(out), sureLinks, kinds, in, out)
	default:
		err = fmt.Errorf("there is no step %q", name)
	}
	if err != nil {
		return err
	}
	out.empty()
	return out.close()
}

var errUnsorted = errors.New("the messages are not in the order of their keys")

// feed gives s the messages of the kinds from first up to later, and passes on
// those of later steps.
func feed(s step, first, later kind, in io.Reader, out *outbox) error {
	started, key := false, int64(0)
	for m, err := range messages(in) {
		switch {
		case err != nil:
			return err
		case len(m.body) == 0 || kind(m.body[0]) < first || kind(m.body[0]) >= kinds:
			return errDamaged
		case kind(m.body[0]) >= later:
			out.post(m.part, m.key, m.body)
			continue
		case m.key < key:
			return errUnsorted
		case started && m.key > key:
			if err := s.endKey(); err != nil {
				return err
			}
		}
		started, key = true, m.key
		entries := cursor{rest: m.body[1:]}
		if err := s.take(kind(m.body[0]), key, &entries); err != nil {
			return err
		}
		if entries.damaged {
			return errDamaged
		}
	}
	if !started {
		return nil
	}
	if err := s.endKey(); err != nil {
		return err
	}
	return s.end()
}
