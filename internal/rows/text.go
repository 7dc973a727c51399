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

// mayEscape reports whether any of eight bytes is a backslash or is below 14,
// as tab, line feed and carriage return are.
func mayEscape(x uint64) bool {
	y := x ^ ones*'\\'
	return ((x-ones*14)&^x|(y-ones)&^y)&highBits != 0
}

// shortText checks and copies a TSV field of 4 to 16 bytes as two words that
// overlap, and reports whether it could.
func (b *Buffer) shortText(s string) bool {
	at, n := len(b.Bytes), len(s)
	if n < 4 || n > 16 || cap(b.Bytes)-at <= 16 {
		return false
	}
	src, dst := unsafe.Slice(unsafe.StringData(s), n), b.Bytes[at:at+17]
	le := binary.LittleEndian
	if n >= 8 {
		head, tail := le.Uint64(src), le.Uint64(src[n-8:])
		if mayEscape(head) || mayEscape(tail) {
			return false
		}
		le.PutUint64(dst, head)
		le.PutUint64(dst[n-8:], tail)
	} else {
		head, tail := le.Uint32(src), le.Uint32(src[n-4:])
		if mayEscape(uint64(head)<<32 | uint64(tail)) {
			return false
		}
		le.PutUint32(dst, head)
		le.PutUint32(dst[n-4:], tail)
	}
	dst[n] = '\t'
	b.Bytes = b.Bytes[:at+n+1]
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
	for src := unsafe.Slice(unsafe.StringData(s), len(s)); i+8 <= len(s); i += 8 {
		if mayEscape(binary.LittleEndian.Uint64(src[i:])) {
			break
		}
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
	for i := range len(s) {
		// Some spreadsheets split at semicolons or tabs, and would find a
		// formula after one.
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
	plain, all := 0, byte(0)
	start := len(dst)
	for i := range len(s) {
		c := s[i]
		if all |= c; c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		if dst, plain = append(dst, s[plain:i]...), i+1; escapes[c] != 0 {
			dst = append(dst, '\\', escapes[c])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	dst = append(dst, s[plain:]...)
	if all >= utf8.RuneSelf && !utf8.ValidString(s) { // a file's name may be any bytes
		dst = append(dst[:start], strings.ToValidUTF8(string(dst[start:]), "\ufffd")...)
	}
	return append(dst, '"')
}
