// Package seal ends a file of settings with a comment that holds its checksum. People edit such files,
// and the checksum tells a file that may be written again from one that now holds someone's work.
package seal

import (
	"fmt"
	"hash/crc32"
	"strings"
)

const mark = "# Toruscope may write this file again, until it is edited. Checksum: "

// State says what a text's seal shows.
type State uint8

// The states.
const (
	Absent State = iota
	Intact
	Broken // the text was edited after it was sealed
)

// Add returns a text with its seal.
func Add(text string) string {
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return fmt.Sprintf("%s%s%08x\n", text, mark, crc32.ChecksumIEEE([]byte(text)))
}

// Cut returns a text without its seal, and the state of that seal.
func Cut(text string) (string, State) {
	before, rest, found := strings.Cut(text, mark)
	if !found {
		return text, Absent
	}
	if Add(before) == strings.TrimRight(text, "\n")+"\n" {
		return before, Intact
	}
	_, after, _ := strings.Cut(rest, "\n")
	return before + after, Broken
}

// Holds reports whether a text is as Toruscope wrote it. A text without a seal may
// be from release 0.1.0, which set none, so the caller's own test decides.
func Holds(text string, fromFirstRelease func(text string) bool) bool {
	_, state := Cut(text)
	return state == Intact || state == Absent && fromFirstRelease(text)
}
