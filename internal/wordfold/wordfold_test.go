package wordfold

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestKnownWords(t *testing.T) {
	var f Folder
	for text, want := range map[string]string{
		"Hello, WORLD_2":        "hello world 2",
		"मस्सा":                 "मस्सा",
		"Straße ﬁn Ｆｕｌｌ":        "strasse fin full",
		"u\u0308ber ÜBER":       "über über",
		"ΟΔΟΣ οδος":             "οδοσ οδοσ",
		"東京tower ｶﾞす":           "東 京 tower ガ す",
		"น้ำ 한국어":               "น้ํ า 한국어",
		"a=\u0338b \xe9t\xe9 …": "a b \xe9t\xe9",
	} {
		if got := strings.Join(strings.Fields(string(f.Append(nil, text))), " "); got != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestFolderAgreesWithFoldingTheWholeText(t *testing.T) {
	alphabet := []rune("aEe <=.1ß¼ﬁİıǰΣςᾳᾼ\u0345\u0301\u0323\u0338\u030c´ｶﾞか\u3099㍿東ㄱㅏ\u1100\u1161\u11a8가ำน\u0e49स\u094d\u093c\u09c7\u09be🦄\ufe0f\ufffd𝐀")
	r := rand.New(rand.NewPCG(1, 1))
	var f Folder
	for range 30000 {
		text := make([]rune, r.IntN(7))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		var w writer
		for _, r := range Fold(string(text)) {
			w = w.write(r, ClassOf(r))
		}
		if got, want := strings.Fields(string(f.Append(nil, string(text)))), strings.Fields(string(w.out)); !slices.Equal(got, want) {
			t.Fatalf("%+q has the words %+q, want %+q", string(text), got, want)
		}
	}
}
