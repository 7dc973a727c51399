package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
)

// attested returns the words of the lists that are too long, or too careless, to
// take for correct.
func attested(scowl, cspell string) (words []lexicon.Attested, err error) {
	strongest := map[string]lexicon.Attestation{}
	for _, source := range []struct {
		lexicon.Attestation
		pattern string
	}{
		{lexicon.Arcane, filepath.Join(scowl, "*.95")},
		{lexicon.Obscure, filepath.Join(scowl, "*.80")},
		{lexicon.Technical, filepath.Join(cspell, "dict-cpp/dict/cpp.txt.gz")},
		{lexicon.Technical, filepath.Join(cspell, "dict-cpp/dict/cpp-legacy.txt.gz")},
		{lexicon.Technical, filepath.Join(cspell, "dict-cpp/dict/cpp-refined.txt.gz")},
		{lexicon.Technical, filepath.Join(cspell, "dict-filetypes/filetypes.txt.gz")},
		{lexicon.Technical, filepath.Join(cspell, "dict-shell/dict/shell-all-words.txt")},
	} {
		paths, _ := filepath.Glob(source.pattern)
		if len(paths) == 0 {
			return nil, fmt.Errorf("no list matches %s", source.pattern)
		}
		for _, path := range paths {
			err := eachLine(path, func(text string) error {
				if !strings.ContainsAny(text, "' #_0123456789") {
					strongest[lexicon.Key(lexicon.Normalize(text))] = source.Attestation
				}
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(strongest)) {
		words = append(words, lexicon.Attested{Text: key, Attestation: strongest[key]})
	}
	return words, nil
}
