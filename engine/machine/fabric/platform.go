package fabric

import (
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/routing/zones"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// wirePlatform builds the machine of a SimGrid platform.
func (b *builder) wirePlatform(name, text string) error {
	if err := b.checkPlatformKeys(); err != nil {
		return err
	}
	p, warnings, err := platform.Read(name, text)
	if err != nil {
		return err
	}
	b.Warnings = append(b.Warnings, warnings...)
	var router *zones.Router
	b.Machine, router, err = zones.New(p, buildCluster)
	b.usual = func() (routing.Router, error) { return router, nil }
	return err
}

func buildCluster(text string) (*topology.Machine, routing.Router, error) {
	cfg, err := config.Parse(text)
	var f *Fabric
	if err == nil {
		f, err = Build(cfg)
	}
	if err != nil {
		return nil, nil, diag.KeyErrorf(FileKey, "in a <cluster> of the platform, %s", diag.From(err).Message)
	}
	return f.Machine, f.Router, nil
}

// checkPlatformKeys refuses what needs real cables, and warns of the keys that the platform replaces.
func (b *builder) checkPlatformKeys() error {
	c := b.Config
	if c.Switch.Model != config.Flow || c.Defaults != config.Bare {
		return diag.KeyErrorf(FileKey, "a SimGrid platform has no switches for packets to pass, and runs only as SimGrid's flows").
			Advise("set switch.name = flow and defaults = bare")
	}
	if !slices.Contains([]string{Auto, zones.Name}, c.Switch.Router.Name) {
		return diag.KeyErrorf(RouterKey, "a SimGrid platform has its own routes").Advise("leave out %s", RouterKey)
	}
	w, _ := c.WorkloadOf(0)
	for _, key := range []string{
		"switch.link.bandwidth", "switch.link.latency", "switch.flow.duplex", "switch.flow.congestion_loss", "switch.flow.hairpin",
		"node.loopback.bandwidth", "node.loopback.total_bandwidth", "node.loopback.latency", "node.proc.frequency",
	} {
		if isLoadsUnit := key == "switch.link.bandwidth" && w.OpenLoop(); c.IsSet(key) && !isLoadsUnit {
			b.warn(diag.Unreadf(key, "%s has no effect, since the platform describes its own hosts and links", key))
		}
	}
	return b.refuse("a SimGrid platform", FailedLinksKey, FailedSwitchesKey, SlowLinksKey, TablesKey, "topology.routing_tables")
}
