package corpora

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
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

// isWide reports whether even ASCII takes several bytes, some of them zero.
func (c *charset) isWide() bool { return len(c.lf) > 1 }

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

// isWide reports whether the input is known to be text in UTF-16 or UTF-32.
func (in *Input) isWide() bool {
	in.Mark()
	return in.charset.isWide()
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
