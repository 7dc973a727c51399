// Package worktree lists the files of a project that are worth proofreading.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/corpora"
)

// The files that hold a project's own words, and what it wants left alone.
const (
	WordsFile  = ".fuzzy-words"
	IgnoreFile = ".fuzzyignore"
)

// A File is one to proofread.
type File struct {
	Path string // starts as the path that it was found under
	// WordLists are the paths of the lists that apply to it, outermost first.
	WordLists []string
	// Kept says that it was found in a folder of test data or of others' code,
	// where a change may break something.
	Kept bool
	// IsStream says that it can be read only once.
	IsStream bool

	named bool  // it was given itself, not found in a folder
	err   error // it is a folder that could not be listed
}

// A scope is what holds in a folder.
type scope struct {
	names     []string // of the absolute path
	git       rules
	own       rules
	excludes  rules
	wordLists []string
	kept      bool
}

type walker struct {
	ctx      context.Context
	excludes []pattern
	files    []File
	seen     map[string]bool // nil if no file can come twice
}

// List returns the files under paths, each once, in the order given and then by
// name. It leaves out what excludes or an [IgnoreFile] match, and lock files.
// Within folders it also leaves out links, .git and what git ignores.
func List(ctx context.Context, paths, excludes []string) ([]File, error) {
	w := &walker{ctx: ctx}
	if len(paths) > 1 {
		w.seen = map[string]bool{}
	}
	for _, glob := range excludes {
		if _, err := path.Match(glob, ""); err != nil {
			return nil, fmt.Errorf("cannot exclude %q: %w", glob, err)
		}
		// Unlike git's, such a pattern may start in any folder.
		if p, ok := parsePattern("**/" + strings.TrimPrefix(strings.TrimPrefix(filepath.ToSlash(glob), "./"), "/")); ok {
			w.excludes = append(w.excludes, p)
		}
	}
	for _, given := range paths {
		if err := w.start(given); err != nil {
			return nil, err
		}
	}
	return w.files, nil
}

// WordLists returns the lists that apply in a folder, outermost first.
func WordLists(folder string) ([]string, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	var lists []string
	for _, parent := range lineage(absolute) {
		if list := filepath.Join(parent, WordsFile); exists(list) {
			lists = append(lists, list)
		}
	}
	return lists, nil
}

