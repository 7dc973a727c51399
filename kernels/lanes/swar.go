package lanes

import "encoding/binary"

// The portable kernels keep eight byte lanes in a uint64. These are their
// instructions: none lets a carry cross from one lane to the next.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func splat(b byte) uint64 { return uint64(b) * lowBits }

func loadEight(from *[8]byte) uint64   { return binary.LittleEndian.Uint64(from[:]) }
func storeEight(to *[8]byte, v uint64) { binary.LittleEndian.PutUint64(to[:], v) }

func matchFour(masks *[256]byte, letters *[8]byte, at int) uint64 {
	return uint64(masks[letters[at]]) | uint64(masks[letters[at+1]])<<8 |
		uint64(masks[letters[at+2]])<<16 | uint64(masks[letters[at+3]])<<24
}

func add(a, b uint64) uint64 { return (a&^highBits + b&^highBits) ^ (a^b)&highBits }
func sub(a, b uint64) uint64 { return ((a | highBits) - b&^highBits) ^ (a^^b)&highBits }

func subFloor(a, b uint64) uint64 {
	difference := sub(a, b)
	return difference &^ topBit(b&^a|difference&^(a^b))
}

func double(a uint64) uint64 { return a &^ highBits << 1 }
func halve(a uint64) uint64  { return a &^ lowBits >> 1 }
func topBit(a uint64) uint64 { return a >> 7 & lowBits * 0xff }

// nonzero sets the top bit of each lane that is not 0, and clears the rest.
func nonzero(a uint64) uint64 { return (a&^highBits + ^uint64(highBits) | a) & highBits }

func equal(a, b uint64) uint64 { return topBit(^nonzero(a ^ b)) }

func count(a uint64) uint64 {
	a -= a >> 1 & (0x55 * lowBits)
	a = a&(0x33*lowBits) + a>>2&(0x33*lowBits)
	return (a + a>>4) & (0x0f * lowBits)
}

// transposeBytes swaps byte j of x[i] with byte i of x[j], by swapping ever
// larger squares across the diagonal.
func transposeBytes(x *[8]uint64) {
	const bytes, pairs, fours = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	a, b := swap(x[0], x[1], bytes, 8)
	c, d := swap(x[2], x[3], bytes, 8)
	a, c = swap(a, c, pairs, 16)
	b, d = swap(b, d, pairs, 16)
	e, f := swap(x[4], x[5], bytes, 8)
	g, h := swap(x[6], x[7], bytes, 8)
	e, g = swap(e, g, pairs, 16)
	f, h = swap(f, h, pairs, 16)
	x[0], x[4] = swap(a, e, fours, 32)
	x[1], x[5] = swap(b, f, fours, 32)
	x[2], x[6] = swap(c, g, fours, 32)
	x[3], x[7] = swap(d, h, fours, 32)
}

// swap exchanges the bits of b that low selects with those of a, shift higher.
func swap(a, b, low uint64, shift uint) (uint64, uint64) {
	moved := (a>>shift ^ b) & low
	return a ^ moved<<shift, b ^ moved
}
