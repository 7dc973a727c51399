package syntax

import (
	"slices"
	"strings"
)

// markdown follows CommonMark's blocks far enough to find code.
func (c *Cutter) markdown() {
	text, i := c.text, 0
	c.openers.stops.Add("`<]{")
	if first, _, _ := c.lineAt(0); first == "---" || first == "+++" {
		if end, found := c.pastLine(c.nextLine(0), func(line string) bool { return line == first }); found {
			c.mark(0, end, Literal)
			i = end
		}
	}
	for margin, inParagraph := 0, false; i < len(text); {
		line, indent, end := c.lineAt(i)
		inner := strings.TrimLeft(line, "> ")
		if strings.HasPrefix(line, ">") {
			indent += len(line) - len(inner) - strings.LastIndexByte(line[:len(line)-len(inner)], '>') - 2
		}
		bullet := bulletWidth(inner)
		if inner != "" && indent < margin && !inParagraph {
			margin = indent
		}
		switch fence := fenceOf(inner[bullet:]); {
		case inner == "":
			inParagraph = false
		case !inParagraph && indent >= margin+4, isLinkDefinition(inner):
			c.mark(i, end, Quoted)
		case fence != "":
			end, _ = c.pastLine(end, func(line string) bool {
				line = strings.TrimLeft(line, "> ")
				return strings.HasPrefix(line, fence) && runEnd(line, 0) == len(line)
			})
			c.mark(i, end, Quoted)
			inParagraph = false
		default:
			if bullet > 0 {
				margin = indent + bullet
			}
			end, inParagraph = c.inline(i, end), inner[0] != '#'
		}
		i = end
	}
}

func bulletWidth(line string) int {
	rest := strings.TrimLeft(line, "0123456789")
	markers := "-*+"
	if len(rest) < len(line) {
		markers = ".)"
	}
	if len(rest) > 1 && strings.IndexByte(markers, rest[0]) >= 0 && rest[1] == ' ' {
		return len(line) - len(rest) + 2
	}
	return 0
}

func fenceOf(line string) string {
	if line == "$$" {
		return line
	}
	if end := runEnd(line, 0); end >= 3 && (line[0] == '~' || line[0] == '`' && !strings.Contains(line[end:], "`")) {
		return line[:end]
	}
	return ""
}

func isLinkDefinition(line string) bool {
	return strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "[^") && strings.HasPrefix(line[strings.IndexByte(line, ']')+1:], ":")
}

// longestInline bounds the search for the end of inline code or of a tag.
const longestInline = 2000

// inline marks the code that one of the openers starts, in the lines from i up to
// next. Code may run into later lines. It returns the start of the line after.
func (c *Cutter) inline(i, next int) int {
	for text := c.text; ; {
		if i = c.openers.before(text, i, next); i >= next {
			return next
		}
		end := i
		switch rest := text[i:]; {
		case rest[0] == '`':
			if end = codeSpanEnd(text, i); end == i {
				i = runEnd(text, i) - 1
			}
		case c.isPod: // Perl's C<code>
			if i > 0 && strings.IndexByte("CFLX", text[i-1]) >= 0 {
				end = closedWithin(text, i, ">")
			}
		case rest[0] == '<':
			end = c.tag(i)
		case strings.HasPrefix(rest, "]("):
			end = closedWithin(text, i, ")")
		case strings.HasPrefix(rest, "]["):
			end = closedWithin(text, i+1, "]")
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "{%"):
			end = closedWithin(text, i, "}")
		}
		if end > i {
			c.mark(i, end, Quoted)
		}
		if i = max(end, i+1); i >= next {
			next = c.nextLine(i - 1)
		}
	}
}

// closedWithin returns the position after closer, if it comes soon after i and
// in the same paragraph, or else i.
func closedWithin(text string, i int, closer string) int {
	end, found := past(text[:min(len(text), i+longestInline)], i+1, closer)
	if inside := text[i:end]; !found || strings.IndexByte(inside, '\n') >= 0 && (strings.Contains(inside, "\n\n") || strings.Contains(inside, "\n\r\n")) {
		return i
	}
	return end
}

// codeSpanEnd finds the run of as many backticks as there are at i.
func codeSpanEnd(text string, i int) int {
	ticks, limit := runEnd(text, i)-i, min(len(text), i+longestInline)
	for at := i + ticks; at < limit; at++ {
		switch text[at] {
		case '`':
			end := runEnd(text, at)
			if end-at == ticks {
				return end
			}
			at = end - 1
		case '\n':
			if opens(text[at+1:], "\n") || opens(text[at+1:], "\r\n") {
				return i
			}
		}
	}
	return i
}

// markup reads HTML and XML.
func (c *Cutter) markup() {
	for i := 0; ; {
		at := strings.IndexByte(c.text[i:], '<')
		if at < 0 {
			return
		}
		i = max(c.tag(i+at), i+at+1)
	}
}

