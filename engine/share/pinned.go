package share

import (
	"maps"
	"strings"
)

// Pinned is the experiment that a link's own is compared with.
type Pinned struct {
	Text  string
	Files map[string]string
}

// The format has no field for a pinned experiment, so it is packed among the files, under a prefix that no path has.
// The prefix alone names its text. Each of its files is sameFile, or else ownFile and then the content.
const (
	pinnedPrefix = "pinned//"
	sameFile     = "="
	ownFile      = "+"
)

// packedFiles returns the files with the pinned experiment among them.
func (s State) packedFiles() map[string]string {
	if s.Pinned == nil {
		return s.Files
	}
	all := map[string]string{}
	maps.Copy(all, s.Files)
	for name, text := range s.Pinned.Files {
		if other, found := s.Files[name]; found && other == text {
			all[pinnedPrefix+name] = sameFile
		} else {
			all[pinnedPrefix+name] = ownFile + text
		}
	}
	all[pinnedPrefix] = s.Pinned.Text
	return all
}

// separatePinned is the inverse of packedFiles.
func (s *State) separatePinned() {
	text, found := s.Files[pinnedPrefix]
	if !found {
		return
	}
	all := s.Files
	s.Files, s.Pinned = map[string]string{}, &Pinned{Text: text, Files: map[string]string{}}
	for packedName, packed := range all {
		switch name, pinned := strings.CutPrefix(packedName, pinnedPrefix); {
		case !pinned:
			s.Files[name] = packed
		case name == "":
		case packed == sameFile:
			s.Pinned.Files[name] = all[name]
		default:
			s.Pinned.Files[name] = strings.TrimPrefix(packed, ownFile)
		}
	}
}
