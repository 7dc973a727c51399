package metrics

import "testing"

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
