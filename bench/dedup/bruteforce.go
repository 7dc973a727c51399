package dedup

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainWords splits text as the manual says, with none of the product's code.
func plainWords(text string) (words []string) {
	text = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
	start, alone := -1, false
	for at, r := range text + " " {
		invalid := r == utf8.RuneError && !strings.HasPrefix(text[at:], "\ufffd")
		inWord := invalid || unicode.IsLetter(r) || unicode.IsNumber(r)
		if r > unicode.MaxASCII && unicode.IsMark(r) {
			if start >= 0 {
				continue
			}
			inWord = true
		}
		single := inWord && r > unicode.MaxLatin1 && !unicode.IsDigit(r) && !unicode.IsMark(r) &&
			unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
		if start >= 0 && (!inWord || single || alone) {
			words, start = append(words, text[start:at]), -1
		}
		if alone = single; inWord && start < 0 {
			start = at
		}
	}
	return words
}

// bruteForce counts the shingles that every pair of texts shares, without
// hashing them. It returns a line for each pair that reaches the threshold.
func bruteForce(texts []string, threshold float64) (lines []byte) {
	wordNumbers, shingleNumbers := map[string]int32{}, map[[5]int32]int32{}
	var holders [][]int32
	sets := make([][]int32, len(texts))
	for i, text := range texts {
		words := plainWords(text)
		if len(words) == 0 {
			words = []string{" " + text}
		}
		var window [5]int32
		for at, word := range words {
			if wordNumbers[word] == 0 {
				wordNumbers[word] = int32(len(wordNumbers) + 1)
			}
			if window = [5]int32{window[1], window[2], window[3], window[4], wordNumbers[word]}; at+1 < min(5, len(words)) {
				continue
			}
			shingle, known := shingleNumbers[window]
			if !known {
				shingle, holders = int32(len(holders)), append(holders, nil)
				shingleNumbers[window] = shingle
			}
			if list := holders[shingle]; len(list) == 0 || list[len(list)-1] != int32(i) {
				holders[shingle], sets[i] = append(list, int32(i)), append(sets[i], shingle)
			}
		}
	}
	shared := make([]int32, len(texts))
	for i, set := range sets {
		clear(shared)
		for _, shingle := range set {
			holders[shingle] = holders[shingle][1:]
			for _, later := range holders[shingle] {
				shared[later]++
			}
		}
		for later := i + 1; later < len(sets); later++ {
			if similarity := float64(shared[later]) / float64(len(set)+len(sets[later])-int(shared[later])); similarity >= threshold {
				lines = fmt.Appendln(lines, i, later, similarity)
			}
		}
	}
	return lines
}
