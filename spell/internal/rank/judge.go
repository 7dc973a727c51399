// An unknown word is either a slip for a known one or a word that is simply not
// listed: a name, a term of art, a coinage. Each story has a cost, and their
// difference is the odds of a slip, in nats.

package rank

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
)

// The costs of the two stories, in nats.
const (
	slipRate    = 5 // of any word being misspelled
	noveltyRate = 4 // of any word being unlisted
	affixCost   = 2.5
	tagCost     = 6 // a letter
	// compoundCost is below 0, as words are joined for going together.
	compoundCost = -1
)

// Accepts reports whether a normalized word is correct.
func (r *Ranker) Accepts(word string) bool {
	switch listing, form := r.Lookup(word); listing {
	case Listed:
		return true
	case ListedRare:
		// Whoever asks about a word suspects it, so slips are no rarity here.
		return Odds(r.Rank(word, Peek()), form.Cost()) < -slipRate
	case OtherCase:
		return false
	}
	_, stem, _ := r.Clitics(word)
	return stem != word && r.Accepts(stem)
}

// Clitics cuts from a word what a dictionary cannot list with it: the ending of
// an English possessive, or in other languages an elided word, as in "l'eau".
func (l Lexicons) Clitics(word string) (before, stem, after string) {
	switch at := strings.IndexByte(word, '\''); {
	case at <= 0 || at == len(word)-1:
	case strings.HasSuffix(word, "'s") || strings.HasSuffix(word, "'S"):
		return "", word[:len(word)-2], word[len(word)-2:]
	case !l[0].English && word[0] < utf8.RuneSelf && (utf8.RuneCountInString(word[:at]) <= 2 || l.elides(word[:at])):
		// The whole may spell another word but for its apostrophe, as "d'une" does.
		whole, _ := l.Lookup(word)
		if rest, _ := l.Lookup(word[at+1:]); whole == Unlisted && len(word)-at > 2 || whole <= OtherMarks && rest >= ListedRare {
			return word[:at+1], word[at+1:], ""
		}
	}
	return "", word, ""
}

// elides reports whether a listed word is start and one more vowel.
func (l Lexicons) elides(start string) bool {
	for _, vowel := range [...]string{"e", "a", "o"} {
		if listing, _ := l.Lookup(start + vowel); listing == Listed {
			return true
		}
	}
	return false
}

// HasPhrases reports whether any entry holds more than letters.
func (l Lexicons) HasPhrases() bool {
	for _, x := range l {
		if x.Phrases {
			return true
		}
	}
	return false
}

// Odds weighs the candidates for a word against its own cost as a real word.
func Odds(candidates []Candidate, ownCost float32) float32 {
	if len(candidates) == 0 {
		return -unlikely
	}
	chance := 1e-30
	for i := range candidates {
		// Programmers run words together on purpose, if not such as "of the".
		if c := &candidates[i]; c.Slip > 0 && (c.Words == 1 || c.Sure()) {
			chance += math.Exp(float64(ownCost - slipRate - c.Slip - c.Cost))
		}
	}
	return float32(math.Log(chance))
}

// Novelty is the cost of key as an unlisted word: made of listed ones, or made
// up letter by letter. rival is the key of the best candidate, or "".
func (r *Ranker) Novelty(key, rival string) float32 {
	// A word is asked about before and after its rival is known.
	if key != r.novelKey || key == "" {
		r.novelKey, r.novelCost = key, min(r.Lexicons[0].Strangeness(key), r.compound(key))
	}
	cost := r.novelCost
	if r.Lexicons[0].English {
		cost = min(cost, r.derived(key, rival, 2))
	}
	return noveltyRate + cost
}

const unlikely = 1000

// stemCost is the cost of key as a part of a longer word.
func (l Lexicons) stemCost(key string) float32 {
	// Small words, and the commonest, are run together only by mistake.
	const shortest, commonest = 3, 5.6
	if len(key) < shortest {
		return unlikely
	}
	for layer, x := range l {
		if id, ok := x.Find(key); ok {
			if cost := l.cost(layer, x.Commonest(id)); cost > commonest {
				return cost
			}
		}
	}
	return unlikely
}

func (l Lexicons) compound(key string) float32 {
	var least float32 = unlikely
	// A tag of a letter or two, as in "mmap", "lvalue" and "ucfirst".
	for cut := 1; cut <= 2 && len(key)-cut >= 2+cut; cut++ {
		least = min(least, tagCost*float32(cut)+l.stemCost(key[cut:]))
	}
	for cut := 3; cut <= len(key)-3; cut++ {
		if first := l.stemCost(key[:cut]); first < unlikely {
			least = min(least, compoundCost+first+l.stemCost(key[cut:]))
		}
	}
	return least
}

// derived is the cost of key as an English word with at most so many affixes.
func (l Lexicons) derived(key, rival string, affixes int) float32 {
	var least float32 = unlikely
	try := func(stem string) {
		cost := l.stemCost(stem)
		if affixes > 1 {
			cost = min(cost, l.derived(stem, strings.TrimSuffix(rival, "s"), affixes-1))
		}
		least = min(least, affixCost+cost)
	}
	for _, prefix := range [...]string{"un", "re", "de", "non", "pre", "sub", "mis", "multi", "auto", "meta", "semi", "inter", "super"} {
		// The rival "unnecessary" shows that "un" + "ecessary" is not meant.
		if stem, ok := strings.CutPrefix(key, prefix); ok && !strings.HasSuffix(rival, stem) {
			try(stem)
		}
	}
	for _, suffix := range [...]string{"s", "es", "ed", "er", "or", "ing", "able", "ly", "ness", "less", "ize", "ise", "ish", "ability"} {
		stem, ok := strings.CutSuffix(key, suffix)
		if !ok || len(stem) < 3 {
			continue
		}
		last := stem[len(stem)-1]
		if suffix == "or" && !strings.Contains("st", string(last)) {
			continue
		}
		// The rival "occurred" shows how "occur" takes "ed".
		regular := suffix == "s" && !strings.Contains("efhoxyz", string(last))
		if !regular && strings.HasPrefix(rival, stem[:len(stem)-1]) && strings.HasSuffix(rival, suffix[len(suffix)-1:]) {
			continue
		}
		if suffix == "es" && !strings.Contains("sxzh", string(last)) || suffix == "s" && last == 's' {
			continue
		}
		if !lexicon.IsVowel(suffix[0]) {
			try(stem)
		} else if last != 'e' {
			try(stem)
			try(stem + "e")
			if last == stem[len(stem)-2] {
				try(stem[:len(stem)-1])
			}
		}
	}
	return least
}
