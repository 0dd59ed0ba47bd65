package app

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/formats/platform"
)

// importPlatforms puts a config in place of each SimGrid platform, and reports what it could not carry over.
func importPlatforms(files []textFile) (imported []textFile, notices []*Notice) {
	for i, f := range files {
		if !platform.Detect(f.name, f.text) {
			continue
		}
		text, warnings, err := platform.Import(f.name, f.text)
		if err != nil {
			notices = append(notices, &Notice{Tone: Trouble, Text: err.Error()})
			files[i] = textFile{}
			continue
		}
		var said []string
		for _, w := range warnings {
			said = append(said, w.Message)
		}
		if len(said) > 0 {
			notices = append(notices, &Notice{Tone: Caution, Text: "In " + f.name + ", " + strings.Join(said, "; ") + "."})
		}
		files[i] = textFile{f.name + ".ini", text}
	}
	return slices.DeleteFunc(files, func(f textFile) bool { return f == textFile{} }), notices
}
