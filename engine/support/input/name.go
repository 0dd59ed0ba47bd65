package input

import (
	"path"
	"strings"
	"unicode"
)

// PlainName returns a file's name without its folder, and without characters that mean something in a config.
func PlainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".-+", r) {
			return r
		}
		return '_'
	}, path.Base(name))
}
