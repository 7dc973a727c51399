package worktree

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding"

	"github.com/fuzzy/fuzzy/corpora"
)

// A Document is a file's text, and what it takes to write it back.
type Document struct {
	// Text is in UTF-8 and without a byte-order mark, and otherwise as it was.
	// It lasts until the next Read.
	Text string

	data       bytes.Buffer
	mark       string
	encoding   encoding.Encoding
	compressed bool
}

// sniffed is how many bytes are read before a binary file is given up.
const sniffed = 64 << 10

// Read replaces the document by what a file holds, unless that is not text.
// Compressed content counts as text only in a file that was named.
func (d *Document) Read(f File, o corpora.Options) (isText bool, err error) {
	var r io.ReadCloser
	switch {
	case f.err != nil:
		return false, f.err
	case f.Path == "-":
		return d.read(os.Stdin, f, o)
	case f.named:
		r, err = os.Open(f.Path)
	default:
		r, err = openRegular(f.Path)
	}
	if err != nil {
		return false, Describe(err)
	}
	defer r.Close()
	return d.read(r, f, o)
}

func (d *Document) read(r io.Reader, f File, o corpora.Options) (isText bool, err error) {
	d.data.Reset()
	d.mark, d.encoding, d.compressed = "", nil, false
	if _, err := d.data.ReadFrom(io.LimitReader(r, sniffed)); err != nil {
		return false, Describe(err)
	}
	head := d.data.Bytes()
	marked := len(head) >= 3 && (head[0] >= 0xfe || string(head[:3]) == "\ufeff" || string(head[:3]) == "\x00\x00\xfe")
	binary := isBinary(view(head))
	plain := !marked && o.Encoding == "" && (!f.named || !binary)
	if plain && binary {
		return false, nil
	}
	if len(head) == sniffed {
		if info, err := os.Stat(f.Path); err == nil && info.Mode().IsRegular() {
			d.data.Grow(int(info.Size()))
		}
		if _, err := d.data.ReadFrom(r); err != nil {
			return false, Describe(err)
		}
	}
	if d.Text = view(d.data.Bytes()); !plain {
		if err := d.decode(f.Path, o); errors.Is(err, corpora.ErrWorkbook) || d.compressed && !f.named {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	if plain {
		return !strings.Contains(d.Text[len(head):], "\x00"), nil
	}
	return !isBinary(d.Text), nil
}

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func isBinary(text string) bool {
	return strings.Contains(text, "\x00") || strings.HasPrefix(text, "%PDF-") || strings.HasPrefix(text, "BZh9")
}

func (d *Document) decode(name string, o corpora.Options) error {
	in, err := corpora.NewInput(name, bytes.NewReader(d.data.Bytes()), o)
	if err != nil {
		return err
	}
	defer in.Close()
	d.mark, d.encoding, d.compressed = in.Mark(), in.Encoding(), in.Compression() != ""
	text, err := io.ReadAll(in.UTF8())
	d.Text = view(text)
	return err
}

// Encode returns the bytes of the file with text in place of its own. It fails
// if any other byte would change, or if the encoding cannot spell text.
func (d *Document) Encode(text string) (data []byte, ok bool) {
	if d.encoding == nil {
		return []byte(d.mark + text), !d.compressed
	}
	same, _ := d.encoding.NewEncoder().String(d.Text)
	changed, err := d.encoding.NewEncoder().String(text)
	return []byte(d.mark + changed), err == nil && d.mark+same == view(d.data.Bytes())
}

// WithMark returns text after the file's byte-order mark, if that is UTF-8's.
func (d *Document) WithMark(text string) string {
	if d.encoding != nil {
		return text
	}
	return d.mark + text
}
