package syntax

import (
	"strings"
	"unicode/utf8"
)

// A lexer walks source code from one byte of interest to the next.
type lexer struct {
	*Cutter
	language
	closers []string // of the here-documents that start on the next line
	lost    bool     // a string never ended, so any comment may be part of one
	sawCgo  bool
	doubted int // the end of a line with a stray quote
	verbose int // the end of the last line of an example's expected output

	inCode, inString scanner
}

func (c *Cutter) source(l language) {
	x := &c.lexer
	x.Cutter, x.language = c, l
	stops := &x.inCode.stops
	for _, opener := range l.lineComments {
		stops.Add(opener[:1])
	}
	stops.Add(l.blockComment[0][:min(len(l.blockComment[0]), 1)] + l.quotes + l.longQuotes + `\`)
	for _, h := range [...]struct {
		habit
		stops string
	}{{hereDocuments, "<\n"}, {patterns, "/"}, {characters, "'"}, {quoteWords, "q%=_$"}, {longBrackets, "["}, {dollarQuotes, "$"}, {blockValues, "|>"}} {
		if x.has(h.habit) {
			stops.Add(h.stops)
		}
	}
	x.inString.stops.Add("\"'`\\$\r\n")
	for i := x.inCode.next(c.text, 0); i < len(c.text); {
		i = x.inCode.next(c.text, x.step(i))
	}
	for i := 0; i < len(c.spans) && x.lost; i++ {
		c.spans[i].Kind = max(c.spans[i].Kind, Literal)
	}
}

func (x *lexer) has(h habit) bool { return x.habits&h != 0 }

// step reads whatever starts at i, and returns the position after it.
func (x *lexer) step(i int) int {
	if x.text[i] == '\\' && (!x.has(hereDocuments) || strings.HasPrefix(x.text[i:], `\"`) || strings.HasPrefix(x.text[i:], `\'`)) {
		return i + 2
	}
	if x.text[i] != '"' {
		if end := x.comment(i); end > i {
			return end
		}
	}
	if end := x.literal(i); end > i {
		x.mark(i, end, Literal)
		return end
	}
	return i + 1
}

func (x *lexer) comment(i int) (end int) {
	rest := x.text[i:]
	if opener := x.blockComment[0]; opener != "" && opens(rest, opener) {
		end, found := past(x.text, i+len(opener), x.blockComment[1])
		x.lost = x.lost || !found
		x.markComment(i, i+len(opener), end)
		return end
	}
	for _, opener := range x.lineComments {
		if !opens(rest, opener) {
			continue
		}
		if x.has(spacedComments) && i > 0 && x.text[i-1] > ' ' || x.has(wholeLines) && x.before(i) != '\n' {
			return i
		}
		end = x.lineEnd(i)
		x.markComment(i, i+len(opener), end)
		return end
	}
	return i
}

// opens is [strings.HasPrefix] without the cost of a call.
func opens(text, opener string) bool {
	for i := range len(opener) {
		if i == len(text) || text[i] != opener[i] {
			return false
		}
	}
	return true
}

// holds is [strings.Contains] for one byte among a few, likewise.
func holds(few string, c byte) bool {
	for i := range len(few) {
		if few[i] == c {
			return true
		}
	}
	return false
}

// markComment keeps from rewriting the comments that tools read.
func (x *lexer) markComment(start, body, end int) {
	text, kind := x.text[body:end], Prose
	trimmed := text
	for trimmed != "" && trimmed[0] == ' ' {
		trimmed = trimmed[1:]
	}
	switch {
	case strings.HasPrefix(trimmed, "Output:"), strings.HasPrefix(trimmed, "Unordered output:"),
		x.verbose > 0 && strings.TrimSpace(x.text[x.verbose:start]) == "":
		kind, x.verbose = Literal, end
	case start < x.doubted, isDirective(text), x.has(embedsText) && x.before(start) != '\n' && x.before(start) != ';':
		kind, x.verbose = Literal, 0
	default:
		x.verbose = 0
	}
	x.mark(start, end, kind)
	// What cgo compiles is in the comments before its import.
	next := min(end+2, len(x.text))
	if end < len(x.text) && (x.text[end] == '\n' || x.text[end] == '\r' && !opens(x.text[end:], "\r\n")) {
		next = end + 1
	}
	if !x.sawCgo && opens(x.text[next:], `import "C"`) {
		x.sawCgo = true
		for i := range x.spans {
			x.spans[i].Kind = max(x.spans[i].Kind, Literal)
		}
	}
}

func isDirective(comment string) bool {
	if len(comment) > 1 && comment[0] == ' ' && comment[1] != '+' && comment[1] != 't' {
		return false // as most are
	}
	end := wordEnd(comment, 0)
	switch comment[:end] {
	case "export", "line", "sys", "extern", "include", "define":
		return true
	case "":
		return strings.HasPrefix(comment, "!/") || strings.HasPrefix(comment, " +build") || strings.HasPrefix(comment, " type:")
	}
	return end+1 < len(comment) && comment[end] == ':' && isLetter(comment[end+1])
}

// before returns the last byte before i that is no space; a line end is \n.
func (x *lexer) before(i int) byte {
	for i--; i >= 0; i-- {
		if c := x.text[i]; c == '\r' {
			break
		} else if c != ' ' && c != '\t' {
			return c
		}
	}
	return '\n'
}

// literal returns the end of the string that starts at i, or i.
func (x *lexer) literal(i int) (end int) {
	switch c := x.text[i]; {
	case c == '\'' && x.has(characters):
		return x.character(i)
	case c == '"' || c == '\'' || c == '`':
		return x.quoted(i)
	case c == '/' && x.has(patterns):
		return x.pattern(i)
	case c == '<' && x.has(hereDocuments):
		return x.announceDocument(i)
	case c == '\n':
		return x.documents(i)
	case c == '[' && x.has(longBrackets):
		if level := len(x.text[i+1:]) - len(strings.TrimLeft(x.text[i+1:], "=")); strings.HasPrefix(x.text[i+1+level:], "[") {
			return x.until(i+2+level, "]"+strings.Repeat("=", level)+"]")
		}
	case c == '$' && x.has(dollarQuotes):
		if end := wordEnd(x.text, i+1); strings.HasPrefix(x.text[end:], "$") {
			return x.until(end+1, x.text[i:end+1])
		}
	case (c == '|' || c == '>') && x.has(blockValues):
		return x.blockValue(i)
	case x.has(quoteWords):
		return x.quoteWord(i)
	}
	return i
}

func (x *lexer) until(i int, closer string) int {
	end, found := past(x.text, i, closer)
	x.lost = x.lost || !found
	return end
}

func (x *lexer) character(i int) (end int) {
	rest := x.text[i+1 : min(len(x.text), i+12)]
	_, size := utf8.DecodeRuneInString(rest)
	if len(rest) > 2 && rest[0] == '\\' {
		size = 2 + strings.IndexByte(rest[2:], '\'')
	}
	if strings.HasPrefix(rest[size:], "'") {
		return i + size + 2
	}
	return i
}

func (x *lexer) quoted(i int) (end int) {
	text, quote := x.text, x.text[i:i+1]
	switch {
	case x.has(blockValues) && !strings.Contains("\n:-[{,?'", string(x.before(i))):
		return i // an apostrophe in a bare value
	case x.has(tripleQuotes) && runEnd(text, i) >= i+3:
		quote = text[i : i+3]
	case x.has(rawStrings) && i > 0:
		if end := x.rawString(i); end > i {
			return end
		}
	}
	long := len(quote) == 3 || holds(x.longQuotes, quote[0])
	raw := len(quote) == 1 && holds(x.rawQuotes, quote[0])
	for end = x.inString.next(text, i+len(quote)); end < len(text); end = x.inString.next(text, end+1) {
		switch c := text[end]; {
		case opens(text[end:], quote):
			return end + len(quote)
		case c == '\\' && !raw:
			if end++; strings.HasPrefix(text[end:], "\r\n") {
				end++
			}
		case c == '$' && quote == "`" && !raw && strings.HasPrefix(text[end:], "${"):
			end = x.balanced(end+1) - 1
		case c == '$' && quote == `"` && x.rawQuotes == "'" && x.has(hereDocuments) && strings.HasPrefix(text[end:], "$("):
			end = x.balanced(end+1) - 1
		case (c == '\n' || c == '\r') && !long:
			x.doubted = end
			return i
		}
	}
	x.lost = x.lost || long
	return len(text)
}

// rawString reads the forms of Rust, Swift, C++ and C#, given their quote.
func (x *lexer) rawString(i int) (end int) {
	lead := strings.TrimRight(x.text[:i], "#")
	hashes := x.text[len(lead):i]
	switch {
	case hashes != "", strings.HasSuffix(lead, "r") && x.longQuotes != "":
		return x.until(i+1, `"`+hashes)
	case strings.HasSuffix(lead, "@") || strings.HasSuffix(lead, "@$"):
		for end = x.until(i+1, `"`); strings.HasPrefix(x.text[end:], `"`); {
			end = x.until(end+1, `"`)
		}
		return end
	case strings.HasSuffix(lead, "R"):
		if tag, _, ok := strings.Cut(x.text[i+1:min(len(x.text), i+18)], "("); ok && !strings.ContainsAny(tag, " \"\n") {
			return x.until(i+1, ")"+tag+`"`)
		}
	}
	return i
}

// balanced returns the position after the bracket that closes the one at i.
func (x *lexer) balanced(i int) (end int) {
	opener := x.text[i]
	closer := ")]}>"[strings.IndexByte("([{<", opener)]
	for depth := 0; i < len(x.text); i++ {
		switch x.text[i] {
		case '\\':
			i++
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	x.lost = true
	return len(x.text)
}

func (x *lexer) pattern(i int) (end int) {
	lead := strings.TrimRight(x.text[:i], " ")
	if !strings.Contains("\n(,=:[!&|?{;~>", string(x.before(i))) && !strings.HasSuffix(lead, "return") && !strings.HasSuffix(lead, " if") {
		return i
	}
	const longestPattern = 1000
	inClass := false
	for end = i + 1; end < min(len(x.text), i+longestPattern) && x.text[end] != '\n'; end++ {
		switch x.text[end] {
		case '\\':
			end++
		case '[', ']':
			inClass = x.text[end] == '['
		case '/':
			if !inClass {
				return end + 1
			}
		}
	}
	return i
}

// announceDocument notes the word that will close a here-document.
func (x *lexer) announceDocument(i int) (end int) {
	rest, ok := strings.CutPrefix(x.text[i:], "<<")
	if !ok {
		return i
	}
	rest = strings.TrimLeft(rest, `<-~\ `)
	name := strings.TrimLeft(rest, `"'`)
	length := wordEnd(name, 0)
	if length == 0 || name[0]-'0' < 10 || x.text[i+2] == ' ' && name == rest && name[0] >= 'a' && x.has(quoteWords) {
		return i
	}
	x.closers = append(x.closers, name[:length])
	return len(x.text) - len(rest)
}

// documents reads the here-documents that follow the line end at i.
func (x *lexer) documents(i int) (end int) {
	end = i
	for _, closer := range x.closers {
		end, _ = x.pastLine(x.nextLine(end), func(line string) bool { return strings.TrimRight(line, ";,)") == closer })
		end--
	}
	x.closers = x.closers[:0]
	return end
}

func (x *lexer) blockValue(i int) (end int) {
	line := x.text[i+1 : min(len(x.text), i+200)]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	line = strings.TrimRightFunc(strings.TrimLeft(line, " \t"), func(r rune) bool { return r <= ' ' })
	if header, _, _ := strings.Cut(line, " #"); strings.Trim(header, "+-0123456789 ") != "" || i == 0 || x.text[i-1] != ' ' {
		return i
	}
	_, indent, _ := x.lineAt(x.lineStart(i, 0))
	return x.blockEnd(x.nextLine(i), indent)
}

// quoteWord reads what Perl and Ruby quote without quotes.
func (x *lexer) quoteWord(i int) (end int) {
	rest := x.text[i:]
	switch startsLine := i == 0 || x.text[i-1] == '\n'; {
	case rest[0] == '$':
		if len(rest) > 1 && (rest[1] == '"' || rest[1] == '\'') {
			return i + 2
		}
	case startsLine && (strings.HasPrefix(rest, "__END__") || strings.HasPrefix(rest, "__DATA__")):
		return len(x.text)
	case startsLine && len(rest) > 1 && rest[0] == '=' && isLetter(rest[1]):
		end, _ = x.pastLine(i, func(line string) bool { return line == "=cut" || line == "=end" })
		return end
	case (rest[0] == 'q' || rest[0] == '%') && (i == 0 || !isWordByte(x.text[i-1]) && x.text[i-1] != '$'):
		at := i + 1
		if at < len(x.text) && strings.IndexByte("qQwWrxi", x.text[at]) >= 0 {
			at++
		}
		if at < len(x.text) && strings.IndexByte("([{<", x.text[at]) >= 0 {
			return x.balanced(at)
		} else if at < len(x.text) && strings.IndexByte("/|!~", x.text[at]) >= 0 {
			return x.until(at+1, x.text[at:at+1])
		}
	}
	return i
}
