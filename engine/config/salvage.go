package config

import (
	"maps"

	"github.com/toruscope/toruscope/engine/diag"
)

// Salvage reads as much as it can of a source that has errors, for controls that follow a text while it is typed.
// A key whose value cannot be read gets its default. The values are not checked against each other, so never run the result.
func Salvage(src Source) *Config {
	doc := src.parse().overridden(src.Overrides)
	doc.live = maps.Clone(doc.live)
	for {
		r := resolver{Config: &Config{doc: doc}}
		if r.run(r.readingStages()...); !r.findings.failed {
			return r.Config
		}
		before := len(doc.live)
		for _, d := range r.findings.list {
			if b := r.lookup(d.Key); d.Severity == diag.Error && b != nil && b.source() != nil {
				delete(doc.live, b.source().key)
			}
		}
		if len(doc.live) == before { // no line is to blame
			c, _ := Load(Source{})
			return c
		}
	}
}
