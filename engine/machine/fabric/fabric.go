// Package fabric turns a config into a machine and its routing, and reports on both.
package fabric

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// Fabric is a machine with its routing. It is not changed once built, so runs may share it.
type Fabric struct {
	// Config is the one to simulate with: a cabling file supplies the defaults of the bandwidths.
	Config  *config.Config
	Machine *topology.Machine
	Router  routing.Router
	// LevelRouters has a router for each level of service, or is nil if all have Router.
	LevelRouters []routing.Router
	// LogPHops, unless nil, returns the hops that the LogP network counts in place of those of the route.
	LogPHops func(from, to topology.Switch) int
	// Notes say what was chosen where the config left a choice.
	Notes    []string
	Warnings []*diag.Diagnostic
}

// builder is a fabric under construction.
type builder struct {
	Fabric
	// usual routes the machine in the way of its kind, once its faults are known. It is nil for a cabling file.
	usual func() (routing.Router, error)
	file  *cablingFile
}

// Build returns the fabric that cfg describes. Its errors are *diag.Diagnostic.
func Build(cfg *config.Config) (*Fabric, error) {
	b, err := build(cfg)
	if err != nil {
		return nil, err
	}
	if b.Machine.Nodes() == 0 {
		return nil, cfg.Locate(diag.KeyErrorf(FileKey, "the fabric has no hosts to run on").
			Advise("save the whole output of ibnetdiscover; the fabric command can still analyse this one"))
	}
	b.warnOfLoop()
	return &b.Fabric, nil
}

func build(cfg *config.Config, vets ...func(*topology.Machine) error) (*builder, error) {
	b := &builder{Fabric: Fabric{Config: cfg}}
	vet := func() (err error) {
		for i := 0; i < len(vets) && err == nil; i++ {
			err = vets[i](b.Machine)
		}
		return err
	}
	for _, step := range []func() error{b.wire, b.damage, vet, b.checkJoined, b.route, b.routeLevels} {
		if err := step(); err != nil {
			return nil, cfg.Locate(diag.From(err))
		}
	}
	return b, nil
}

func (b *builder) notef(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

func (b *builder) warn(d *diag.Diagnostic) {
	b.Warnings = append(b.Warnings, b.Config.Locate(d.AsWarning()))
}
