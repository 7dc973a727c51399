// Package kernels says which processor instructions the inner loops use. The
// loops themselves are in the packages beneath it, which hold all of the
// module's assembly. Every assembly function has a portable twin that gives
// the same answer.
package kernels

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// A Tier is a set of processor instructions. Each x86 tier includes the ones
// before it, so a kernel with no AVX-512 form tests for tier >= AVX2.
type Tier uint8

// The tiers, from the narrowest vectors to the widest.
const (
	Portable Tier = iota // plain Go
	NEON                 // arm64
	AVX2                 // with BMI1, BMI2, FMA and POPCNT
	AVX512               // F, BW, DQ and VL
)

var tierNames = []string{"portable", "neon", "avx2", "avx512"}

// String returns the tier's name as FUZZY_CPU spells it.
func (t Tier) String() string { return tierNames[t] }

var active, errCap = choose(os.Getenv("FUZZY_CPU"), Supported())

// Active returns the tier in use: the widest that the processor has, capped by
// the environment variable FUZZY_CPU. It is fixed at start-up.
func Active() Tier { return active }

// CapError reports a value of FUZZY_CPU that names no tier, and so caps nothing.
func CapError() error { return errCap }

// Supported returns the tiers that this processor can run, narrowest first.
func Supported() []Tier {
	tiers := []Tier{Portable}
	if runtime.GOARCH == "arm64" {
		return append(tiers, NEON)
	}
	x := &cpu.X86
	if runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasFMA || !x.HasPOPCNT {
		return tiers
	}
	tiers = append(tiers, AVX2)
	if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL {
		tiers = append(tiers, AVX512)
	}
	return tiers
}

func choose(name string, supported []Tier) (Tier, error) {
	widest := supported[len(supported)-1]
	if name == "" {
		return widest, nil
	}
	ceiling := slices.Index(tierNames, strings.ToLower(name))
	if ceiling < 0 {
		return widest, fmt.Errorf("FUZZY_CPU is %q; use avx512, avx2, neon or portable", name)
	}
	chosen := Portable
	for _, tier := range supported {
		if int(tier) <= ceiling {
			chosen = tier
		}
	}
	return chosen, nil
}
