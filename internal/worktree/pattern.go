package worktree

import (
	"path"
	"slices"
	"strings"
)

// A pattern is a line of a .gitignore file, as gitignore(5) defines it.
type pattern struct {
	segments    []string // ** stands for any number of them
	negated     bool
	foldersOnly bool
}

func parsePattern(line string) (p pattern, ok bool) {
	trimmed := strings.TrimRight(line, " ")
	if strings.HasSuffix(trimmed, `\`) && trimmed != line {
		trimmed += " "
	}
	if trimmed == "" || trimmed[0] == '#' {
		return p, false
	}
	trimmed, p.negated = strings.CutPrefix(trimmed, "!")
	trimmed, p.foldersOnly = strings.CutSuffix(trimmed, "/")
	if !strings.Contains(trimmed, "/") {
		trimmed = "**/" + trimmed
	}
	p.segments = slices.CompactFunc(strings.Split(strings.ReplaceAll(strings.TrimPrefix(trimmed, "/"), "[!", "[^"), "/"),
		func(a, b string) bool { return a == "**" && b == "**" })
	return p, true
}

func matches(segments, names []string) bool {
	for ; len(segments) > 0 && len(names) > 0; segments, names = segments[1:], names[1:] {
		if segments[0] == "**" {
			if len(segments) == 2 {
				return matches(segments[1:], names[len(names)-1:])
			}
			return len(segments) == 1 || matches(segments[1:], names) || matches(segments, names[1:])
		}
		if ok, _ := path.Match(segments[0], names[0]); !ok {
			return false
		}
	}
	return len(segments) == 0 && len(names) == 0
}

// A rule is a pattern, and how many names lead to the folder that it is about.
type rule struct {
	pattern
	depth int
}

// Among rules, the last that matches decides.
type rules []rule

// ignore takes the names in an absolute path.
func (r rules) ignore(names []string, isFolder bool) bool {
	for _, rule := range slices.Backward(r) {
		if (isFolder || !rule.foldersOnly) && len(names) > rule.depth && matches(rule.segments, names[rule.depth:]) {
			return !rule.negated
		}
	}
	return false
}