// lineage returns the folders from the root down to an absolute path.
func lineage(absolute string) []string {
	if parent := filepath.Dir(absolute); parent != absolute {
		return append(lineage(parent), absolute)
	}
	return []string{absolute}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// start goes down to a given path, gathering the rules of the folders above it.
func (w *walker) start(given string) error {
	if given == "-" {
		lists, err := WordLists(".")
		w.files = append(w.files, File{Path: given, WordLists: lists, IsStream: true, named: true})
		return err
	}
	info, err := os.Stat(given)
	if err != nil {
		return Describe(err)
	}
	absolute, err := filepath.Abs(given)
	here, hereErr := os.Getwd()
	if err = errors.Join(err, hereErr); err != nil {
		return err
	}
	steps := lineage(absolute)
	// Git's rules start at the repository or, without one, at the working folder.
	inProject, own := false, len(strings.Split(filepath.ToSlash(filepath.Clean(given)), "/"))
	var s scope
	for depth, folder := range steps[:len(steps)-1] {
		inProject = inProject || folder == here || exists(filepath.Join(folder, ".git"))
		if s, err = s.enter(folder, inProject, func(name string) bool { return exists(filepath.Join(folder, name)) }); err != nil {
			return err
		}
		if depth == max(0, len(steps)-1-own) {
			s.exclude(w.excludes)
		}
		s.names = append(s.names, filepath.Base(steps[depth+1]))
		if s.shuns(s.names, depth+2 < len(steps) || info.IsDir()) && filepath.Clean(given) != "." {
			return nil
		}
	}
	if !info.IsDir() {
		w.add(File{Path: given, WordLists: s.wordLists, IsStream: !info.Mode().IsRegular(), named: true}, s.names)
		return nil
	}
	return w.walk(given, s)
}

// exclude makes patterns apply below the scope's folder.
func (s *scope) exclude(patterns []pattern) {
	for _, p := range patterns {
		s.excludes = append(s.excludes, rule{p, len(s.names)})
	}
}

func (s *scope) shuns(names []string, isFolder bool) bool {
	return s.own.ignore(names, isFolder) || s.excludes.ignore(names, isFolder)
}

// enter returns the scope with the rules and words of its folder added.
func (s scope) enter(folder string, inProject bool, has func(name string) bool) (scope, error) {
	var errs []error
	read := func(known rules, name string) rules {
		more, err := readRules(filepath.Join(folder, name), len(s.names))
		errs = append(errs, err)
		return slices.Concat(known, more)
	}
	if has(".git") {
		if s.git = nil; exists(filepath.Join(folder, ".git/info/exclude")) {
			s.git = read(nil, ".git/info/exclude")
		}
	}
	if inProject && has(".gitignore") {
		s.git = read(s.git, ".gitignore")
	}
	if has(IgnoreFile) {
		s.own = read(s.own, IgnoreFile)
	}
	if has(WordsFile) {
		list, err := filepath.Abs(filepath.Join(folder, WordsFile))
		s.wordLists, errs = append(slices.Clip(s.wordLists), list), append(errs, err)
	}
	return s, errors.Join(errs...)
}

func readRules(path string, depth int) (r rules, err error) {
	in, err := corpora.Open(path, corpora.Options{})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	text, err := io.ReadAll(in.UTF8()) // names are bytes, in any encoding
	for line := range strings.Lines(string(text)) {
		if p, ok := parsePattern(strings.TrimRight(line, "\r\n")); ok {
			r = append(r, rule{p, depth})
		}
	}
	return r, err
}

func (w *walker) walk(folder string, s scope) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		w.files = append(w.files, File{Path: folder, err: Describe(err)})
		return nil
	}
	s, err = s.enter(folder, true, func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	})
	if err = errors.Join(err, w.ctx.Err()); err != nil {
		return err
	}
	// One allocation serves the names of all entries, and one cleaning their paths.
	above, prefix := slices.Grow(slices.Clip(s.names), 1), strings.TrimSuffix(filepath.Join(folder, "x"), "x")
	for _, e := range entries {
		s.names = append(above, e.Name())
		switch path := prefix + e.Name(); {
		case slices.Contains([]string{".git", ".hg", ".svn"}, e.Name()), s.shuns(s.names, e.IsDir()), s.git.ignore(s.names, e.IsDir()):
		case e.IsDir():
			inner := s
			inner.kept = s.kept || isKept(e.Name())
			if err := w.walk(path, inner); err != nil {
				return err
			}
		case e.Type().IsRegular():
			w.add(File{Path: path, WordLists: s.wordLists, Kept: s.kept}, s.names)
		}
	}
	return nil
}

func (w *walker) add(f File, names []string) {
	if w.seen != nil {
		key := strings.Join(names, "/")
		if w.seen[key] {
			return
		}
		w.seen[key] = true
	}
	if !isMachineMade(names[len(names)-1]) {
		w.files = append(w.files, f)
	}
}

func isKept(folder string) bool {
	return slices.Contains([]string{"testdata", "fixtures", "__fixtures__", "__snapshots__", "vendor", "third_party", "node_modules"}, folder)
}

// isMachineMade knows lock files and minified code, and the lists that would
// only report themselves.
func isMachineMade(name string) bool {
	for _, ending := range [...]string{
		".lock", ".lockfile", ".lock.hcl", ".lock.json", "-lock.json", "-lock.yaml", "shrinkwrap.json", "Package.resolved",
		"go.sum", "go.work.sum", ".min.js", ".min.css", ".js.map", ".css.map", WordsFile, IgnoreFile,
	} {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}

// Describe words an error of the file system as the path and the cause.
func Describe(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return &corpora.Error{Name: pathErr.Path, Err: pathErr.Err}
	}
	return err
}
