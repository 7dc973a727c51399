// Package english holds the built-in dictionary of American and British English
// and the model of its misspellings. Package spell reads both where they lie.
// CREDITS.md gives their sources and licences.
package english

import _ "embed" // for the two files

//go:generate go run ./generate -o dictionary.bin
//go:generate go run ../../spell/train -o model.bin

//go:embed dictionary.bin
var dictionary string

//go:embed model.bin
var model string

// Dictionary returns the dictionary, as spell.Dictionary.Save writes one.
func Dictionary() string { return dictionary }

// Model returns the model, as spell.Model.Save writes one.
func Model() string { return model }
