package harness

import "strings"

// PlainWords returns the words of a to z alone in a Debian package's list. Of a
// line like codespell's "teh->the", it takes the first word.
func (b *B) PlainWords(pkg, name string) []string {
	var words []string
	for _, line := range b.ReadLines(b.PackageFile(pkg, name)) {
		word, _, _ := strings.Cut(line, "->")
		if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			words = append(words, word)
		}
	}
	return words
}
