package share

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/input"
)

// FirstRelease is the version that had only the bare defaults. What a browser has stored with no version is from it.
const FirstRelease = "0.1.0"

const bareLine = config.DefaultsKey + " = bare  # keeps the times of Toruscope " + FirstRelease + "\n"

// Upgraded returns s with whatever its text needs to mean what it meant to the version that made it.
// Decode calls it for links. Upgrading twice changes nothing more.
func (s State) Upgraded() State {
	if s.Engine != FirstRelease {
		return s
	}
	text := input.Clean(s.Text)
	if !slices.ContainsFunc(config.Assignments(text), func(a config.Assignment) bool { return a.Key == config.DefaultsKey }) {
		title, rest := cutTitle(text)
		text = title + bareLine + rest
	}
	// The key was unknown then, so a line or an include that sets it had no effect, and must have none now.
	s.Text = config.Set(text, input.Files(s.Files), config.DefaultsKey, string(config.Bare))
	return s
}

// cutTitle cuts off the comments and blank lines that a text begins with.
func cutTitle(text string) (title, rest string) {
	rest = text
	for {
		line, after, found := strings.Cut(rest, "\n")
		if line = strings.TrimSpace(line); !found || line != "" && line[0] != '#' {
			return text[:len(text)-len(rest)], rest
		}
		rest = after
	}
}
