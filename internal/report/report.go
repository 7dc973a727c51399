// Package report writes groups of near-duplicates as one self-contained web
// page, with their differences marked. The page has no script, and forbids any.
package report

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"io"
	"strings"
)

//go:embed report.css
var style string

// A Kind is a way to show items.
type Kind uint8

// The kinds.
const (
	Documents Kind = iota // each duplicate as edits to the kept text
	Rows                  // a table, with differing words marked
	Codes                 // a table, with differing digits marked
)

// A Page is a whole report.
type Page struct {
	Kind           Kind
	Title, Summary string
	// FirstRole is what the first member of a group is, such as "kept".
	FirstRole string
	ScoreName string
	Columns   []string
	Groups    [][]Member
}

// A Member is one item of a group.
type Member struct {
	ID, Score string
	Cells     []string // for a document, its text; nil if it is only named
}

type writer struct{ *bufio.Writer }

// markup writes format, with each argument as text.
func (w writer) markup(format string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(format, "%s")
		_, _ = w.WriteString(before) // errors stick until the flush
		_, _ = w.WriteString(html.EscapeString(strings.ToValidUTF8(text, "\ufffd")))
		format = after
	}
	_, _ = w.WriteString(format)
}

// Write writes the page.
func (p *Page) Write(out io.Writer) error {
	w := writer{bufio.NewWriter(out)}
	w.markup(`<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
`, p.Title)
	w.markup("<style>\n" + style + "</style>\n")
	w.markup("<header><h1>%s</h1>\n<p>%s</p>\n", p.Title, p.Summary)
	switch {
	case len(p.Groups) == 0:
	case p.Kind == Documents:
		w.markup("<p>Text <del>only in the kept document</del> and <ins>only in the duplicate</ins> is marked. Differences of spacing are not.</p>\n")
	default:
		w.markup("<p>What differs from the first row of its group, but for letter case, is <mark>marked</mark>.</p>\n")
	}
	w.markup("</header>\n<main>\n")
	for i, group := range p.Groups {
		w.markup("<section><h2>Group %s <small>%s items</small></h2>\n", fmt.Sprint(i+1), fmt.Sprint(len(group)))
		if p.Kind == Documents {
			p.writeDocuments(w, group)
		} else {
			p.writeTable(w, group)
		}
		w.markup("</section>\n")
	}
	w.markup("</main>\n</html>\n")
	return w.Flush()
}

func (p *Page) writeDocuments(w writer, group []Member) {
	kept := group[0]
	w.markup("<p class=item><b>%s</b> <bdi>%s</bdi></p>\n", p.FirstRole, kept.ID)
	for _, m := range group[1:] {
		if m.Cells == nil {
			w.markup("<p class=item><b>%s</b> <bdi>%s</bdi></p>\n", m.Score, m.ID)
			continue
		}
		w.markup("<details open><summary class=item><b>%s</b> <bdi>%s</bdi></summary><div class=text dir=auto>", m.Score, m.ID)
		w.edits(kept.Cells[0], m.Cells[0])
		w.markup("</div></details>\n")
	}
}

func (p *Page) writeTable(w writer, group []Member) {
	w.markup("<div class=wide><table><tr><th>%s<th>id", p.ScoreName)
	for _, name := range p.Columns {
		w.markup("<th>%s", name)
	}
	for i, m := range group {
		if i == 0 {
			m.Score = p.FirstRole
		}
		w.markup("\n<tr><td class=score>%s<td dir=auto>%s", m.Score, m.ID)
		for column, cell := range m.Cells {
			if p.Kind == Codes {
				w.markup("<td class=code>")
				w.digits(group[0].Cells[column], cell)
			} else {
				w.markup("<td dir=auto>")
				w.cell(group[0].Cells[column], cell)
			}
		}
	}
	w.markup("</table></div>\n")
}
