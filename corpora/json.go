// Nearly all of a line of JSON Lines is one long string, which a parser walks a
// byte at a time, and once for each question. So long strings are decoded first,
// eight bytes at a time, and the parser sees only numbered placeholders.

package corpora

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// JSONDocument returns two fields of a trimmed line of JSON Lines, named as in
// [DocumentOptions]. null is the empty text.
func JSONDocument(line, field, idField string) (text, id string, err error) {
	object, ok := hollow(line)
	if nestsTooDeep(object.skeleton) {
		return "", "", fmt.Errorf("nests lists and objects deeper than the limit of %d", MaxJSONDepth)
	}
	if strings.HasPrefix(line, "[") {
		return "", "", errors.New("is a JSON list; write each object on a line of its own, as jq -c '.[]' does")
	}
	if !ok || !strings.HasPrefix(line, "{") || !gjson.Valid(object.skeleton) {
		return "", "", errors.New("is not one whole JSON object")
	}
	if text, err = object.field(field); err == nil && idField != "" {
		id, err = object.field(idField)
	}
	return text, Normalize(id), err
}

func (o *hollowObject) field(name string) (string, error) {
	value := gjson.Get(o.skeleton, gjson.Escape(name))
	if !value.Exists() {
		value = gjson.Parse(o.skeleton)
		var names []string
		for part := range strings.SplitSeq(name, ".") {
			if value, names = jsonMember(value, part); !value.Exists() {
				return "", fmt.Errorf("no field %q; the fields are %s", name, excerpt(strings.Join(names, ", "), 400))
			}
		}
	}
	switch value.Type {
	case gjson.String, gjson.Null:
		if len(value.Raw) > longestKept {
			at, _ := strconv.Atoi(value.Str[len(placeholder)-1:])
			return o.strings[at], nil
		}
		return value.Str, nil
	case gjson.JSON:
		return "", fmt.Errorf("the field %q holds a list or an object, not text", name)
	}
	return value.Raw, nil
}

// jsonMember finds a member in any letter case, or lists those there are.
func jsonMember(object gjson.Result, name string) (member gjson.Result, names []string) {
	for key, value := range object.ForEach {
		if key.Str == name || !member.Exists() && strings.EqualFold(key.Str, name) {
			member = value
		}
		names = append(names, key.Str)
	}
	return member, names
}

// startsJSON reports whether a file's first line opens an object or a list of them.
func startsJSON(line string) bool {
	return strings.HasPrefix(line, `[{"`) || strings.HasPrefix(line, `{"`) && strings.Contains(line, `":`)
}

// MaxJSONDepth is how deep lists and objects may nest. The parser recurses, and
// a stack that overflows cannot be reported as an error.
const MaxJSONDepth = 10_000

func nestsTooDeep(json string) bool {
	if len(json) <= MaxJSONDepth || strings.Count(json, "[")+strings.Count(json, "{") <= MaxJSONDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(json) && depth <= MaxJSONDepth; i++ {
		switch c := json[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > MaxJSONDepth
}

type hollowObject struct {
	skeleton string
	strings  []string
}

// A placeholder is longer, with its number and quotes, than any value that is kept.
const (
	placeholder = `"------------------------`
	longestKept = len(placeholder) + 1
)

// hollow reports false if a string is not valid. It checks nothing else.
func hollow(line string) (o hollowObject, ok bool) {
	var skeleton, decoded []byte
	copied := 0
	for at := 0; ; {
		quote := strings.IndexByte(line[at:], '"')
		if quote < 0 {
			break
		}
		start := at + quote
		at = start + 1 + plainJSON(line[start+1:])
		text := line[start+1 : at]
		if !strings.HasPrefix(line[at:], `"`) {
			if decoded == nil {
				decoded = make([]byte, len(line)-start)
			}
			read, written, ok := unescapeJSON(decoded, line[start+1:])
			if !ok {
				return o, false
			}
			at, text, decoded = start+1+read, frozen(decoded[:written]), decoded[written:]
		}
		if at++; at-start > longestKept && !strings.HasPrefix(strings.TrimLeft(line[at:], " \t\r\n"), ":") {
			if skeleton == nil {
				skeleton = make([]byte, 0, 128)
			}
			skeleton = append(append(skeleton, line[copied:start]...), placeholder...)
			skeleton = append(strconv.AppendInt(skeleton, int64(len(o.strings)), 10), '"')
			o.strings, copied = append(o.strings, text), at
		}
	}
	if o.skeleton = line; copied > 0 {
		o.skeleton = frozen(append(skeleton, line[copied:]...))
	}
	return o, true
}

// jsonStops sets the top bit of the first of eight bytes that is a quote, a
// backslash or a control, and perhaps of later ones.
func jsonStops(x uint64) uint64 {
	const each = 0x0101010101010101
	return ((x - each*' ') | ((x ^ each*'"') - each) | ((x ^ each*'\\') - each)) &^ x & (each * 0x80)
}

// plainJSON returns how many bytes at the start of s stand for themselves in a string.
func plainJSON(s string) (n int) {
	for ; n+8 <= len(s); n += 8 {
		if stops := jsonStops(binary.LittleEndian.Uint64(bytesOf(s)[n:])); stops != 0 {
			return n + bits.TrailingZeros64(stops)/8
		}
	}
	for n < len(s) && s[n] >= ' ' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}

var jsonEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescapeJSON decodes s up to its closing quote. dst is as long as s.
func unescapeJSON(dst []byte, s string) (read, written int, ok bool) {
	for src := bytesOf(s); read < len(src); {
		switch c := src[read]; {
		case c == '"':
			return read, written, true
		case c < ' ' || read+1 == len(src):
			return 0, 0, false
		case c != '\\' && read+8 <= len(src):
			x := binary.LittleEndian.Uint64(src[read:])
			binary.LittleEndian.PutUint64(dst[written:], x)
			n := bits.TrailingZeros64(jsonStops(x)) / 8
			read, written = read+n, written+n
		case c != '\\':
			dst[written], read, written = c, read+1, written+1
		case jsonEscapes[src[read+1]] != 0:
			dst[written], read, written = jsonEscapes[src[read+1]], read+2, written+1
		default:
			r := escapedUnit(s[read:])
			if read += len(`\uFFFF`); r < 0 {
				return 0, 0, false
			}
			if utf16.IsSurrogate(r) {
				if r = utf16.DecodeRune(r, escapedUnit(s[read:])); r != utf8.RuneError {
					read += len(`\uFFFF`)
				}
			}
			written += utf8.EncodeRune(dst[written:], r)
		}
	}
	return 0, 0, false
}

// escapedUnit returns the \uFFFF that s starts with, or -1.
func escapedUnit(s string) rune {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return -1
	}
	unit, ok := parseHex(s[2:6])
	if !ok {
		return -1
	}
	return rune(unit)
}
