package job

import (
	"maps"
	"reflect"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
)

// MainFile is the name of the config itself, in messages and in the editor.
// It has no extension, so that the config can include a config.ini.
const MainFile = "config"

// Source is an experiment as the page holds it. Sources share their maps, so a map is never changed.
type Source struct {
	Text  string
	Files map[string]string
}

// Read loads the config, and returns every error and warning. The config is nil if there is an error.
func (s Source) Read(overrides ...string) (*config.Config, []*diag.Diagnostic) {
	return config.Load(s.configSource(overrides))
}

// Salvage returns as much of the config as can be read in spite of errors. It is for controls, and never for a run.
func (s Source) Salvage() *config.Config { return config.Salvage(s.configSource(nil)) }

func (s Source) configSource(overrides []string) config.Source {
	return config.Source{Name: MainFile, Text: s.Text, FS: input.Files(s.Files), Overrides: overrides}
}

// Load is Read with only the first error. Each override is "key=value".
func (s Source) Load(overrides ...string) (*config.Config, error) {
	cfg, found := s.Read(overrides...)
	return cfg, diag.FirstError(found)
}

// File returns the text of a file, which may be MainFile.
func (s Source) File(name string) (text string, ok bool) {
	if name == MainFile {
		return s.Text, true
	}
	text, ok = s.Files[name]
	return text, ok
}

// With returns s with a file added or replaced, which may be MainFile.
func (s Source) With(name, text string) Source {
	if name == MainFile {
		return Source{text, s.Files}
	}
	files := map[string]string{}
	maps.Copy(files, s.Files)
	files[name] = text
	return Source{s.Text, files}
}

// WithKeys takes keys and values in turn, and returns s with their lines edited. An empty value removes the line.
func (s Source) WithKeys(keysAndValues ...string) Source {
	for i := 0; i+1 < len(keysAndValues); i += 2 {
		if key, value := keysAndValues[i], keysAndValues[i+1]; value == "" {
			s = s.WithoutKeys(key)
		} else {
			s.Text = config.Set(s.Text, input.Files(s.Files), key, value)
		}
	}
	return s
}

// WithoutKeys returns s less the lines that set some keys.
func (s Source) WithoutKeys(keys ...string) Source {
	for _, key := range keys {
		s.Text = config.Unset(s.Text, input.Files(s.Files), key)
	}
	return s
}

// Without returns s less a file.
func (s Source) Without(name string) Source {
	s.Files = maps.Clone(s.Files)
	delete(s.Files, name)
	return s
}

// Equal reports whether two sources hold the same texts.
func (s Source) Equal(other Source) bool {
	return s.Text == other.Text && s.SameFiles(other)
}

// SameFiles is Equal without the config. It is called on every render, and a trace may have thousands of files.
func (s Source) SameFiles(other Source) bool {
	return reflect.ValueOf(s.Files).Pointer() == reflect.ValueOf(other.Files).Pointer() || maps.Equal(s.Files, other.Files)
}

// Size returns the length of all the texts.
func (s Source) Size() int {
	n := len(s.Text)
	for _, text := range s.Files {
		n += len(text)
	}
	return n
}
