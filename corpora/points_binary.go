package corpora

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// A numberType is how a binary file stores a number.
type numberType struct {
	kind  byte // 'f', 'i' or 'u'
	size  int
	order binary.ByteOrder
}

func (t numberType) fitsFloat32() bool { return t.size <= 2 || t.kind == 'f' && t.size == 4 }

func (t numberType) decode(b []byte) float64 {
	var bits uint64
	switch t.size {
	case 1:
		bits = uint64(b[0])
	case 2:
		bits = uint64(t.order.Uint16(b))
	case 4:
		bits = uint64(t.order.Uint32(b))
	default:
		bits = t.order.Uint64(b)
	}
	switch unused := 64 - 8*t.size; {
	case t.kind == 'u':
		return float64(bits)
	case t.kind == 'i':
		return float64(int64(bits<<unused) >> unused)
	case t.size == 2:
		return fromHalf(bits)
	case t.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// fromHalf moves a float16's bits to a float32's places, and mends the exponent.
func fromHalf(bits uint64) float64 {
	if bits&0x7c00 == 0x7c00 {
		return math.NaN()
	}
	return float64(math.Float32frombits(uint32(bits&0x8000)<<16|uint32(bits&0x7fff)<<13)) * 0x1p112
}

// readNumbers appends n numbers. It trusts n no further than the data goes, so a
// damaged header cannot ask for all memory.
func readNumbers[F float32 | float64](r io.Reader, t numberType, values []F, n int) ([]F, error) {
	const step = 1 << 16
	asStored := t.kind == 'f' && t.size == int(unsafe.Sizeof(F(0))) && t.isNative()
	var raw []byte
	for ; n > 0; n -= step {
		count := min(n, step)
		values = extend(values, count)[:len(values)+count]
		fresh := values[len(values)-count:]
		if asStored {
			raw = unsafe.Slice((*byte)(unsafe.Pointer(&fresh[0])), count*t.size)
		} else {
			raw = slices.Grow(raw[:0], count*t.size)[:count*t.size]
		}
		if _, err := io.ReadFull(r, raw); err != nil {
			return nil, err
		}
		if !asStored {
			decodeAll(fresh, raw, t)
		}
	}
	return values, nil
}

func (t numberType) isNative() bool {
	return t.size == 1 || t.order.Uint16([]byte{1, 0}) == binary.NativeEndian.Uint16([]byte{1, 0})
}

// decodeAll has a plain loop for each of the commonest types.
func decodeAll[F float32 | float64](values []F, raw []byte, t numberType) {
	switch native := t.isNative(); {
	case t.kind == 'u' && t.size == 1:
		convert[uint8](values, raw)
	case t.kind == 'i' && t.size == 1:
		convert[int8](values, raw)
	case native && t.kind == 'i' && t.size == 2:
		convert[int16](values, raw)
	case native && t.kind == 'i' && t.size == 4:
		convert[int32](values, raw)
	case native && t.kind == 'i' && t.size == 8:
		convert[int64](values, raw)
	default:
		for i := range values {
			values[i] = F(t.decode(raw[i*t.size:]))
		}
	}
}

func convert[N uint8 | int8 | int16 | int32 | int64, F float32 | float64](values []F, raw []byte) {
	for i, n := range unsafe.Slice((*N)(unsafe.Pointer(&raw[0])), len(values)) {
		values[i] = F(n)
	}
}

// readError names a binary file that ends too soon.
func (in *Input) readError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return in.Errorf(0, "the file is cut short")
	}
	return err
}

// An fvecs file is rows of a 32-bit count and that many float32s. No text starts
// with two zero bytes so early, unless it is UTF-32.
func (in *Input) isFvecs() bool {
	in.Mark()
	head := in.Peek(8)
	return len(head) == 8 && head[2] == 0 && head[3] == 0 && head[0]|head[1] != 0 && !in.isWide()
}

func (in *Input) fvecsPoints() (*Points, error) {
	if name := strings.ToLower(in.Name); strings.Contains(name, ".ivecs") || strings.Contains(name, ".bvecs") {
		return nil, in.Errorf(0, "ivecs and bvecs files are not read; save the points as fvecs or npy")
	}
	r, t := bufio.NewReaderSize(in, 1<<16), numberType{'f', 4, binary.LittleEndian}
	p := &Points{Dims: int(t.order.Uint32(in.Peek(4)))}
	size, _ := in.Size()
	p.Float32 = extend(p.Float32, int(size)/t.size)
	for head := make([]byte, 4); ; {
		_, err := io.ReadFull(r, head)
		if err == io.EOF { //nolint:errorlint // ReadFull returns it bare, and only between rows
			return p, in.checkFinite(p)
		}
		if count := int(int32(t.order.Uint32(head))); err == nil && count != p.Dims {
			return nil, in.Errorf(0, "row %d has %d coordinates, but the first has %d", p.Len()+1, count, p.Dims)
		}
		if err == nil {
			p.Float32, err = readNumbers(r, t, p.Float32, p.Dims)
		}
		if err != nil {
			return nil, in.readError(err)
		}
	}
}

