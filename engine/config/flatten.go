package config

import (
	"strings"

	"github.com/toruscope/toruscope/assets/presets"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
)

// Flatten writes a source out as one text, with the preset's lines and the overrides in it, and the files that it needs.
// The two give the same experiment on their own, even after the preset has changed.
func Flatten(src Source) (string, input.Files, error) {
	c, found := Load(src)
	if c == nil {
		return "", nil, diag.FirstError(found)
	}
	files, err := c.Files()
	if err != nil {
		return "", nil, err
	}
	text := input.Clean(src.Text)
	if src.Preset != "" {
		text = c.presetLines(src.Preset, files, text != "") + text
	}
	for _, e := range c.doc.entries {
		if e.file.layer == overrideLayer && c.doc.live[e.key] == e && (c.lookup(e.key) == nil || c.lookup(e.key).entry == e) {
			text = Set(text, files, e.key, e.text)
		}
	}
	return text, files, nil
}

// presetLines returns the text of a preset without the keys that the config's own text decides.
func (c *Config) presetLines(name string, files input.Files, followed bool) string {
	preset, _ := presets.Get(name) // c has loaded it
	text := preset.Text
	for i := range c.bindings {
		if b := &c.bindings[i]; b.entry != nil && b.entry.file.layer == textLayer {
			text = Unset(text, files, b.key.Name)
		}
	}
	if !followed {
		return text
	}
	if lex(text).section != "" {
		text += "\n[]"
	}
	return strings.TrimRight(text, "\n") + "\n\n"
}
