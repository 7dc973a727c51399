package metrics

import (
	"fmt"
	"testing"
)

func TestFold(t *testing.T) {
	both := Fold{Case: true, Accents: true}
	for _, c := range []struct {
		fold     Fold
		in, want string
	}{
		{Fold{}, "U\u0308ber", "U\u0308ber"},
		{Fold{Case: true}, "Hello", "hello"},
		{Fold{Case: true}, "Straße STRASSE", "strasse strasse"},
		{Fold{Case: true}, "ΟΔΟΣ οδος", "οδοσ οδοσ"},
		{Fold{Case: true}, "U\u0308ber", "über"},
		{Fold{Accents: true}, "Crème Brûlée", "Creme Brulee"},
		{Fold{Accents: true}, "Łódź Tromsø Đà Nẵng Diyarbakır", "Lodz Tromso Da Nang Diyarbakir"},
		{Fold{Accents: true}, "שָׁלוֹם كَتَبَ", "שלום كتب"},
		{both, "İSTANBUL Ёлка", "istanbul елка"},
		{both, "मस्सा ガス 한글 น้ำ a≠b", "मस्सा ガス 한글 น้ำ a≠b"},
		{both, "\xffÉ\xfe", "\xffe\xfe"},
	} {
		if got := c.fold.ApplyAll([]string{c.in})[0]; got != c.want {
			t.Errorf("%+v of %q = %q, want %q", c.fold, c.in, got, c.want)
		}
	}
}

func TestFoldingLetterByLetterChangesNothing(t *testing.T) {
	for _, fold := range []Fold{{Case: true}, {Accents: true}, {true, true}} {
		for letter := rune(0); letter < 1<<16; letter += 1 + letter/0x3100*40 {
			// Each neighbour joins with some letter, before it or after.
			text := fmt.Sprintf("É%cᄀ%[1]c가%[1]cΣ%[1]c", letter)
			if got, want := fold.Apply(text), fold.inContext(text); got != want {
				t.Fatalf("%+v with %U: got %+q, want %+q", fold, letter, got, want)
			}
		}
	}
}
