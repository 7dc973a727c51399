package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

var (
	namesFile  = regexp.MustCompile(`\w\.[a-z]+\b`)
	hasCommand = regexp.MustCompile(`(?m)^\s*(\$|fuzzy|go (run|test|install)) `)
)

func TestManualCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("the scripts cover the same code")
	}
	for _, p := range readPages(t) {
		if p.name == referencePage {
			continue // its commands are those of TestManualHelp
		}
		t.Run(strings.TrimSuffix(path.Base(p.name), ".md"), func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, p.name)
			sh.leftToCI = commandsOfCI(t, p.name)
			if p.name == "README.md" { // its commands run in a fresh clone
				if err := os.CopyFS(filepath.Join(sh.folder, "examples"), os.DirFS(filepath.Join(repository, "examples"))); err != nil {
					t.Fatal(err)
				}
			}
			for _, b := range p.blocks {
				switch {
				case b.language == "console":
					sh.runSession(p.name, b)
				case b.language == "sh", b.language == "span" && namesFile.MatchString(b.text):
					sh.run(p.name, b.line, b.text, "")
				case b.language == "span":
					if err := checkMention(b.text); err != nil {
						t.Errorf("%s:%d: %s: %v", p.name, b.line, b.text, err)
					}
				case b.language == "", b.language == "bash", b.language == "shell", b.language != "go" && hasCommand.MatchString(b.text):
					t.Errorf("%s:%d: no test runs this block: mark it sh or console, or text if it holds no command", p.name, b.line)
				}
			}
		})
	}
}

func TestManualHelp(t *testing.T) {
	if testing.Short() {
		t.Skip("the scripts cover the same code")
	}
	for _, cmd := range commandTree(newRootCommand()) {
		name := cmd.CommandPath()
		words := strings.Fields(name)
		t.Run(strings.Join(words[min(1, len(words)-1):], "-"), func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(cmd.Example, name) {
				t.Errorf("%s --help has no example of it", name)
			}
			newShell(t, words[min(1, len(words)-1)]).run(name+" --help", 1, cmd.Example, "")
		})
	}
}

// commandTree returns a command and all beneath it, in the order of the help.
func commandTree(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, commandTree(sub)...)
	}
	return all
}

var mentions sync.Mutex // building the commands sets a variable of cobra's

// checkMention demands that the command and the flags which prose names exist.
func checkMention(text string) error {
	mentions.Lock()
	defer mentions.Unlock()
	root := newRootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	words := slices.DeleteFunc(strings.Fields(text)[1:], func(word string) bool { return word == "COMMAND" })
	cmd, rest, err := root.Find(withIspellAlias(words))
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	for i, word := range rest {
		if name, long := strings.CutPrefix(word, "--"); long {
			if name, _, _ = strings.Cut(name, "="); cmd.Flag(name) == nil {
				return fmt.Errorf("there is no flag --%s", name)
			}
		} else if len(word) > 1 && word[0] == '-' {
			if cmd.LocalFlags().ShorthandLookup(word[1:2]) == nil {
				return fmt.Errorf("there is no flag %s", word)
			}
		} else if i == 0 && cmd.HasSubCommands() {
			return fmt.Errorf("there is no command %s", word)
		}
	}
	return nil
}

// commandsOfCI returns the starts of the page's commands that need more than
// this test has, and that a step of CI runs instead.
func commandsOfCI(t *testing.T, page string) []string {
	var starts []string
	for line := range strings.Lines(readFile(t, "cmd/fuzzy/testdata/manual/ci.txt")) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] == page {
			start := strings.Join(fields[2:], " ")
			if !strings.Contains(readFile(t, page), start) {
				t.Errorf("ci.txt lists %q, which %s does not show", start, page)
			}
			if !strings.Contains(readFile(t, ".ci/run"), "\nstep_"+fields[1]+"()") {
				t.Errorf("ci.txt names the step %s, which .ci/run lacks", fields[1])
			}
			starts = append(starts, start)
		}
	}
	return starts
}

// A shell runs the commands of one page in order, in a folder of its fixtures.
// It is written in Go and starts no program but fuzzy.
type shell struct {
	t        *testing.T
	folder   string
	runner   *interp.Runner
	leftToCI []string

	mu      sync.Mutex
	printed bytes.Buffer // standard output and error, as a terminal shows them
}

func (sh *shell) Write(p []byte) (int, error) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	return sh.printed.Write(p)
}