// tag marks the tag or comment at i, with its content if that is code, and
// returns its end, or i if there is none.
func (c *Cutter) tag(i int) (end int) {
	text := c.text
	switch rest := text[i+1:]; {
	case strings.HasPrefix(rest, "!--"):
		end, _ = past(text, i, "-->")
		c.mark(i, end, Prose)
		return end
	case strings.HasPrefix(rest, "![CDATA["):
		end, _ = past(text, i, "]]>")
	case strings.HasPrefix(rest, "?"), strings.HasPrefix(rest, "%"):
		end, _ = past(text, i+2, rest[:1]+">")
	case rest == "" || !isLetter(rest[0]) && rest[0] != '/' && rest[0] != '!':
		return i
	default:
		end = tagEnd(text, i)
		name := rest[:wordEnd(rest, 0)]
		code := []string{"script", "style", "pre", "code", "tt", "kbd", "samp", "var", "textarea", "math"}
		if end > i && text[end-2] != '/' && slices.Contains(code, strings.ToLower(name)) {
			end, _ = past(text, end, "</"+name+">")
		}
	}
	c.mark(i, end, Quoted)
	return end
}

func tagEnd(text string, i int) int {
	for end := i + 1; end < len(text) && text[end] != '<'; end++ {
		switch b := text[end]; {
		case b == '>':
			return end + 1
		case (b == '"' || b == '\'') && text[end-1] == '=':
			end += 1 + max(-1, strings.IndexByte(text[end+1:], b))
		}
	}
	return i
}

// restructured reads reStructuredText, as Sphinx extends it.
func (c *Cutter) restructured() {
	text := c.text
	c.openers.stops.Add("`")
	// Only a line with "..", "::" or ">>" can be more than text and inline code.
	signs := scanner{paired: true}
	signs.stops.Add(".:>")
	for i := 0; i < len(text); {
		if plainEnd := c.lineStart(signs.next(text, i), i); plainEnd > i {
			i = c.inline(i, plainEnd)
			continue
		}
		line, indent, end := c.lineAt(i)
		switch rest, isExplicit := strings.CutPrefix(line, ".. "); {
		case strings.HasPrefix(line, ">>>"):
			end, _ = c.pastLine(i, isBlank)
		case strings.HasPrefix(line, ".. _"):
		case isExplicit && strings.Contains(rest, "::"):
			if directive, _, _ := strings.Cut(rest, "::"); holdsCode(directive) {
				end = c.blockEnd(end, indent)
			} else if !holdsProse(directive) {
				end, _ = c.pastLine(i, isBlank) // its arguments and options
			} else {
				c.mark(i, i+strings.Index(text[i:], "::"), Quoted)
				i = c.inline(i, end)
				continue
			}
		default:
			if i = c.inline(i, end); !strings.HasSuffix(line, "::") {
				continue
			}
			end = c.blockEnd(i, indent+bulletWidth(line))
		}
		c.mark(i, end, Quoted)
		i = end
	}
}

func holdsCode(directive string) bool {
	return strings.Contains(directive, "code") || strings.Contains(directive, "test") ||
		slices.Contains([]string{"math", "raw", "toctree", "productionlist", "parsed-literal", "graphviz", "index", "autosummary"}, directive)
}

func holdsProse(directive string) bool {
	return strings.HasPrefix(directive, "version") ||
		slices.Contains([]string{"note", "warning", "seealso", "deprecated", "tip", "hint", "important", "caution", "admonition", "impl-detail"}, directive)
}

// plain reads text whose code, if it has any, is fenced, indented or quoted.
func (c *Cutter) plain(format string) {
	openers := "`"
	if c.isPod = format == "pod"; c.isPod {
		openers = "<"
	}
	c.openers.stops.Add(openers)
	text := c.text
	for i := 0; i < len(text); {
		line, indent, end := c.lineAt(i)
		switch closer := closerOf(format, line); {
		case closer != "":
			end, _ = c.pastLine(end, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), closer) })
			c.mark(i, end, Quoted)
		case c.isPod && indent > 0:
			c.mark(i, end, Quoted)
		case strings.HasPrefix(line, ">>> "), strings.HasPrefix(line, "$ "):
			c.mark(i, end, Code)
		case format != "tex": // where backticks are quotation marks
			end = c.inline(i, end)
		}
		i = end
	}
}

// closerOf returns how the block of code ends that line opens, or "".
func closerOf(format, line string) string {
	switch {
	case strings.HasPrefix(line, "```"):
		return fenceOf(line)
	case (format == "adoc" || format == "asciidoc") && (line == "----" || line == "...."):
		return line
	case format == "org" && (strings.HasPrefix(strings.ToLower(line), "#+begin_src") || strings.EqualFold(line, "#+begin_example")):
		return "#+end_"
	case format == "tex":
		for _, name := range [...]string{"verbatim", "lstlisting", "minted", "tikzpicture"} {
			if strings.HasPrefix(line, `\begin{`+name) {
				return `\end{` + name
			}
		}
	}
	return ""
}
