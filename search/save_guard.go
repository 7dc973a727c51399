package search

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"unsafe"
)

// A Guard stands between a structure and the unchecked parts of the [File] that
// it was loaded from. The zero value, that of a structure built in memory,
// checks nothing.
type Guard struct{ file *File }

// Active reports whether anything is left to check, so that a hot loop can skip
// working out what it would touch.
func (g Guard) Active() bool { return g.file != nil && !g.file.complete.Load() }

// touchesPerBlock is about how many touches of checked blocks take as long as
// checking one.
const touchesPerBlock = 64

// Spend announces a query that will make about so many calls of [Touch], and
// returns any damage found so far. Once those calls have cost as much as
// checking the whole file does, it checks it, and later queries make none.
func (g Guard) Spend(touches int) error {
	if !g.Active() {
		return nil
	}
	cost := int64(touchesPerBlock * len(g.file.sums) / checksumBytes)
	if spent := g.file.touches.Add(int64(touches)); spent > cost && spent-int64(touches) <= cost {
		return g.file.Verify()
	}
	return g.file.Err()
}

// Check returns an error that is [ErrDamaged] if part, of a [LazySection], is
// not as it was saved. Blocks are checked once; after that it costs a few
// nanoseconds.
func Check[E any](g Guard, part []E) error {
	if !g.Active() {
		return nil
	}
	return g.file.check(bytesOf(part))
}

// Touch is [Check] for code that runs under [Walker.Walk], [Keeper.Item] or
// [Catch]. On damage it unwinds to there, so that nothing reads the part.
func Touch[E any](g Guard, part []E) {
	if g.file != nil {
		g.file.touch(bytesOf(part))
	}
}

// damaged is the panic by which Touch unwinds.
type damaged struct{ error }

func (f *File) touch(part []byte) {
	if !f.complete.Load() {
		if err := f.check(part); err != nil {
			panic(damaged{err})
		}
	}
}

// Catch is deferred to stop the unwinding of [Touch], and sets *err to the
// damage. A structure needs it only where it touches outside of an [Index].
func Catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case damaged:
		*err = fault.error
	default:
		panic(fault)
	}
}

func (f *File) check(part []byte) error {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(f.body)))
	if len(part) == 0 || start >= uintptr(len(f.body)) { // built since the file was loaded
		return nil
	}
	for block, last := start/blockBytes, (start+uintptr(len(part))-1)/blockBytes; block <= last; block++ {
		if checked := f.checked[block/32].Load(); checked == math.MaxUint32 {
			block |= 31
		} else if checked>>(block%32)&1 == 0 {
			if err := f.checkBlock(int(block)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *File) checkBlock(block int) error {
	start := block * blockBytes
	end := min(start+blockBytes, len(f.body))
	if crc32.Update(seed(block), crc32.IEEETable, f.body[start:end]) != binary.LittleEndian.Uint32(f.sums[block*checksumBytes:]) {
		err := f.errorf("%w: bytes %d to %d fail their checksum; build it again", ErrDamaged, start, end-1)
		f.damage.CompareAndSwap(nil, &err)
		return err
	}
	f.checked[block/32].Or(1 << (block % 32))
	return nil
}