func newShell(t *testing.T, name string) *shell {
	sh := &shell{t: t, folder: t.TempDir()}
	written := map[string]bool{}
	for _, file := range fixtures(t, name) {
		if file.Name == declarations {
			continue
		}
		if written[file.Name] {
			t.Fatalf("two fixtures of %s hold %s", name, file.Name)
		}
		written[file.Name] = true
		if err := writeFixture(filepath.Join(sh.folder, file.Name), file.Data); err != nil {
			t.Fatalf("fixture %s: %v", file.Name, err)
		}
	}
	env := append(os.Environ(), "HOME="+sh.folder, "USERPROFILE="+sh.folder, "GORACE=atexit_sleep_ms=0")
	var err error
	sh.runner, err = interp.New(interp.Dir(sh.folder), interp.Env(expand.ListEnviron(env...)),
		interp.StdIO(nil, sh, sh), interp.Params("-o", "pipefail"), interp.ExecHandlers(sh.programs))
	if err != nil {
		t.Fatal(err)
	}
	return sh
}

// writeFixture decodes a file named *.base64, and compresses one named *.gz.
func writeFixture(name string, data []byte) (err error) {
	if bare, ok := strings.CutSuffix(name, ".base64"); ok {
		name = bare
		data, err = base64.StdEncoding.AppendDecode(nil, data)
	} else if strings.HasSuffix(name, ".gz") {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err = w.Write(data)
		err = errors.Join(err, w.Close())
		data = packed.Bytes()
	}
	return errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666))
}

func (sh *shell) programs(start interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		if len(args) > 2 && slices.Equal(args[:3], []string{"go", "run", "./cmd/fuzzy"}) {
			args = append([]string{"fuzzy"}, args[3:]...)
		}
		switch args[0] {
		case "fuzzy":
			for i, arg := range args {
				if strings.HasPrefix(arg, "/usr/") {
					args[i] = filepath.Join(sh.folder, arg)
				}
			}
			return start(ctx, args)
		case "cat":
			return cat(interp.HandlerCtx(ctx), args[1:])
		}
		fmt.Fprintf(sh, "no test runs %s: name the step of CI that does in testdata/manual/ci.txt\n", args[0])
		return interp.ExitStatus(127)
	}
}

func cat(shell interp.HandlerContext, names []string) error {
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(shell.Dir, name))
		if err != nil {
			return err
		}
		if _, err := shell.Stdout.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// runSession runs each line that starts with "$ ", and compares what it prints
// with the lines below it, if there are any.
func (sh *shell) runSession(source string, b block) {
	lines := slices.Collect(strings.Lines(b.text))
	for i := 0; i < len(lines); {
		first := i
		command, ok := strings.CutPrefix(lines[i], "$ ")
		if !ok {
			sh.t.Errorf("%s:%d: a console block starts with \"$ \"", source, b.line)
			return
		}
		for i++; i < len(lines) && strings.HasSuffix(command, "\\\n"); i++ {
			command += lines[i]
		}
		shown := ""
		for ; i < len(lines) && !strings.HasPrefix(lines[i], "$ "); i++ {
			shown += lines[i]
		}
		sh.run(source, b.line+first, command, strings.TrimRight(shown, "\n"))
	}
}

// run demands that each command of a script succeeds, or fails as shown.
func (sh *shell) run(source string, line int, script, shown string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		sh.t.Errorf("%s:%d: %v", source, line, err)
		return
	}
	for _, statement := range file.Stmts {
		command := script[statement.Pos().Offset():statement.End().Offset()]
		if slices.ContainsFunc(sh.leftToCI, func(start string) bool { return strings.HasPrefix(command, start) }) {
			continue
		}
		place := source + ":" + strconv.Itoa(line+int(statement.Pos().Line())-1)
		sh.printed.Reset()
		err := sh.runner.Run(sh.t.Context(), statement)
		printed := strings.TrimRight(sh.printed.String(), "\n")
		status, _ := errors.AsType[interp.ExitStatus](err)
		found := status == 1 && strings.Contains(command, "fuzzy check")
		refused := status == 2 && strings.HasPrefix(shown, "fuzzy: ")
		if err != nil && !found && !refused {
			sh.t.Errorf("%s: %s\n%v\n%s", place, command, err, printed)
		} else if shown != "" && !matches(shown, printed) {
			sh.t.Errorf("%s: %s\nprints\n%s\nbut the page shows\n%s", place, command, printed, shown)
		}
	}
}

// matches reports whether printed is as shown, where … stands for any text.
func matches(shown, printed string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*")
	return regexp.MustCompile(`(?s)\A` + pattern + `\z`).MatchString(printed)
}
