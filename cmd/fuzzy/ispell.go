package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/worktree"
	"github.com/fuzzy/fuzzy/spell/ispell"
)

type ispellOptions struct {
	dictionaryFlags
	pipe, list, version bool
	personal            string
}

func newIspellCommand() *cobra.Command {
	var o ispellOptions
	cmd := &cobra.Command{
		Use:   "ispell -a",
		Short: "Check spelling for an editor, as ispell does",
		Long: `Speak the pipe protocol of ispell on standard input and output.

"fuzzy -a", "fuzzy -l" and "fuzzy -vv" do the same, so an editor needs only the
program's name. In Emacs: (setq ispell-program-name "fuzzy").`,
		Example: `  echo 'I recieve it' | fuzzy ispell -a
  fuzzy ispell -l < letter.txt`,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&o.pipe, "pipe", "a", false, "answer each line as it arrives")
	flags.BoolVarP(&o.list, "list", "l", false, "print just the unknown words")
	flags.BoolVarP(&o.version, "version", "v", false, "print the version of the protocol")
	flags.StringVarP(&o.personal, "personal", "p", "", "keep personal words in `FILE` (default ~/"+worktree.WordsFile+")")
	o.register(cmd, "d")
	// Editors pass these options of ispell's, which change nothing here.
	for _, letter := range strings.Split("mBCPStnHxbMN", "") {
		flags.BoolP("ispell-"+letter, letter, false, "")
		_ = flags.MarkHidden("ispell-" + letter)
	}
	for _, letter := range strings.Split("TwWiL", "") {
		flags.StringP("ispell-"+letter, letter, "", "")
		_ = flags.MarkHidden("ispell-" + letter)
	}
	return withFormats(cmd, o.run)
}

func (o *ispellOptions) run(j *job, args []string) error {
	switch {
	case o.version:
		_, err := fmt.Fprintln(j.out, ispell.Banner)
		return err
	case !o.pipe && !o.list, strings.Join(args, "") != "":
		return errors.New("ispell reads standard input, with -a or -l; to proofread files, use fuzzy check")
	}
	o.dict = dictionaryNamed(o.dict)
	lists, err := o.wordLists()
	if err != nil {
		return err
	}
	o.added = append(o.added, lists...)
	speller, err := o.speller(j)
	if err != nil {
		return err
	}
	named, err := corpora.NewInput("", strings.NewReader(""), j.reading)
	if err != nil {
		return err
	}
	options := ispell.Options{
		Encoding: named.Encoding(),
		// Emacs passes one of these with its stock settings, which are for Latin-1.
		Latin1: (j.given("ispell-B") || j.given("ispell-C")) && !j.given("encoding") && !j.given("ispell-i"),
		Save:   func(words []string) error { return savePersonal(j, o.personal, words) },
	}
	if o.list {
		return ispell.List(j.ctx, speller, os.Stdin, flushing{j}, options)
	}
	return ispell.Serve(j.ctx, speller, os.Stdin, flushing{j}, options)
}

// dictionaryNamed takes what editors call a dictionary to a path, or to "" for
// the built-in one.
func dictionaryNamed(name string) string {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return name
	}
	if slices.Contains([]string{"", "default", "en", "english", "american", "british"}, name) ||
		strings.HasPrefix(name, "en_") || strings.HasPrefix(name, "en-") {
		return ""
	}
	listed := filepath.Join("/usr/share/dict", name)
	if _, err := os.Stat(listed); err == nil {
		return listed
	}
	return name
}

// wordLists returns those of the working folder, and the personal one.
func (o *ispellOptions) wordLists() ([]string, error) {
	lists, err := worktree.WordLists(".")
	if home, err := os.UserHomeDir(); err == nil && o.personal == "" {
		o.personal = filepath.Join(home, worktree.WordsFile)
	}
	if _, err := os.Stat(o.personal); err == nil && !slices.Contains(lists, o.personal) {
		lists = append(lists, o.personal)
	}
	return lists, err
}

// savePersonal adds to the file as it is now, since other editors share it.
func savePersonal(j *job, path string, words []string) error {
	if path == "" {
		return errors.New("cannot save personal words: there is no home folder; name a file with -p")
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return worktree.Describe(err)
	}
	known := strings.Fields(string(data))
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	for _, word := range words {
		if !slices.Contains(known, word) {
			known, data = append(known, word), append(data, word+"\n"...)
		}
	}
	return j.replace(path, data)
}

// flushing passes each write straight on, as the other end is waiting.
type flushing struct{ j *job }

func (f flushing) Write(p []byte) (int, error) {
	n, _ := f.j.out.Write(p)
	return n, f.j.out.Flush()
}
