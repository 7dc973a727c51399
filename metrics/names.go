package metrics

import (
	"fmt"
	"strings"
)

// nameOf returns the name of an enumerated value of the given kind.
func nameOf(kind string, names []string, value uint8) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprintf("%s(%d)", kind, value)
}

// parseName is the inverse of nameOf. It ignores case, and takes _ for -.
func parseName(kind string, names []string, name string) (uint8, error) {
	for value, known := range names {
		if strings.EqualFold(strings.ReplaceAll(name, "_", "-"), known) {
			return uint8(value), nil
		}
	}
	last := len(names) - 1
	return 0, fmt.Errorf("unknown %s %q; use %s or %s", kind, name, strings.Join(names[:last], ", "), names[last])
}
