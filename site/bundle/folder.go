package bundle

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/cli/output"
)

// names puts the index last, since it names the release.
func (s Site) names() []string {
	names := slices.Sorted(maps.Keys(s))
	if i := slices.Index(names, Index); i >= 0 {
		names = append(slices.Delete(names, i, i+1), Index)
	}
	return names
}

// Write puts the files into dir, each whole or not at all.
func (s Site) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	files := output.Files{Public: true}
	for _, name := range s.names() {
		if err := files.Write(filepath.Join(dir, name), output.Text(string(s[name]))); err != nil {
			return err
		}
	}
	return nil
}

// Claim returns an error if Write would replace a file in dir that is not from an earlier build.
// The two pages are known by their text, and the other files by the index beside them.
func (s Site) Claim(dir string, files *output.Files) error {
	if _, err := os.Stat(dir); err != nil {
		return nil // there is nothing to replace, and Write reports any other fault
	}
	index, _ := output.Start(filepath.Join(dir, Index))
	for _, name := range slices.Backward(s.names()) {
		wrote := func(start string) bool {
			if name == Index || name == SingleFile {
				return isPage(start)
			}
			return isPage(index) || strings.HasPrefix(string(s[name]), start) // or a build was cut short
		}
		if err := files.Claim(filepath.Join(dir, name), output.Kind{Name: "a part of Toruscope's site", Wrote: wrote}); err != nil {
			return err
		}
	}
	return nil
}

func isPage(start string) bool {
	return strings.Contains(start, ` data-public-base="`) && strings.Contains(start, "<title>Toruscope</title>")
}
