package corpora

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/transform"

	"github.com/fuzzy/fuzzy/kernels/textscan"
)

// ReadText returns the rest of the input in NFC, with every line end as "\n".
func (in *Input) ReadText() (string, error) {
	lines := in.Lines()
	var chunks []string
	for lines.fill() {
		chunks = append(chunks, toLF(lines.text))
		lines.number += strings.Count(lines.text, "\n")
	}
	if err := lines.Err(); err != nil {
		return "", err
	}
	return strings.Join(chunks, ""), nil
}

// clean turns whole lines of raw input into UTF-8 in NFC whose lines end in LF
// or CRLF, and reports whether they already were. On a fault it returns the
// text before it.
func (c *charset) clean(raw string) (text string, verbatim bool, err error) {
	text = raw
	if c.encoding != nil {
		text, err = c.decode(raw)
	}
	facts := textscan.Survey(text)
	if facts&textscan.Zero != 0 {
		text, err = text[:strings.IndexByte(text, 0)], ErrBinary
	}
	if facts&textscan.Invalid != 0 {
		// A line with a zero byte is binary, whatever else it holds.
		if bad := firstInvalid(text); bad < len(text) && (facts&textscan.Zero == 0 || strings.ContainsAny(text[bad:], "\r\n")) {
			text, err = text[:bad], errNotUTF8(text[bad])
		} else {
			text = text[:bad]
		}
	}
	if facts&textscan.Unsettled != 0 {
		text = toNFC(text)
	}
	if facts&textscan.LoneCR != 0 {
		text = toLF(text)
	}
	return text, unsafe.StringData(text) == unsafe.StringData(raw), err
}

func errNotUTF8(b byte) error {
	return fmt.Errorf("byte 0x%02X is not valid UTF-8 text; %w", b, ErrEncoding)
}

// decode refuses what the decoder could only replace by U+FFFD.
func (c *charset) decode(raw string) (string, error) {
	room := make([]byte, 0, len(raw)/len(c.lf)*5/4+utf8.UTFMax)
	decoded, _, err := transform.Append(c.encoding.NewDecoder(), room, bytesOf(raw))
	text := frozen(decoded)
	replaced := strings.Index(text, "\ufffd")
	if err != nil || replaced < 0 {
		return text, err
	}
	if again, err := c.encoding.NewEncoder().String(text); err == nil && again == raw {
		return text, nil
	}
	return text[:replaced], fmt.Errorf("not valid %s text; %w", c.name, ErrEncoding)
}

func firstInvalid(s string) int {
	for at, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[at:], "\ufffd") {
			return at
		}
	}
	return len(s)
}

// toLF replaces each CRLF, and each other CR, by LF.
func toLF(s string) string {
	if strings.IndexByte(s, '\r') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for {
		line, rest, found := cutAt(s, '\r')
		if out = append(out, line...); !found {
			return frozen(out)
		}
		if s = rest; s == "" || s[0] != '\n' {
			out = append(out, '\n')
		}
	}
}

func cutAt(s string, separator byte) (before, after string, found bool) {
	if at := strings.IndexByte(s, separator); at >= 0 {
		return s[:at], s[at+1:], true
	}
	return s, "", false
}

// Trim removes white space from both ends of s, as from entries and cells, and
// the byte-order marks that joining files leaves behind.
func Trim(s string) string {
	if s != "" && s[0]-'!' < 0x5F && s[len(s)-1]-'!' < 0x5F {
		return s
	}
	return trimRunes(s)
}

func trimRunes(s string) string {
	if n := len(s); n == 0 || n >= 3 && !mayBePadded(s) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// spaceWidths has bit n-1 set for a byte that may start a space of n bytes.
var spaceWidths = [256]byte{'\t': 1, 1, 1, 1, 1, ' ': 1, 0xC2: 2, 0xE1: 4, 4, 4, 0xEF: 4}

// mayBePadded looks at the ends of three bytes or more, and takes no branch.
func mayBePadded(s string) bool {
	n := len(s)
	return spaceWidths[s[0]]|spaceWidths[s[n-1]]&1|spaceWidths[s[n-2]]&2|spaceWidths[s[n-3]]&4 != 0
}
