package lanes

import (
	"encoding/binary"

	"github.com/fuzzy/fuzzy/kernels"
)

// PutASCII fills a block with words of one length, whose codes are their bytes
// with the bits of mark set. It reports whether they do have one length, and are
// ASCII; if not, the block holds anything.
func PutASCII(tier kernels.Tier, block []byte, words *[Width]string, mark byte) (ok bool) {
	length, differ := len(block)/Width-1, 0
	for i := range words {
		differ |= len(words[i]) ^ length
	}
	setAll(block[length*Width:], byte(length))
	return differ == 0 && transpose(tier, block, words, mark)
}

func transposePortable(block []byte, words *[Width]string, mark byte) (ascii bool) {
	var letters [8]uint64
	length, marks, seen := len(words[0]), splat(mark), uint64(0)
	for first := 0; first < Width; first += 8 {
		for at := 0; at < length; at += 8 {
			at := max(min(at, length-8), 0)
			loadLetters(&letters, (*[8]string)(words[first:]), at)
			transposeBytes(&letters)
			for row, eight := range letters[:min(length, 8)] {
				storeEight((*[8]byte)(block[(at+row)*Width+first:]), eight|marks)
				seen |= eight
			}
		}
	}
	return seen&highBits == 0
}

// loadLetters takes eight letters from each of some words of one length, or all
// if they have fewer.
func loadLetters(letters *[8]uint64, words *[8]string, at int) {
	four := func(s string) uint64 { return uint64(binary.LittleEndian.Uint32([]byte(s[:4]))) }
	switch n := uint(len(words[0])); {
	case n >= 8:
		for k, word := range words {
			letters[k] = binary.LittleEndian.Uint64([]byte(word[at : at+8]))
		}
	case n >= 4:
		for k, word := range words {
			letters[k] = four(word) | four(word[n-4:])<<(8*(n-4))
		}
	default:
		for k, word := range words {
			letters[k] = uint64(word[0]) | uint64(word[n/2])<<(8*(n/2)) | uint64(word[n-1])<<(8*(n-1))
		}
	}
}
