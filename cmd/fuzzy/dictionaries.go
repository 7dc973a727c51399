package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/spell"
)

// dictionaryFlags say which words the spelling commands know.
type dictionaryFlags struct {
	dict  string
	added []string
}

func (o *dictionaryFlags) register(cmd *cobra.Command, dictShorthand string) {
	cmd.Flags().StringVarP(&o.dict, "dict", dictShorthand, "", "use the words in `FILE` instead of English: one a line, with an optional count")
	cmd.Flags().StringArrayVar(&o.added, "add", nil, "also use the words in `FILE`; may be repeated")
}

func (o *dictionaryFlags) speller(j *job) (*spell.Speller, error) {
	var dictionary *spell.Dictionary
	var err error
	if o.dict == "" {
		dictionary = spell.English()
	} else if dictionary, err = j.dictionary(o.dict); err != nil {
		return nil, err
	} else if dictionary.Len() == 0 {
		return nil, fmt.Errorf("%s: the dictionary holds no words", o.dict)
	}
	return extend(j, spell.New(dictionary, spell.Options{}), o.added)
}

// extend adds the words in some files to a speller.
func extend(j *job, speller *spell.Speller, paths []string) (*spell.Speller, error) {
	for _, path := range paths {
		extra, err := j.dictionary(path)
		if err != nil {
			return nil, err
		}
		speller = speller.With(extra)
	}
	return speller, nil
}

// dictionary reads a list of words, or opens a saved dictionary.
func (j *job) dictionary(path string) (*spell.Dictionary, error) {
	in, saved, err := j.source(path, "spell")
	if err != nil {
		return nil, err
	}
	if saved != nil {
		return spell.OpenDictionary(saved, j.threads)
	}
	words, err := in.Dictionary()
	if err != nil {
		return nil, err
	}
	return spell.NewDictionary(j.ctx, words, j.threads)
}

// saveDictionary is "index --for spell".
func saveDictionary(j *job, path string) error {
	dictionary, err := j.dictionary(path)
	if err != nil {
		return err
	}
	return dictionary.Save(j.out)
}
