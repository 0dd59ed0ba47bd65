package ui

import (
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/site/app"
)

// chooseTopology sets the kind of machine, and removes the lines that speak of the old one's links and routes.
func chooseTopology(a *app.App, name string) {
	if name == topology.File && a.Config.Topology.File == "" {
		a.Host.Files.Pick(a.Open)
		return
	}
	isGrid := func(name string) bool { return name == topology.Torus || name == topology.Mesh }
	edits := []string{"topology.name", name}
	if old := a.Config.Topology.Name; name != old && (!isGrid(name) || !isGrid(old)) {
		edits = append(edits, "switch.router.name", "", "topology.failed_links", "", "topology.slow_links", "", "topology.failed_switches", "")
	}
	a.Set(edits...)
}

// shapeValue writes "8x8x8" as a list, which is what SST/macro reads too.
func shapeValue(text string) string {
	if cfg, err := config.Parse("", "topology.geometry="+text); err == nil && text != "" {
		return config.FormatInts(cfg.Topology.Geometry)
	}
	return text
}

// chooseWork sets the collective and the algorithm, and removes the lines that they would ignore.
func chooseWork(a *app.App, name, algorithm string) {
	var edits []string
	if name != collectiveOf(a.Config) || !isOneCall(a.Config) {
		edits = append(edits, collectiveKey, name, "workload.file", "", "workload.sequence", "")
	}
	edits = append(edits, algorithmKey, algorithm)
	chosen, _ := collective.Lookup(name, algorithm) // a point-to-point pattern has no entry, and no knobs
	for _, p := range pickers {
		if p.knob != nil && !p.knob(chosen.Knobs) && a.Config.IsSet(app.KeyInForce(a.Config, p.key)) {
			edits = append(edits, p.key, "")
		}
	}
	for i := 0; i < len(edits); i += 2 {
		edits[i] = app.KeyInForce(a.Config, edits[i])
	}
	a.Set(edits...)
}
