package harness

import (
	_ "embed"
	"encoding/binary"
)

// peerHeader gives C++ peers the other ends of Save, Load and Result.Seconds. They
// include it as "peer.h".
//
//go:embed peer.h
var peerHeader string

// Save writes numbers, or arrays of them, at [B.Temp] as they lie in memory, and
// returns the path.
func Save[E any](b *B, name string, values []E) string {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	b.Check(err)
	return b.WriteFile(name, data)
}

// Load reads numbers as [Save] writes them.
func Load[E int32 | int64 | float32 | float64](b *B, path string) []E {
	data := b.ReadFile(path)
	values := make([]E, len(data)/binary.Size(E(0)))
	_, err := binary.Decode(data, binary.LittleEndian, values)
	b.Check(err)
	return values
}
