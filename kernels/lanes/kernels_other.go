//go:build !amd64 && !arm64

package lanes

import "github.com/fuzzy/fuzzy/kernels"

func kernelsFor(kernels.Tier) *kernelSet { return &kernelsPortable }
