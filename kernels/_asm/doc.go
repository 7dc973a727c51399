// Package asm holds the programs that generate the kernels' assembly, one to a
// folder. Run them all with "go generate ./..." in this folder.
package asm