const npyMagic = "\x93NUMPY"

// npyPoints reads an array whose first axis counts the points. Any further axes
// are flattened, so that a stack of images is a point for each.
func (in *Input) npyPoints() (*Points, error) {
	header, err := in.npyHeader()
	if err != nil {
		return nil, err
	}
	description := strings.Trim(npyField(header, "descr", ","), `'"`)
	t, ok := npyType(description)
	if !ok {
		return nil, in.Errorf(0, "the array's type, %s, is not a plain real number", excerpt(description, 40))
	}
	shape, ok := npyShape(npyField(header, "shape", ")"))
	if !ok {
		return nil, in.Errorf(0, "the array's shape is not rows of up to %d numbers", MaxDims)
	}
	p := &Points{Dims: 1}
	for _, side := range shape[1:] {
		p.Dims *= side
	}
	n, room := shape[0]*p.Dims, 0
	if size, known := in.Size(); known {
		if room = n; int64(n) > size/int64(t.size) {
			return nil, in.readError(io.EOF)
		}
	}
	if t.fitsFloat32() {
		p.Float32, err = readNumbers(in, t, extend(p.Float32, room), n)
	} else {
		p.Float64, err = readNumbers(in, t, extend(p.Float64, room), n)
	}
	if err != nil {
		return nil, in.readError(err)
	}
	if _, err := io.ReadFull(in, make([]byte, 1)); err == nil {
		return nil, in.Errorf(0, "more data follows the array; save the points as one array")
	} else if err != io.EOF { //nolint:errorlint // a bare io.EOF is the clean end
		return nil, err
	}
	if npyField(header, "fortran_order", ",") == "True" {
		p.Float32, p.Float64 = rowMajor(p.Float32, shape), rowMajor(p.Float64, shape)
	}
	if t.kind != 'f' {
		return p, nil
	}
	return p, in.checkFinite(p)
}

func (in *Input) npyHeader() (string, error) {
	head := make([]byte, len(npyMagic)+6)
	_, err := io.ReadFull(in, head[:10])
	if version := head[len(npyMagic)]; err == nil && (version < 1 || version > 3) {
		return "", in.Errorf(0, "version %d of the npy format is unknown", version)
	} else if err == nil && version > 1 {
		_, err = io.ReadFull(in, head[10:])
	}
	length := binary.LittleEndian.Uint32(head[8:])
	if length > math.MaxUint16 { // NumPy itself reads 10,000 bytes
		return "", in.Errorf(0, "the array's header claims %d bytes, far more than that of plain numbers takes", length)
	}
	header := make([]byte, length)
	if err == nil {
		_, err = io.ReadFull(in, header)
	}
	return strings.ReplaceAll(string(header), `"`, "'"), in.readError(err)
}

// npyField returns the value of a key in the header's dictionary, up to end.
func npyField(header, key, end string) string {
	_, rest, _ := strings.Cut(header, "'"+key+"'")
	value, _, _ := strings.Cut(rest, end)
	return strings.Trim(value, ": (}\n")
}

func npyType(description string) (t numberType, ok bool) {
	if len(description) != 3 {
		return t, false
	}
	t = numberType{description[1], int(description[2] - '0'), binary.LittleEndian}
	if description[0] == '>' {
		t.order = binary.BigEndian
	}
	if description[1:] == "b1" {
		t.kind = 'u'
	}
	return t, strings.IndexByte("fiu", t.kind) >= 0 && slices.Contains([]int{1, 2, 4, 8}, t.size) && description[1:] != "f1"
}

func npyShape(text string) (shape []int, ok bool) {
	dims := 1
	for side := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' || r == 'L' }) {
		n, err := strconv.ParseInt(side, 10, 32)
		if len(shape) > 0 {
			dims *= int(n)
		}
		if err != nil || n < 0 || dims < 1 || dims > MaxDims {
			return nil, false
		}
		shape = append(shape, int(n))
	}
	return shape, len(shape) > 0
}

// rowMajor reorders an array whose first axis runs fastest, so that its last does.
func rowMajor[F float32 | float64](values []F, shape []int) []F {
	if len(values) == 0 {
		return values
	}
	rows, dims := extend[F](nil, len(values))[:len(values)], len(values)/shape[0]
	for column := range dims {
		place, rest, stride := 0, column, dims
		for _, side := range shape[1:] {
			stride /= side
			place, rest = place+rest%side*stride, rest/side
		}
		for row, x := range values[column*shape[0]:][:shape[0]] {
			rows[row*dims+place] = x
		}
	}
	return rows
}
