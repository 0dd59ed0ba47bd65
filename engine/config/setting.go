package config

import (
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// Setting is the value of a key in one experiment.
type Setting struct {
	Key    string        `json:"key"`
	Text   string        `json:"value"` // as typed, or as one would type it; a choice has its proper name
	Origin Origin        `json:"origin"`
	At     diag.Position `json:"at,omitzero"` // of the value, if the key is set or follows one that is
	// Follows is the key whose value this one took by default.
	Follows string `json:"follows,omitempty"`
}

// Origin says where a value came from.
type Origin string

// The origins.
const (
	FromDefault  Origin = "default"
	FromPreset   Origin = "preset"
	FromText     Origin = "config"
	FromInclude  Origin = "include"
	FromOverride Origin = "override"
)

// lookup returns the binding of a key or an alias, or nil.
func (c *Config) lookup(name string) *binding { return c.byName[strings.ToLower(name)] }

// IsSet reports whether the preset, the text or an override gives a key, under any of its names.
func (c *Config) IsSet(key string) bool {
	b := c.lookup(key)
	return b != nil && b.entry != nil
}

// Text returns the value of a key, set or not, as text. It is empty for an unknown key.
func (c *Config) Text(key string) string {
	if b := c.lookup(key); b != nil {
		return b.text
	}
	return ""
}

// Setting returns the value of a key and where it came from.
func (c *Config) Setting(key string) (Setting, bool) {
	b := c.lookup(key)
	if b == nil {
		return Setting{}, false
	}
	s := Setting{Key: b.key.Name, Text: b.text, Origin: FromDefault}
	if e := b.source(); e != nil {
		s.At = e.valuePosition()
	}
	switch {
	case b.follows != nil:
		s.Follows = b.follows.key.Name
	case b.entry == nil:
	case b.entry.file.layer == presetLayer:
		s.Origin = FromPreset
	case b.entry.file.layer == overrideLayer:
		s.Origin = FromOverride
	case b.entry.file.parent != nil:
		s.Origin = FromInclude
	default:
		s.Origin = FromText
	}
	return s, true
}

// Settings returns every key that this experiment's models read, in the order of the table.
func (c *Config) Settings() []Setting {
	var settings []Setting
	for i := range c.bindings {
		if b := &c.bindings[i]; c.idle(b) == "" {
			s, _ := c.Setting(b.key.Name)
			settings = append(settings, s)
		}
	}
	return settings
}

// Given returns every key that is set, whether or not this experiment reads it, in the order of the table.
func (c *Config) Given() []Setting {
	var settings []Setting
	for i := range c.bindings {
		if b := &c.bindings[i]; b.entry != nil {
			s, _ := c.Setting(b.key.Name)
			settings = append(settings, s)
		}
	}
	return settings
}

// Locate gives a diagnostic that has a Key the position of that key's value, if it has one, and returns it.
func (c *Config) Locate(d *diag.Diagnostic) *diag.Diagnostic {
	if b := c.lookup(d.Key); b != nil && b.source() != nil {
		d.At(b.source().valuePosition())
	}
	return d
}

// Ignored is a line that has no effect on an experiment.
type Ignored struct {
	Key    string        `json:"key"`
	Reason string        `json:"reason"`
	At     diag.Position `json:"at"` // of the key
}

// Ignored returns the assignments of known keys that have no effect, in the order of the text.
// Unknown keys are among the Warnings. A value that a later file or an override replaces is not listed.
func (c *Config) Ignored() []Ignored {
	var ignored []Ignored
	for _, e := range c.doc.entries {
		b := c.lookup(e.key)
		if b == nil || b.entry == nil || b.entry.file != e.file || len(ignored) == maxDiagnostics {
			continue
		}
		reason := c.idle(b)
		switch {
		case b.entry != e && e.file.layer == overrideLayer:
		case b.entry != e && b.entry.key == e.key:
			reason = fmt.Sprintf("line %d sets it again", b.entry.name.line)
		case b.entry != e:
			reason = fmt.Sprintf("%s, on line %d, wins over it", b.entry.key, b.entry.name.line)
		}
		if reason != "" {
			ignored = append(ignored, Ignored{Key: e.key, Reason: reason, At: e.keyPosition()})
		}
	}
	return ignored
}
