package corpora

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

// Text that cannot be read has one of these as its cause.
var (
	// ErrBinary is a zero byte, which no text file holds.
	ErrBinary = errors.New("holds binary data, not text; if it is UTF-16 without a byte-order mark, say --encoding utf-16le")
	// ErrEncoding is bytes that spell no character.
	ErrEncoding = errors.New("name the file's encoding with --encoding, such as --encoding windows-1252")
)

// A charset is an encoding and how it spells line ends.
type charset struct {
	name     string
	encoding encoding.Encoding // nil for UTF-8
	lf, cr   string
}

func newCharset(name string, e encoding.Encoding) charset {
	c := charset{name: name, encoding: e, lf: "\n", cr: "\r"}
	if e != nil {
		c.lf, _ = e.NewEncoder().String("\n") // every encoding has both
		c.cr, _ = e.NewEncoder().String("\r")
	}
	return c
}

func namedCharset(name string) (charset, error) {
	if name == "" {
		return newCharset("UTF-8", nil), nil
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", ""), strings.ReplaceAll(name, "-", "_")} {
		switch e, err := htmlindex.Get(spelling); {
		case e == utf16.UTF8:
			return namedCharset("")
		case err == nil && e != encoding.Replacement:
			return newCharset(name, e), nil
		}
	}
	return charset{}, fmt.Errorf("unknown encoding %q; some known ones are utf-8, utf-16le, windows-1252, latin1, macintosh, koi8-r, shift_jis and gbk", name)
}

// Validate reports an Encoding that names none.
func (o Options) Validate() error {
	_, err := namedCharset(o.Encoding)
	return err
}

// Mark consumes the input's byte-order mark, and returns it, or "" if it has
// none. The readers of text call it themselves.
func (in *Input) Mark() string {
	if in.markRead {
		return in.mark
	}
	in.markRead = true
	for _, known := range []struct {
		mark, name string
		encoding   encoding.Encoding
	}{
		{"\xef\xbb\xbf", "UTF-8", nil},
		{"\xff\xfe\x00\x00", "UTF-32", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
		{"\x00\x00\xfe\xff", "UTF-32", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
		{"\xff\xfe", "UTF-16", utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM)},
		{"\xfe\xff", "UTF-16", utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM)},
	} {
		if in.HasPrefix(known.mark) {
			in.mark, in.charset = known.mark, newCharset(known.name, known.encoding)
			_, _ = in.bytes.Discard(len(known.mark)) // just peeked
			break
		}
	}
	return in.mark
}

// Encoding returns the text's encoding, or nil for UTF-8. It lets a caller
// write text back as the input spelled it.
func (in *Input) Encoding() encoding.Encoding {
	in.Mark()
	return in.charset.encoding
}

// UTF8 returns the input as UTF-8 without a byte-order mark, and otherwise as
// it is: not checked, not in NFC, and with its own line ends. It serves formats
// that scan bytes themselves.
func (in *Input) UTF8() io.Reader {
	if e := in.Encoding(); e != nil {
		return e.NewDecoder().Reader(in)
	}
	return in
}

// ReadText returns the rest of the input in NFC, with every line end as "\n".
func (in *Input) ReadText() (string, error) {
	lines := in.Lines()
	var chunks []string
	for lines.fill() {
		chunks = append(chunks, lines.text)
		lines.number += strings.Count(lines.text, "\n")
	}
	if err := lines.Err(); err != nil {
		return "", err
	}
	return strings.Join(chunks, ""), nil
}

// clean turns whole lines of raw input into UTF-8 in NFC with "\n" line ends.
// On a fault it returns the text before it.
func (c *charset) clean(raw string) (text string, err error) {
	text = raw
	if c.encoding != nil {
		text, err = c.decode(raw)
	}
	if zero := strings.IndexByte(text, 0); zero >= 0 {
		text, err = text[:zero], ErrBinary
	}
	if !isASCII(text) {
		if !utf8.ValidString(text) {
			bad := firstInvalid(text)
			text, err = text[:bad], fmt.Errorf("byte 0x%02X is not valid UTF-8 text; %w", text[bad], ErrEncoding)
		}
		text = toNFC(text)
	}
	if strings.IndexByte(text, '\r') >= 0 {
		text = toLF(text)
	}
	return text, err
}

// decode refuses what the decoder could only replace by U+FFFD.
func (c *charset) decode(raw string) (string, error) {
	text, err := c.encoding.NewDecoder().String(raw)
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

// Normalize returns s in NFC, as the readers here return text. It costs next
// to nothing for ASCII.
func Normalize(s string) string {
	if isASCII(s) {
		return s
	}
	return toNFC(s)
}

// toNFC normalises only the lines that have a character which NFC could change
// or attach to another.
func toNFC(s string) string {
	var changed strings.Builder
	copied := 0
	for at := nextUnsure(s, 0); at < len(s); {
		start, end := at, len(s)
		for start > 0 && s[start-1] > '\r' {
			start--
		}
		if lf := strings.IndexByte(s[at:], '\n'); lf >= 0 {
			end = at + lf
		}
		if line := norm.NFC.String(s[start:end]); line != s[start:end] {
			changed.WriteString(s[copied:start])
			changed.WriteString(line)
			copied = end
		}
		at = nextUnsure(s, end)
	}
	if copied == 0 {
		return s
	}
	changed.WriteString(s[copied:])
	return changed.String()
}

// unsure is 1 for the first byte of a character that NFC may not leave alone.
// Up to U+02FF, in U+0400 to U+047F and in U+4000 to U+9FFF it always does, and
// that is most Latin, Cyrillic and Chinese text.
var unsure = [256]byte{
	0xCC: 1, 1, 1, 1,
	0xD2: 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	0xEA: 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
}

func nextUnsure(s string, at int) int {
	for ; at+8 <= len(s); at += 8 {
		b := s[at : at+8]
		if unsure[b[0]]|unsure[b[1]]|unsure[b[2]]|unsure[b[3]]|unsure[b[4]]|unsure[b[5]]|unsure[b[6]]|unsure[b[7]] != 0 {
			break
		}
	}
	for at < len(s) && unsure[s[at]] == 0 {
		at++
	}
	return at
}

// toLF replaces each CRLF, and each other CR, by LF.
func toLF(s string) string {
	out, n := make([]byte, len(s)), 0
	afterCR := 0
	for i := range len(s) { // without a branch, as lines are short and uneven
		b := s[i]
		isCR, isLF := int((uint(b^'\r')-1)>>31&1), int((uint(b^'\n')-1)>>31&1)
		out[n] = b - byte(isCR*('\r'-'\n'))
		n += 1 - isLF&afterCR
		afterCR = isCR
	}
	return frozen(out[:n])
}

const highBits = 0x8080808080808080

func isASCII(s string) bool {
	for ; len(s) >= 32; s = s[32:] {
		if (load64(s)|load64(s[8:])|load64(s[16:])|load64(s[24:]))&highBits != 0 {
			return false
		}
	}
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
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
	if s == "" || !mayBeSpace(s[0]) && !endsInSpace(s) {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// mayBeSpace reports whether a character that starts with b could be trimmed.
func mayBeSpace(b byte) bool { return b <= ' ' || b == 0xC2 || 0xE1 <= b && b <= 0xE3 || b == 0xEF }

func endsInSpace(s string) bool {
	last := len(s) - 1
	for last > 0 && !utf8.RuneStart(s[last]) {
		last--
	}
	return mayBeSpace(s[last])
}
