package corpora

import "strings"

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
