package rows

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	ones     = 0x0101010101010101
	highBits = 0x8080808080808080
)

// below and equal set the top bit of some byte of x if, and only if, it has one
// that is so. The bound is ASCII.
func below(x, bound uint64) uint64 { return (x - ones*bound) &^ x }
func equal(x, c uint64) uint64     { return below(x^ones*c, 1) }

// These report whether any of eight bytes may need escaping. Some spreadsheets
// split CSV at semicolons or tabs, and would find a formula after one.
func oddInTSV(x uint64) bool { return (below(x, '\r'+1)|equal(x, '\\'))&highBits != 0 }

func oddInCSV(x uint64) bool {
	return (below(x, ' ')|equal(x, '"')|equal(x, ',')|equal(x, ';'))&highBits != 0
}

func oddInJSON(x uint64) bool { return (below(x, ' ')|equal(x, '"')|equal(x, '\\'))&highBits != 0 }

func word(s string) uint64 { return binary.LittleEndian.Uint64(bytesOf(s)) }

func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// shortText checks and copies a field of 4 to 16 bytes as two words that overlap,
// and reports whether it could.
func (b *Buffer) shortText(s string) bool {
	const room = 16 + len(`"",`)
	at, n := len(b.Bytes), len(s)
	if n < 4 || n > 16 || cap(b.Bytes)-at < room {
		return false
	}
	le, src, dst := binary.LittleEndian, bytesOf(s), b.Bytes[at:at+room]
	var head, tail uint64
	if n >= 8 {
		head, tail = le.Uint64(src), le.Uint64(src[n-8:])
	} else {
		head = uint64(le.Uint32(src)) | uint64(le.Uint32(src[n-4:]))<<32
		tail = head
	}
	switch b.format {
	case TSV:
		if oddInTSV(head) || oddInTSV(tail) {
			return false
		}
	case CSV:
		if s[0] < 'A' && s[0]-'0' > 9 || oddInCSV(head) || oddInCSV(tail) { // the first may start a formula
			return false
		}
	case JSONL:
		if oddInJSON(head) || oddInJSON(tail) || (head|tail)&highBits != 0 && !utf8.ValidString(s) {
			return false
		}
		dst[0], dst[n+1] = '"', '"'
		dst, at = dst[1:], at+2
	}
	if n >= 8 {
		le.PutUint64(dst, head)
		le.PutUint64(dst[n-8:], tail)
	} else {
		le.PutUint32(dst, uint32(head))
		le.PutUint32(dst[n-4:], uint32(head>>32))
	}
	b.Bytes = b.Bytes[:at+n+1]
	b.Bytes[at+n] = b.separator
	return true
}

// appendDigits appends n, from 1 to 10^8 - 1, by splitting all of its digits
// at once: into two halves, four pairs and eight bytes.
func appendDigits(dst []byte, n uint64) []byte {
	x := n/10000 | n%10000<<32
	high := x * 10486 >> 20 & 0x0000007F0000007F
	x = high | (x-high*100)<<16
	high = x * 103 >> 10 & 0x000F000F000F000F
	x = high | (x-high*10)<<8
	zeros := bits.TrailingZeros64(x) &^ 7
	dst = binary.LittleEndian.AppendUint64(dst, (x|ones*'0')>>(zeros&63))
	return dst[:len(dst)-zeros/8]
}

func appendText(dst []byte, s string, format Format) []byte {
	switch format {
	case CSV:
		return appendCSV(dst, s)
	case JSONL:
		return appendJSON(dst, s)
	default:
		return appendTSV(dst, s)
	}
}

func appendTSV(dst []byte, s string) []byte {
	plain, i := 0, 0
	for i+8 <= len(s) && !oddInTSV(word(s[i:])) {
		i += 8
	}
	for ; i < len(s); i++ {
		if c := s[i]; c == '\\' || c <= '\r' && escapes[c] != 0 {
			dst, plain = append(append(dst, s[plain:i]...), '\\', escapes[c]), i+1
		}
	}
	return append(dst, s[plain:]...)
}

var escapes = [128]byte{'\t': 't', '\n': 'n', '\r': 'r', '\\': '\\', '"': '"'}

func appendCSV(dst []byte, s string) []byte {
	if isFormula(s) {
		s = "'" + s
	}
	i := 0
	for i+8 <= len(s) && !oddInCSV(word(s[i:])) {
		i += 8
	}
	for ; i < len(s); i++ {
		if c := s[i]; c <= ';' && (c == ',' || c == '"' || c == ';' || c < ' ') {
			return append(append(append(dst, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
		}
	}
	return append(dst, s...)
}

// isFormula reports whether a spreadsheet might run s. A signed number is no
// formula, nor is a sign alone.
func isFormula(s string) bool {
	if s = strings.TrimLeft(s, " "); s == "" {
		return false
	}
	switch s[0] {
	case '=', '@', '\t', '\r', '\n':
		return true
	case '+', '-':
		_, err := strconv.ParseFloat(s, 64)
		return len(s) > 1 && (err != nil || strings.Trim(s, "0123456789+-.eE") != "")
	}
	return false
}

func appendJSON(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	plain, start, i := 0, len(dst), 0
	for i+8 <= len(s) && !oddInJSON(word(s[i:])) {
		i += 8
	}
	for ; i < len(s); i++ {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		if dst, plain = append(dst, s[plain:i]...), i+1; escapes[c] != 0 {
			dst = append(dst, '\\', escapes[c])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	dst = append(dst, s[plain:]...)
	if !utf8.ValidString(s) { // a file's name may be any bytes
		dst = append(dst[:start], strings.ToValidUTF8(string(dst[start:]), "\ufffd")...)
	}
	return append(dst, '"')
}
