// Package syntax tells a file's prose from its code.
//
// It knows just enough of each format to find comments, strings and quoted
// code. Where it is in doubt it says that text is not [Prose], since only prose
// may be rewritten.
package syntax

import (
	"path/filepath"
	"strings"
)

// A Kind says how to treat a stretch of text.
type Kind uint8

// The kinds.
const (
	Prose   Kind = iota // a document's text, or a comment
	Literal             // words that a program may depend on: strings and data
	Code                // identifiers
	Quoted              // code shown in a document, which is not checked
)

// A Span is text of one kind. It starts where the one before it ends.
type Span struct {
	End  int
	Kind Kind
}

// A Cutter cuts one text after another. The zero value is ready.
type Cutter struct {
	text       string
	spans      []Span
	done       int
	usual      Kind // of text that is not marked
	lexer      lexer
	isPod      bool
	hasReturns bool

	lineEnds, openers scanner
}

func (c *Cutter) mark(start, end int, kind Kind) {
	c.extend(start, c.usual)
	c.extend(end, kind)
}

func (c *Cutter) extend(end int, kind Kind) {
	if end = min(end, len(c.text)); end <= c.done {
		return
	}
	if last := len(c.spans) - 1; last >= 0 && c.spans[last].Kind == kind {
		c.spans[last].End = end
	} else {
		c.spans = append(c.spans, Span{end, kind})
	}
	c.done = end
}

// Cut returns spans that cover text, the contents of the named file. They last
// until the next call.
func (c *Cutter) Cut(name, text string) []Span {
	*c = Cutter{text: text, spans: c.spans[:0], hasReturns: strings.Contains(text, "\r")}
	c.lineEnds.stops.Add("\r\n")
	switch format := c.formatOf(name); format {
	case "md", "markdown", "mdx", "mkd", "rmd", "qmd":
		c.markdown()
	case "rst", "rest":
		c.restructured()
	case "html", "htm", "xhtml":
		c.markup()
	case "xml", "svg", "xsd", "xsl", "xslt", "plist", "csproj", "vue", "svelte":
		c.usual = Literal
		c.markup()
	case "txt", "text", "adoc", "asciidoc", "org", "tex", "pod", "srt", "vtt", "wiki":
		c.plain(format)
	default:
		if l, ok := languageOf(format); ok {
			c.usual = Code
			c.source(l)
		} else {
			c.usual = Literal
		}
	}
	c.extend(len(text), c.usual)
	return c.spans
}

// formatOf returns the usual suffix for a file such as this one.
func (c *Cutter) formatOf(name string) string {
	text := c.text
	name = strings.ToLower(filepath.Base(name))
	for _, wrapper := range [...]string{".gz", ".zst", ".xz", ".bz2", ".in"} {
		name = strings.TrimSuffix(name, wrapper)
	}
	stem, _, _ := strings.Cut(name, ".")
	suffix := strings.TrimPrefix(filepath.Ext(name), ".")
	switch {
	case strings.HasSuffix(name, ".rst.txt"):
		return "rst"
	case name == "cmakelists.txt":
		return "cmake"
	case suffix == "txt" && (strings.Contains(stem, "requirements") || stem == "constraints" || stem == "robots"):
		return "conf"
	case suffix != "":
		return suffix
	case strings.HasPrefix(text, "#!"):
		return interpreter(text[:c.lineEnd(0)])
	}
	if _, ok := languageOf(name); ok && strings.HasSuffix(name, "file") {
		return name
	}
	if looksLikeProse(text) {
		return "txt"
	}
	return ""
}

func interpreter(firstLine string) string {
	for _, pair := range [...][2]string{{"python", "py"}, {"perl", "pl"}, {"ruby", "rb"}, {"node", "js"}, {"sh", "sh"}} {
		if strings.Contains(firstLine, pair[0]) {
			return pair[1]
		}
	}
	return ""
}

// looksLikeProse asks for several words a line and next to no symbols.
func looksLikeProse(text string) bool {
	text = text[:min(len(text), 4096)]
	symbols := 0
	for _, symbol := range [...]string{"{", "= ", "$", ";\n", "\t", "_", "|"} {
		symbols += strings.Count(text, symbol)
	}
	return symbols*200 < len(text) && strings.Count(text, " ") >= 2*strings.Count(text, "\n")
}

// lineEnd returns the position of the line end at or after i.
func (c *Cutter) lineEnd(i int) int {
	if c.hasReturns {
		return c.lineEnds.next(c.text, i)
	}
	if at := strings.IndexByte(c.text[min(i, len(c.text)):], '\n'); at >= 0 {
		return i + at
	}
	return len(c.text)
}

// lineStart returns the start of the line that holds i, or least if that is later.
func (c *Cutter) lineStart(i, least int) int {
	for i > least && c.text[i-1] != '\n' && c.text[i-1] != '\r' {
		i--
	}
	return i
}

// nextLine returns the start of the line after the one that holds i.
func (c *Cutter) nextLine(i int) int {
	_, _, next := c.lineAt(i)
	return next
}

// lineAt returns the line that starts at i, trimmed, its indentation, and the
// start of the next.
func (c *Cutter) lineAt(i int) (line string, indent, next int) {
	text := c.text
	for ; i < len(text) && (text[i] == ' ' || text[i] == '\t'); i++ {
		if indent++; text[i] == '\t' {
			indent += 3 - (indent-1)%4
		}
	}
	end := c.lineEnd(i)
	if next = min(end+1, len(text)); next < len(text) && text[end] == '\r' && text[next] == '\n' {
		next++
	}
	for end > i && text[end-1] <= ' ' {
		end--
	}
	return text[i:end], indent, next
}

// blockEnd returns the start of the first line from i on that is not blank and
// is indented by at most outer.
func (c *Cutter) blockEnd(i, outer int) int {
	for i < len(c.text) {
		line, indent, next := c.lineAt(i)
		if line != "" && indent <= outer {
			break
		}
		i = next
	}
	return i
}

// pastLine returns the end of the first line from i on that closes a block, or
// else of the text.
func (c *Cutter) pastLine(i int, closes func(line string) bool) (end int, found bool) {
	for i < len(c.text) {
		line, _, next := c.lineAt(i)
		if i = next; closes(line) {
			return i, true
		}
	}
	return i, false
}

func isBlank(line string) bool { return line == "" }

// past returns the position after the first closer from i on, or else the end.
func past(text string, i int, closer string) (end int, found bool) {
	if at := strings.Index(text[i:], closer); at >= 0 {
		return i + at + len(closer), true
	}
	return len(text), false
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func isWordByte(c byte) bool { return isLetter(c) || c-'0' < 10 || c == '_' }

// runEnd returns the position after the run of bytes equal to the one at i.
func runEnd(text string, i int) int {
	end := i
	for end < len(text) && text[end] == text[i] {
		end++
	}
	return end
}

func wordEnd(text string, i int) int {
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	return i
}
