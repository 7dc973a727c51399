// Package spell corrects words and proofreads files.
//
// A [Speller] ranks the words that a misspelling may stand for by how common
// each is, how likely the slip, and how alike they sound. It restores accents
// and apostrophes, splits words that were run together, and keeps the letter
// case. A [Checker] finds the probable misspellings in prose and in source code, and
// says which are safe to fix.
//
// [English] is built in. [NewDictionary] takes any list of words.
package spell

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
)

// A Speller never changes, and any number of goroutines may use it.
type Speller struct {
	lexicons rank.Lexicons
	model    *rank.Model // nil for language-neutral costs
	rankers  sync.Pool
}

// Options configure a [Speller]. The zero value is the right default.
type Options struct {
	// Model says how likely each slip is. The default is the built-in model
	// for a dictionary of English, and else costs that suit any language.
	Model *Model
}

// New returns a speller that knows the words of dictionary. It takes
// microseconds.
func New(dictionary *Dictionary, options Options) *Speller {
	s := &Speller{lexicons: rank.Lexicons{dictionary.lexicon}}
	if options.Model != nil {
		s.model = options.Model.model
	} else if dictionary.lexicon.English {
		s.model = englishModel()
	}
	return s
}

// With returns a speller that also knows the words of extra. They count as
// fairly common, or more so if their counts say so on the first dictionary's
// scale.
func (s *Speller) With(extra *Dictionary) *Speller {
	return &Speller{lexicons: append(slices.Clip(s.lexicons), extra.lexicon), model: s.model}
}

func (s *Speller) ranker() *rank.Ranker {
	if r, ok := s.rankers.Get().(*rank.Ranker); ok {
		return r
	}
	return rank.New(s.lexicons, s.model)
}

// IsCorrect reports whether word needs no correction. That holds too for what is
// no word at all, such as a number, a URL or a hash.
func (s *Speller) IsCorrect(word string) bool {
	r := s.ranker()
	defer s.rankers.Put(r)
	plain := lexicon.Normalize(word)
	if r.Accepts(plain) {
		return true
	}
	return !isWord(plain) && slices.Equal(suggestForText(r, plain, 1), []string{plain})
}

// Suggest returns at most count corrections of word, best first and in the
// word's letter case. Those far behind the best are left out, and ties go to
// the word listed first. A correct word is its own only suggestion.
func (s *Speller) Suggest(word string, count int) []string {
	if word == "" || count <= 0 {
		return nil
	}
	r := s.ranker()
	defer s.rankers.Put(r)
	var suggestions []string
	switch plain := lexicon.Normalize(word); {
	case r.Accepts(plain):
		return []string{word}
	case isWord(plain):
		suggestions = suggestForWord(r, plain, count)
	default:
		if suggestions = suggestForText(r, plain, count); slices.Equal(suggestions, []string{plain}) {
			return []string{word}
		}
	}
	return keepApostrophes(suggestions, word)
}

// keepApostrophes makes the suggestions' apostrophes curl if the word's do.
func keepApostrophes(suggestions []string, word string) []string {
	if strings.Contains(word, "’") {
		for i, text := range suggestions {
			suggestions[i] = strings.ReplaceAll(text, "'", "’")
		}
	}
	return suggestions
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return uint32(r|0x20)-'a' < 26
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

func breaksWord(r rune) bool { return !isLetter(r) && r != '\'' }

// isWord reports whether text is letters, with apostrophes only inside.
func isWord(text string) bool {
	return text != "" && len(text) <= rank.MaxRun && text[0] != '\'' && text[len(text)-1] != '\'' && !strings.ContainsFunc(text, breaksWord)
}

func suggestForWord(r *rank.Ranker, word string, count int) []string {
	before, stem, after := r.Clitics(word)
	suggestions := texts(r.Rank(stem, rank.Thorough().For(count)), stem, count)
	for i, text := range suggestions {
		suggestions[i] = before + text + after
	}
	return suggestions
}

// texts spells the first count candidates as word was typed, each once.
func texts(candidates []rank.Candidate, word string, count int) []string {
	var suggestions []string
	for i := 0; i < len(candidates) && len(suggestions) < count; i++ {
		suggestions = appendText(suggestions, &candidates[i], word)
	}
	return suggestions
}

func appendText(suggestions []string, c *rank.Candidate, word string) []string {
	if text := inCaseOf(word, c.Text()); text != word && !slices.Contains(suggestions, text) {
		return append(suggestions, text)
	}
	return suggestions
}

// inCaseOf gives text the capitals of word, and leaves it those of its own.
func inCaseOf(word, text string) string {
	capitals := lexicon.CaseOf(word)
	if first, _ := utf8.DecodeRuneInString(word); capitals == lexicon.Mixed && unicode.IsUpper(first) {
		capitals = lexicon.Title
	}
	if capitals == lexicon.Title && lexicon.CaseOf(text) == lexicon.Mixed && !strings.Contains(text, " ") {
		return text
	}
	return capitals.Apply(text)
}

// suggestForText corrects what is more than one word: to a phrase of the
// dictionary, or else word by word.
func suggestForText(r *rank.Ranker, text string, count int) []string {
	if len(text) > rank.MaxRun {
		return []string{text}
	}
	piecemeal := []string{text}
	if !isMachineText(text) {
		piecemeal = correctEachWord(r, text, count)
	}
	if slices.Equal(piecemeal, []string{text}) && !isMachineText(text) || !r.HasPhrases() {
		return piecemeal
	}
	phrases := slices.DeleteFunc(r.Rank(text, rank.Thorough()), func(c rank.Candidate) bool {
		return c.Words > 1 || c.Edits > 2 || isWord(c.Key)
	})
	suggestions := texts(phrases, text, count)
	for _, other := range piecemeal {
		if len(suggestions) == 0 || len(suggestions) < count && other != text && !slices.Contains(suggestions, other) {
			suggestions = append(suggestions, other)
		}
	}
	return suggestions
}

// isMachineText reports whether text is a number, a code, a path or an address.
func isMachineText(text string) bool {
	dot := strings.IndexByte(strings.TrimRight(text, `.!?"')`), '.')
	return strings.ContainsAny(text, `0123456789/\@_=#$%`) || dot >= 0 && !strings.HasPrefix(text[dot:], ". ")
}

// correctEachWord offers the alternatives for the first wrong word in text,
// each with the best for the others.
func correctEachWord(r *rank.Ranker, text string, count int) []string {
	lines := []string{""}
	for text != "" {
		length := strings.IndexFunc(text, breaksWord)
		if length < 0 {
			length = len(text)
		}
		word := strings.TrimRight(text[:length], "'")
		if word == "" || word[0] == '\'' {
			_, size := utf8.DecodeRuneInString(text)
			word = text[:size]
		}
		text = text[len(word):]
		choices := []string{word}
		if isWord(word) && !r.Accepts(word) {
			if choices = suggestForWord(r, word, count); len(choices) == 0 {
				return nil
			}
			count = 1
		}
		var longer []string
		for _, line := range lines {
			for _, choice := range choices {
				longer = append(longer, line+choice)
			}
		}
		lines = longer
	}
	return lines
}
