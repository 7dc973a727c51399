package report

import (
	"strings"
	"testing"
)

func render(t *testing.T, p Page) string {
	t.Helper()
	var page strings.Builder
	if err := p.Write(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestDifferencesAreMarked(t *testing.T) {
	filler := strings.Repeat("and so on ", 50)
	for _, c := range []struct {
		kind       Kind
		a, b, want string
	}{
		{Documents, "the red fox ran", "the  blue fox ran", "the  <del>red</del><ins>blue</ins> fox ran"},
		{Documents, filler + "x", filler + "y", "<span class=gap>⋯</span>so on and"},
		{Documents, "東京都", "東京府", "東京<del>都</del><ins>府</ins>"},
		{Documents, "", "", "The same text"},
		{Rows, "12 Elm Street", "12 Elm St", "12 Elm <mark>St</mark>"},
		{Rows, "Ann B Lee", "Ann Lee", `Ann <mark class=lack title="lacks: B"></mark>Lee`},
		{Codes, "ff00", "fe00", "f<mark>e</mark>00"},
	} {
		page := render(t, Page{Kind: c.kind, Groups: [][]Member{{{Cells: []string{c.a}}, {Cells: []string{c.b}}}}})
		if !strings.Contains(page, c.want) {
			t.Errorf("%q and %q lack %s in\n%s", c.a, c.b, c.want, page[strings.Index(page, "<main>"):])
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `%s"'></title><script>alert(1)</script><img src=x onerror=y>&amp;` + "\xff"
	for _, kind := range []Kind{Documents, Rows, Codes} {
		group := []Member{{text, text, []string{"a " + text}}, {text, text, []string{text + text}}, {text, text, []string{"a"}}, {ID: text}}
		page := render(t, Page{kind, text, text, text, text, []string{text}, [][]Member{group}})
		for _, markup := range []string{"<script", "<img", `"'`, "\xff"} {
			if strings.Contains(page, markup) {
				t.Errorf("kind %d lets %s through", kind, markup)
			}
		}
	}
}
