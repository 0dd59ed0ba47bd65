package fabric

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/assets/presets"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/formats/lft"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/site/job"
)

// Open takes cabling, forwarding tables or service levels into the config, as one step of undo.
func (c *Panel) Open(name, text string) bool {
	key := keyFor(text)
	if key == "" {
		return false
	}
	a := c.App
	source, name := a.Source(), fabric.PlainName(name)
	stale := []string{key}
	if key == fabric.FileKey {
		// Faults name the parts of the old machine. Tables do too, unless they came just ahead of their cabling.
		stale = append(stale, faultKeys...)
		if a.Config.Topology.File != "" {
			stale = append(stale, fabric.TablesKey, fabric.LevelsKey)
		}
	}
	for _, old := range stale {
		source = source.Without(a.Config.Text(old))
	}
	source = without(source, append(stale[1:], fabric.RouterKey)...).With(name, text)
	if key == fabric.FileKey {
		// The cabling has its own shape and rates, and a preset's story is not about it.
		source = without(source, append(c.nominalRates(), "topology.geometry")...)
		for _, p := range presets.All() {
			story, _, _ := strings.Cut(p.Text, "\n\n")
			source.Text = strings.TrimPrefix(source.Text, story+"\n\n")
		}
		source.Text = config.Set(source.Text, input.Files(source.Files), "topology.name", topology.File)
	}
	source.Text = config.Set(source.Text, input.Files(source.Files), key, name)
	a.Replace(source)
	if a.Config.Topology.Name != topology.File {
		a.Notify(name + " takes effect once the cabling of its fabric is opened too.")
	}
	return true
}

// nominalRates returns the keys that give way to the rates in a cabling file. A fitted rate cannot be typed again from memory, so it stays.
func (c *Panel) nominalRates() (keys []string) {
	for _, key := range []string{"switch.link.bandwidth", "node.nic.injection.bandwidth"} {
		if cfg := c.App.Config; cfg.IsSet(key) && slices.Contains(cfg.FittedKeys(), key) {
			c.App.Notify("The fitted " + key + " = " + cfg.Text(key) + " stays in the config, though cables have the rates that the file gives.")
		} else {
			keys = append(keys, key)
		}
	}
	return keys
}

// keyFor returns the key that names a file of this kind, or "".
func keyFor(text string) string {
	switch {
	case cabling.Detect(text):
		return fabric.FileKey
	case lft.Detect(text):
		return fabric.TablesKey
	case lft.DetectLevels(text):
		return fabric.LevelsKey
	}
	return ""
}

// without returns a source less the lines that set some keys.
func without(source job.Source, keys ...string) job.Source {
	for _, key := range keys {
		source.Text = config.Unset(source.Text, input.Files(source.Files), key)
	}
	return source
}

func (c *Panel) choose() {
	c.App.PickFiles(func(name, text string) {
		if !c.Open(name, text) {
			c.App.Notify(name + unknownText)
		}
	})
}

const unknownText = " is not the output of ibnetdiscover, an ibsim net file, a dump of forwarding tables, or a table of service levels."

func (c *Panel) usePasted() {
	text := input.Clean(c.pasted)
	names := map[string]string{fabric.FileKey: "pasted.topo", fabric.TablesKey: "pasted.lfts", fabric.LevelsKey: "pasted-sl.csv"}
	if c.Open(names[keyFor(text)], text) {
		c.pasted = ""
	} else {
		c.App.Notify("The pasted text" + unknownText)
	}
}
