package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/internal/worktree"
	"github.com/fuzzy/fuzzy/spell"
)

type checkOptions struct {
	dictionaryFlags
	all, fix, diff bool
	excludes       []string

	names                    spell.Names
	remaining, fixed, failed atomic.Int64
}

func newCheckCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Find and fix misspellings in files and folders",
		Long: `Report the probable misspellings in files and folders, as
path:line:column: word -> suggestions. The exit status is 1 if any remain.

It skips .git, what .gitignore and .fuzzyignore name, binary and lock files,
other languages, URLs, hashes, code in documents, and lines that say
fuzzy:ignore. The words in .fuzzy-words, in a file's folder or above, are correct.

--fix changes only prose and comments. It leaves licences, generated files, and
folders of test data or vendored code. Try --diff first.`,
		Example: `  fuzzy check .
  fuzzy check --diff docs
  fuzzy check --fix --exclude 'testdata/' .`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a file or folder to check, such as . for this one")
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.all, "all", false, "report every unknown word")
	flags.BoolVar(&o.fix, "fix", false, "fix the sure ones in place, and report the rest")
	flags.BoolVar(&o.diff, "diff", false, "print what --fix would change, and change nothing")
	flags.StringArrayVar(&o.excludes, "exclude", nil, "skip the files and folders that match `GLOB`; may be repeated")
	o.register(cmd, "")
	return withFormats(cmd, o.run, "text", "tsv", "csv", "jsonl")
}

func (o *checkOptions) run(j *job, args []string) error {
	switch o.fix = o.fix && !o.diff; {
	case o.fix && slices.Contains(args, "-"):
		return errors.New("--fix cannot rewrite standard input; use --diff")
	case o.diff && j.format != "text":
		return fmt.Errorf("--diff prints a diff, not %s", j.format)
	}
	files, err := worktree.List(j.ctx, args, o.excludes)
	if err != nil {
		return err
	}
	checkers, err := o.checkers(j, files)
	if err != nil {
		return err
	}
	documents := make([]worktree.Document, j.threads)
	if o.fix || o.diff {
		if err := o.gatherNames(j, files, documents); err != nil {
			return err
		}
	}
	j.columns("path", "line", "column", "word", "suggestions")
	j.progress("files", len(files))
	err = j.parallelRows(len(files), func(run *parallel.Run, b *rows.Buffer) error {
		for i := range run.All {
			// One unreadable file should not hide the findings in the rest.
			if err := o.check(j, b, checkers[i], files[i], &documents[run.Worker]); err != nil {
				j.note("fuzzy: %v", err)
				o.failed.Add(1)
			}
		}
		return nil
	})
	if o.fix && o.fixed.Load() > 0 {
		j.note("misspellings fixed: %d", o.fixed.Load())
	}
	j.stat("files", len(files))
	j.stat("misspellings", o.remaining.Load())
	switch {
	case err != nil:
		return err
	case o.failed.Load() > 0:
		return fmt.Errorf("%d of %d files could not be done", o.failed.Load(), len(files))
	case o.remaining.Load() > 0 || o.diff && o.fixed.Load() > 0:
		return errFound
	}
	return nil
}

// gatherNames reads all files before any is changed. Their errors can wait.
func (o *checkOptions) gatherNames(j *job, files []worktree.File, documents []worktree.Document) error {
	return parallel.For(j.ctx, len(files), j.threads, func(run *parallel.Run) error {
		for i := range run.All {
			if files[i].IsStream {
				continue
			}
			if isText, _ := documents[run.Worker].Read(files[i], j.reading); isText {
				o.names.Add(files[i].Path, documents[run.Worker].Text)
			}
		}
		return nil
	})
}

// checkers returns one for each file. Files with the same word lists share one.
func (o *checkOptions) checkers(j *job, files []worktree.File) ([]*spell.Checker, error) {
	speller, err := o.speller(j)
	if err != nil {
		return nil, err
	}
	checkers, made := make([]*spell.Checker, len(files)), map[string]*spell.Checker{}
	for i, f := range files {
		if j.outputPath != "" || f.Path == "-" {
			if err := j.reads(f.Path); err != nil {
				return nil, err
			}
		}
		key := strings.Join(f.WordLists, "\x00")
		if made[key] == nil {
			extended, err := extend(j, speller, f.WordLists)
			if err != nil {
				return nil, err
			}
			made[key] = extended.NewChecker(spell.CheckOptions{All: o.all, Names: &o.names})
		}
		checkers[i] = made[key]
	}
	return checkers, nil
}

func (o *checkOptions) check(j *job, b *rows.Buffer, checker *spell.Checker, f worktree.File, document *worktree.Document) error {
	if isText, err := document.Read(f, j.reading); !isText {
		return err
	}
	var findings []spell.Finding
	text, fixed := document.Text, 0
	if (o.fix || o.diff) && !f.Kept {
		text, fixed, findings = checker.Fix(f.Path, text)
	} else {
		findings = checker.Check(f.Path, text)
	}
	if len(findings)+fixed == 0 || isStandardOutput(j, f.Path) {
		return nil
	}
	if fixed > 0 {
		switch data, ok := document.Encode(text); {
		case !ok:
			j.note("%s is left as it is, since it cannot be written back byte for byte", f.Path)
			findings, fixed = checker.Check(f.Path, document.Text), 0
		case o.diff:
			b.Bytes = worktree.AppendDiff(b.Bytes, f.Path, document.WithMark(document.Text), document.WithMark(text))
		default:
			if err := j.replace(f.Path, data); err != nil {
				return err
			}
		}
		o.fixed.Add(int64(fixed))
	}
	o.remaining.Add(int64(len(findings)))
	for _, finding := range findings {
		o.report(j, b, f.Path, finding)
	}
	return nil
}

// isStandardOutput reports whether the shell has put the report itself among the files.
func isStandardOutput(j *job, path string) bool {
	if j.stdout == nil || !j.stdout.Mode().IsRegular() {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, j.stdout)
}

func (o *checkOptions) report(j *job, b *rows.Buffer, path string, f spell.Finding) {
	suggestions := strings.Join(f.Suggestions, ", ")
	if j.format != "text" {
		b.Text(path)
		b.Int(f.Line)
		b.Int(f.Column)
		b.Text(f.Word)
		b.Text(suggestions)
		b.End()
		return
	}
	if strings.ContainsFunc(path, unicode.IsControl) {
		path = strconv.Quote(path)
	}
	line := fmt.Sprintf("%s:%d:%d: %s", path, f.Line, f.Column, f.Word)
	if suggestions != "" {
		line += " -> " + suggestions
	}
	if o.diff {
		j.note("%s", line) // so that the output is a patch and no more
	} else {
		b.Bytes = append(append(b.Bytes, line...), '\n')
	}
}
