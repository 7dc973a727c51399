package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/search"
)

// source opens an input that may instead be an index saved for one of the given
// kinds, such as "words". It returns one or the other.
func (j *job) source(path string, kinds ...string) (*corpora.Input, *search.File, error) {
	in, err := j.openAny(path)
	if err != nil || !in.HasPrefix(search.Magic[:len("\x89FUZZY")]) {
		return in, nil, err
	}
	file, err := openSaved(in, path)
	if err != nil {
		return nil, nil, err
	}
	if kind := file.Settings()["for"]; !slices.Contains(kinds, kind) {
		advice := "name the file that it was built from"
		if len(kinds) > 0 {
			advice = "build one with 'fuzzy index --for " + kinds[0] + "'"
		}
		return nil, nil, in.Errorf(0, "is an index saved for %s, which does not serve here; %s", cmp.Or(kind, "a program's own items"), advice)
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.saved = append(j.saved, file)
	return nil, file, nil
}

func openSaved(in *corpora.Input, path string) (*search.File, error) {
	if _, mappable := in.Size(); mappable && path != "-" {
		return search.OpenFile(path)
	}
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	return search.OpenBytes(in.Name, data)
}

// inherit sets each flag that a saved index has a setting for, and refuses one
// that was given another value. renamed maps settings to flags of other names.
func (j *job) inherit(file *search.File, renamed map[string]string) error {
	settings := file.Settings()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		flag, built := j.cmd.Flag(cmp.Or(renamed[name], name)), settings[name]
		if flag == nil || name == "for" {
			continue
		}
		switch given := flag.Value.String(); {
		case flag.Changed && !(name == "index" && given == "auto"):
			if err := contradiction(file, name, flag.Name, given); err != nil {
				return err
			}
		case built != "" && built != "false":
			if err := j.cmd.Flags().Set(flag.Name, built); err != nil {
				return fmt.Errorf("%s: %w", file.Name(), err)
			}
		}
	}
	return nil
}

// contradiction returns an error unless a setting has the value given to a flag.
func contradiction(file *search.File, setting, flag, given string) error {
	built := file.Settings()[setting]
	if strings.EqualFold(built, given) {
		return nil
	}
	how := "with " + spellFlag(setting, built)
	if built == "" || built == "false" {
		how = "without --" + setting
	}
	return fmt.Errorf("%s contradicts %s, which was built %s; leave it out, or build the index again", spellFlag(flag, given), file.Name(), how)
}

func spellFlag(name, value string) string {
	switch value {
	case "true":
		return "--" + name
	case "false":
		return "--" + name + "=false"
	}
	return "--" + name + " " + value
}

// savedList returns the list that a saved index of words was built from.
func savedList(file *search.File, column string) (*corpora.List, error) {
	if err := contradiction(file, "column", "column", column); err != nil && column != "" {
		return nil, err
	}
	saved, err := fuzzy.Load(file, fuzzy.Options{})
	if err != nil {
		return nil, err
	}
	return entriesOf(saved)
}

// entriesOf leaves out entries that a program removed before it saved the index.
func entriesOf(saved *fuzzy.Saved) (*corpora.List, error) {
	if _, err := saved.Verified(); err != nil {
		return nil, err
	}
	list := &corpora.List{Entries: make([]string, 0, saved.Len()), Lines: make([]int, 0, saved.Len())}
	for id := range saved.NextID() {
		if entry, line, err := saved.Entry(id); err == nil {
			list.Entries, list.Lines = append(list.Entries, entry), append(list.Lines, line)
		}
	}
	return list, nil
}
