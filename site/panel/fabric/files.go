package fabric

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/formats/lft"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/job"
)

// Open takes cabling, forwarding tables or service levels into the config, in place of any that it had.
func (c *Panel) Open(name, text string) bool {
	key := keyFor(text)
	if key == "" {
		return false
	}
	a := c.App
	source, name := a.Source(), input.PlainName(name)
	switch key {
	case fabric.FileKey:
		source = c.clearedFor(text).WithKeys("topology.name", topology.File)
	case fabric.TablesKey:
		source = source.WithoutKeys(fabric.RouterKey) // so that the tables decide the routes
	}
	a.Replace(source.Without(a.Written.Text(key)).With(name, text).WithKeys(key, name))
	if a.Written.Topology.Name != topology.File {
		a.Notify(name + " takes effect once the cabling of its fabric is opened too.")
	}
	return true
}

// clearedFor returns the experiment less what is true only of its present machine, ready for other cabling.
func (c *Panel) clearedFor(newCabling string) job.Source {
	cfg := c.App.Written
	source := c.App.Source().WithoutKeys(slices.Concat(faultKeys, c.nominalRates(), []string{"topology.geometry"})...)
	tables := cfg.Text(fabric.TablesKey)
	if outdated(cfg, newCabling) {
		source = source.Without(tables).Without(cfg.Text(fabric.LevelsKey)).WithoutKeys(fabric.TablesKey, fabric.LevelsKey)
		c.App.Warn("The forwarding tables in " + tables + " were for the fabric before, and have been removed. The routes on show are Toruscope's own.")
		tables = ""
	}
	if routing := cfg.Switch.Router.Name; !fabric.RoutesAnyCabling(routing, tables != "") {
		source = source.WithoutKeys(fabric.RouterKey)
	}
	for _, p := range app.Presets() { // a preset's description is not about the new machine
		description, _, _ := strings.Cut(p.Text, "\n\n")
		source.Text = strings.TrimPrefix(source.Text, description+"\n\n")
	}
	return source
}

// outdated reports whether the config's forwarding tables fit its cabling, and not the new one.
// Tables that fit neither have not found their cabling yet, and stay.
func outdated(cfg *config.Config, newCabling string) bool {
	name, text, _ := cfg.ReadFile(fabric.TablesKey)
	tables, err := lft.Parse(name, text)
	if err != nil {
		return false
	}
	fit := func(text string) bool {
		f, err := cabling.Parse("", text)
		if err == nil {
			_, err = tables.For(f)
		}
		return err == nil
	}
	_, oldCabling, _ := cfg.ReadFile(fabric.FileKey)
	return fit(oldCabling) && !fit(newCabling)
}

// nominalRates returns the keys that give way to the rates in a cabling file. A fitted rate cannot be typed again from memory, so it stays.
func (c *Panel) nominalRates() (keys []string) {
	for _, key := range []string{"switch.link.bandwidth", "node.nic.injection.bandwidth"} {
		if cfg := c.App.Config; cfg.IsSet(key) && slices.Contains(cfg.FittedKeys(), key) {
			c.App.Warn("The fitted " + key + " = " + cfg.Text(key) + " stays in the config, though cables have the rates that the file gives.")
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
