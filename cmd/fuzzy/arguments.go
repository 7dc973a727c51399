package main

import (
	"fmt"
	"iter"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/corpora"
)

// textArguments returns arguments in NFC, as the text of files is.
func textArguments(args []string) ([]string, error) {
	texts := make([]string, len(args))
	for i, arg := range args {
		if !utf8.ValidString(arg) {
			return nil, fmt.Errorf("the argument %q is not text in UTF-8", arg)
		}
		texts[i] = corpora.Normalize(arg)
	}
	return texts, nil
}

// batches gives the entries that the arguments are or, if there are none, those
// of the file at path as they arrive.
func (j *job) batches(args []string, path, column string) (iter.Seq2[*corpora.List, error], error) {
	if len(args) == 0 {
		in, file, err := j.source(path, "words")
		if err != nil {
			return nil, err
		}
		if file != nil {
			return func(yield func(*corpora.List, error) bool) { yield(savedList(file, column)) }, nil
		}
		return in.Batches(column), nil
	}
	texts, err := textArguments(args)
	list := &corpora.List{}
	for i, text := range texts {
		list.Entries, list.Lines = append(list.Entries, corpora.Trim(text)), append(list.Lines, i+1)
	}
	return func(yield func(*corpora.List, error) bool) { yield(list, nil) }, err
}
