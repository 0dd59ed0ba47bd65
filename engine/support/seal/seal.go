// Package seal gives a file of settings a comment that holds its checksum. People edit such files,
// and the checksum tells a file that may be written again from one that now holds someone's work.
package seal

import (
	"fmt"
	"hash/crc32"
	"strings"
)

const (
	mark  = "Toruscope may write this file again, until it is edited. Checksum: "
	zeros = "00000000"
)

// Blank is a seal before its checksum is known, for formats that have no lines of comment.
const Blank = mark + zeros

// State says what a text's seal shows.
type State uint8

// The states.
const (
	Absent State = iota
	Intact
	Broken // the text was edited after it was sealed
)

// Add returns a text with its seal: in the place of Blank if the text has that, and else as a last line after a "#".
func Add(text string) string {
	if !strings.Contains(text, Blank) {
		text = strings.TrimSuffix(text, "\n") + "\n# " + Blank + "\n"
	}
	return strings.Replace(text, Blank, fmt.Sprintf("%s%08x", mark, crc32.ChecksumIEEE([]byte(text))), 1)
}

// Check returns the state of a text's seal.
func Check(text string) State {
	switch before, after, found := strings.Cut(text, mark); {
	case !found:
		return Absent
	case len(after) >= len(zeros) && Add(before+Blank+after[len(zeros):]) == text:
		return Intact
	}
	return Broken
}

// Remove returns a text without the line that Add appended.
func Remove(text string) string {
	before, rest, _ := strings.Cut(text, "# "+mark)
	_, after, _ := strings.Cut(rest, "\n")
	return before + after
}

// Holds reports whether a text is as Toruscope wrote it. A text without a seal may
// be from release 0.1.0, which set none, so the caller's own test decides.
func Holds(text string, fromFirstRelease func(text string) bool) bool {
	state := Check(text)
	return state == Intact || state == Absent && fromFirstRelease(text)
}
