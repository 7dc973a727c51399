package spell_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/corpora/english"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/spell"
)

func builtIn() *spell.Speller { return spell.New(spell.English(), spell.Options{}) }

func dictionaryOf(t *testing.T, text string) *spell.Dictionary {
	t.Helper()
	in, err := corpora.NewInput("words", strings.NewReader(text), corpora.Options{})
	if err != nil {
		t.Fatal(err)
	}
	words, err := in.Dictionary()
	if err != nil {
		t.Fatal(err)
	}
	d, err := spell.NewDictionary(t.Context(), words, 1)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func spellerOf(t *testing.T, text string) *spell.Speller {
	t.Helper()
	return spell.New(dictionaryOf(t, text), spell.Options{})
}

func wantFirst(t *testing.T, s *spell.Speller, want map[string]string) {
	t.Helper()
	for word, first := range want {
		if got := s.Suggest(word, 5); len(got) == 0 || got[0] != first || s.IsCorrect(word) != (word == first) {
			t.Errorf("%q: correct is %v and the suggestions are %q; want %q first", word, s.IsCorrect(word), got, first)
		}
	}
}

func TestEnglishCorrections(t *testing.T) {
	wantFirst(t, builtIn(), map[string]string{
		"recieve": "receive", "Teh": "The", "RECIEVE": "RECEIVE", "THe": "The",
		"didnt": "didn't", "Didnt": "Didn't", "does'nt": "doesn't", "doens’t": "doesn’t", "recieve's": "receive's", "womens": "women's",
		"ofthe": "of the", "alot": "a lot", "thequickbrownfox": "the quick brown fox", "idontknow": "I don't know",
		"cafe": "café", "paris": "Paris", "Iphone": "iPhone", "fonetik": "phonetic", "fotograf": "photograph",
		"well-knwon": "well-known", "(recieve),": "(receive),",
	})
}

func TestCorrectWordsAndNonWordsAreLeftAlone(t *testing.T) {
	s := builtIn()
	for _, word := range []string{
		"doesn’t", "color", "colour", "center", "centre", "hi", "I", "a", "Hello", "HELLO", "PARIS", "dog's", "dogs'", "struct", "cafe\u0301",
		"ab12-3456", "123e4567-e89b-12d3-a456-426614174000", "https://exmaple.com/recieve", "bob@exmaple.com", "24/7", "…",
		strings.Repeat("recieve", 1500),
	} {
		if got := s.Suggest(word, 5); !slices.Equal(got, []string{word}) || !s.IsCorrect(word) {
			t.Errorf("%.40q: got %.40q", word, got)
		}
	}
	if got := s.Suggest("", 5); got != nil {
		t.Errorf("an empty word got %q", got)
	}
}

func TestOffensiveWordsPassButAreNeverSuggested(t *testing.T) {
	s := builtIn()
	offensive := strings.Fields("fuck fucking shit shitty cunt bitch bitches nigger faggot asshole whore slut bastard retard kike wanker")
	for _, word := range offensive {
		if !s.IsCorrect(word) {
			t.Errorf("%q is not correct", word)
		}
		for i := 1; i < len(word); i++ {
			for _, typed := range []string{word[:i] + word[i+1:], word[:i] + word[i-1:], word + "s's", "the" + word} {
				got := s.Suggest(typed, 100)
				if !s.IsCorrect(typed) && slices.ContainsFunc(strings.Fields(strings.Join(got, " ")), func(w string) bool { return slices.Contains(offensive, w) }) {
					t.Errorf("%q got %q", typed, got)
				}
			}
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	wantFirst(t, spellerOf(t, "ober\naber\nüber\nStraße\nHaus\nHals\neau\nélève\nélite\nhétérogénéité\nкиїв\nмова\nмоха\nм'ясо\nque\nil"), map[string]string{
		"u\u0308ber": "u\u0308ber", "uber": "über", "ÜBER": "ÜBER", "Strasse": "Straße", "STRASSE": "STRASSE", "haus": "Haus", "Hasu": "Haus",
		"eleve": "élève", "heterogeneite": "hétérogénéité", "l'eau": "l'eau", "qu'il": "qu'il", "l'eleve": "l'élève",
		"киів": "київ", "моав": "мова", "Мясо": "М'ясо", "мʼясо": "мʼясо",
	})
	// An accent or a swap is a smaller slip than another letter, wherever it is.
	wantFirst(t, spellerOf(t, "fram\nform\nbbcd\nbacd\ncoti\ncôté"), map[string]string{"from": "form", "abcd": "bacd", "cote": "côté"})
}

func TestCounts(t *testing.T) {
	wantFirst(t, spellerOf(t, "\ufeffbat\t5\ncat\t3\ncat\t3\nnew york\t9\n"), map[string]string{
		"xat": "cat", "new yrok": "new york", "newyork": "new york", "new york": "new york",
	})
	wantFirst(t, spellerOf(t, "big 4294967296\nbag 4294967297\nbog 5"), map[string]string{"bxg": "bag"})
	for range 5 {
		if got := spellerOf(t, "rat\ncat\nbat\nhat").Suggest("xat", 9); !slices.Equal(got, []string{"rat", "cat", "bat", "hat"}) {
			t.Fatalf("equal counts came as %q", got)
		}
	}
	if got := spellerOf(t, "").Suggest("word", 5); got != nil {
		t.Errorf("an empty dictionary gave %q", got)
	}
	if _, err := spell.NewDictionary(t.Context(), []corpora.Word{{Text: "a", Count: -1}}, 1); err == nil {
		t.Error("a negative count was taken")
	}
}

func TestAddedWords(t *testing.T) {
	base := builtIn()
	wantFirst(t, base.With(dictionaryOf(t, "frobnicator\nZyxgo")), map[string]string{
		"frobnicator": "frobnicator", "frobincator": "frobnicator", "Zyxgo's": "Zyxgo's", "zyxog": "Zyxgo", "recieve": "receive",
	})
	if base.IsCorrect("Zyxgo") {
		t.Error("adding words changed the first speller")
	}
}

func TestSavedDictionary(t *testing.T) {
	var saved bytes.Buffer
	if err := dictionaryOf(t, "über 3\nHaus 9\nhaus 1").Save(&saved); err != nil {
		t.Fatal(err)
	}
	open := func() (*spell.Dictionary, error) {
		f, err := search.OpenBytes("saved", saved.Bytes())
		if err != nil {
			return nil, err
		}
		return spell.OpenDictionary(f, 1)
	}
	d, err := open()
	if err != nil {
		t.Fatal(err)
	}
	wantFirst(t, spell.New(d, spell.Options{}), map[string]string{"uber": "über", "haus": "haus", "Hasu": "Haus"})
	saved.Bytes()[saved.Len()/2]++
	if _, err := open(); !errors.Is(err, search.ErrDamaged) {
		t.Errorf("a damaged file gave %v", err)
	}
}

// Saving indexes the words afresh, so this fails if the indexes' layout changed.
func TestEmbeddedDictionaryIsCurrent(t *testing.T) {
	var saved bytes.Buffer
	if err := spell.English().Save(&saved); err != nil || saved.String() != english.Dictionary() {
		t.Fatalf("the embedded dictionary is out of date (%v); run go generate ./corpora/english", err)
	}
}

func TestAnyTextFromManyGoroutines(t *testing.T) {
	s := builtIn()
	pieces := []string{"e", "t", "s", "ing", "re", "'", "’", "É", "ß", "İ", "я", "中", "\u0301", "\xff", " ", "-", "7", "Q", strings.Repeat("ab", 28)}
	random := rand.New(rand.NewPCG(1, 2))
	words, want := make([]string, 400), make([]string, 400)
	for i := range words {
		for range 1 + random.IntN(6) {
			words[i] += pieces[random.IntN(len(pieces))]
		}
		want[i] = fmt.Sprint(s.Suggest(words[i], 3))
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for i, word := range words {
				if got := s.Suggest(word, 6); fmt.Sprint(got[:min(len(got), 3)]) != want[i] {
					t.Errorf("%q: %q, and before %s", word, got, want[i])
				}
			}
		})
	}
	group.Wait()
}
