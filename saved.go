package fuzzy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// A Source says where the entries of a saved index came from. It is optional.
type Source struct {
	Lines  []int  // of each entry; by default, its id plus 1
	Column string // of a table
}

// Save writes the index in the form that [Open] and the fuzzy command read. It
// includes whatever the index has prepared: see [Options.Prepare].
func (x *Index) Save(w io.Writer, source Source) error {
	content := savedContent{index: x.Index}
	if source.Lines != nil && len(source.Lines) != x.NextID() {
		return fmt.Errorf("there are %d lines for %d entries", len(source.Lines), x.NextID())
	}
	if !consecutive(source.Lines) {
		if slices.Min(source.Lines) < 0 || int64(slices.Max(source.Lines)) > math.MaxUint32 {
			return errors.New("a line's number is out of range")
		}
		content.lines = make([]uint32, len(source.Lines))
		for id, line := range source.Lines {
			content.lines[id] = uint32(line)
		}
	}
	settings := x.options.settings()
	settings["column"] = source.Column
	return search.Save(w, &content, settings)
}

func consecutive(lines []int) bool {
	for id, line := range lines {
		if line != id+1 {
			return false
		}
	}
	return true
}

type savedContent struct {
	index *search.Index[string]
	lines []uint32 // none if they are consecutive
	guard search.Guard
}

func (c *savedContent) Sections(s *search.Sections) {
	c.index.Sections(s)
	search.LazySection(s, &c.lines, &c.guard)
}

// settings are named after the command's flags, and hold only what was chosen.
func (o Options) settings() search.Settings {
	s := search.Settings{
		"for": "words", "engine": o.indexName(),
		"ignore-case": strconv.FormatBool(o.Fold.Case), "fold-accents": strconv.FormatBool(o.Fold.Accents),
	}
	if strings.EqualFold(o.Index, s["engine"]) && s["engine"] != "auto" {
		s["index"] = s["engine"]
	}
	switch m := o.Metric.(type) {
	case nil:
	case metrics.Edit:
		s["metric"], s["score"] = m.String(), ""
	case metrics.Prefix:
		s["metric"], s["score"], s["prefix"] = m.Edit.String(), "", "true"
	case metrics.Score:
		s["metric"], s["score"] = "", m.String()
	default:
		s["measure"] = fmt.Sprintf("%T", m)
	}
	return s
}

// savedOptions undoes [Options.settings]. own is the caller's metric, if any.
func savedOptions(s search.Settings, own search.Measure[string]) (o Options, err error) {
	o = Options{Index: s["engine"], Fold: metrics.Fold{Case: s["ignore-case"] == "true", Accents: s["fold-accents"] == "true"}}
	switch {
	case s["for"] != "words":
		err = fmt.Errorf("it is an index for %s, not for words", cmp.Or(s["for"], "a program's own items"))
	case s["measure"] != "" && own == nil:
		err = fmt.Errorf("it was built with a program's own metric, %s, which must be given again", s["measure"])
	case s["measure"] != "":
		o.Metric = own
	case s["score"] != "":
		o.Metric, err = metrics.ParseScore(s["score"])
	default:
		var edit metrics.Edit
		edit, err = metrics.ParseEdit(cmp.Or(s["metric"], "levenshtein"))
		if o.Metric = edit; s["prefix"] == "true" {
			o.Metric = metrics.Prefix{Edit: edit}
		}
	}
	return o, err
}

// A Saved is an index used in place in its file. Its blocks are checked as they
// are first used, so any search may fail with [search.ErrDamaged]. Any number
// of goroutines may use it.
type Saved struct {
	*search.Index[string]
	content savedContent
	options Options
	file    *search.File
}

// Open maps the index that [Index.Save] or "fuzzy index" wrote at path, in a
// time that does not depend on its size. The index has the Metric, Fold and
// Index that it was built with; any of them that options sets otherwise is an
// error that is [search.ErrMismatch].
func Open(path string, options Options) (*Saved, error) {
	file, err := search.OpenFile(path)
	if err != nil {
		return nil, err
	}
	saved, err := Load(file, options)
	if err != nil {
		_ = file.Close()
	}
	return saved, err
}

// Load is [Open] for a file that is already open, such as an embedded one.
func Load(file *search.File, options Options) (*Saved, error) {
	built, err := savedOptions(file.Settings(), options.Metric)
	if err == nil {
		err = options.agreeWith(built)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	built.Queries, built.Threads = options.Queries, options.Threads
	empty, err := Build(context.Background(), nil, built)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	s := &Saved{Index: empty.Index, content: savedContent{index: empty.Index}, options: built, file: file}
	if err := file.Load(&s.content); err != nil {
		return nil, err
	}
	return s, nil
}

func (o Options) agreeWith(built Options) error {
	asked, saved := o.settings(), built.settings()
	names := []string{"metric", "score", "prefix", "measure"}
	if o.Metric == nil {
		names = nil
	}
	if o.Fold != (metrics.Fold{}) {
		names = append(names, "ignore-case", "fold-accents")
	}
	if asked["index"] != "" {
		names = append(names, "index")
	}
	for _, name := range names {
		if asked[name] != saved[name] {
			return fmt.Errorf("%w: its %s is %q, not %q", search.ErrMismatch, name, saved[name], asked[name])
		}
	}
	return nil
}

// Entry returns the entry with the given id, and its line in the [Source]. The
// text lies in the file, so it lasts only until [Saved.Close].
func (s *Saved) Entry(id int) (text string, line int, err error) {
	text, ok := s.Item(id)
	if !ok {
		return "", 0, cmp.Or(s.file.Err(), fmt.Errorf("%s: no entry has the id %d", s.file.Name(), id))
	}
	lines := s.content.lines
	if id >= len(lines) {
		return text, id + 1, nil
	}
	if err := search.Check(s.content.guard, lines[id:id+1]); err != nil {
		return "", 0, err
	}
	return text, int(lines[id]), nil
}

// Verified checks the whole file, at some gigabytes a second, and returns it as
// an [Index], whose searches cannot fail.
func (s *Saved) Verified() (*Index, error) {
	if err := s.file.Verify(); err != nil {
		return nil, err
	}
	return &Index{s.Index, s.options}, nil
}

// Close unmaps the file. The index and every entry got from it must not be used
// again.
func (s *Saved) Close() error { return s.file.Close() }
