package rank

import (
	"strings"
	"unicode/utf8"
)

// A Shape is how a typed word differs from a candidate.
type Shape uint8

// The shapes.
const (
	Inner    Shape = iota // one letter inside, or one left out, or only marks and spaces
	Swap                  // the same letters in another order
	Doubling              // a letter doubled, or not
	AtEnd                 // an extra or wrong letter at either end
	Far                   // several edits
)

// LettersAfterPrefix counts those of typed from its first difference on. They are
// few if it may be another inflection of meant.
func LettersAfterPrefix(typed, meant string) int {
	prefix, _ := sharedEnds(typed, meant)
	for prefix > 0 && prefix < len(typed) && !utf8.RuneStart(typed[prefix]) {
		prefix--
	}
	return utf8.RuneCountInString(typed[prefix:])
}

// ShapeOf compares the key that was typed with a candidate for it.
func ShapeOf(key string, c *Candidate) Shape {
	prefix, suffix := sharedEnds(key, c.Key)
	typed, meant := key[prefix:len(key)-suffix], c.Key[prefix:len(c.Key)-suffix]
	switch {
	case key == c.Key:
		return Inner
	case len(typed) == len(meant) && strays(typed, meant) == 0:
		return Swap
	case c.Edits > 1:
		return Far
	case (typed == "" || meant == "") && strings.HasSuffix(key[:prefix], typed+meant):
		return Doubling
	case typed != "" && (prefix == 0 || suffix == 0):
		return AtEnd
	}
	return Inner
}
