package fabric

import (
	"errors"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/routing/deadlock"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// Report is what an administrator wants to know of a fabric.
type Report struct {
	Machine *topology.Machine
	Router  routing.Router `wire:"-"` // the page does without it
	Routing string         // the router's name
	// Steers says that packets have other ways than the routes, which the verdict covers and its counts do not.
	Steers bool

	Switches, Hosts, Cables int // that work; cables between switches
	// Working is how a lattice was recovered from cabling, or nil.
	Working *Working
	// MissingLinks has one direction of each cable that is missing or has failed between two working switches.
	MissingLinks []topology.Link
	Findings     []cabling.Finding

	// Verdict is nil if the machine is too large to check, and Unchecked then says why.
	Verdict   *deadlock.Verdict
	Unchecked string
	Lanes     int
	// Safe says that no route closes a credit loop, as checked or else by the routing's construction.
	Safe bool
	// Proviso qualifies a credit loop: " if all traffic shares one lane", or "".
	Proviso string

	Notes    []string
	Warnings []*diag.Diagnostic
}

// Working shows the steps of mesh analysis.
type Working struct {
	Edge       []topology.Switch // left out of the vote
	Seed       topology.Switch
	Votes      int    // for the seed's kind of neighbourhood
	Polynomial string // the fingerprint of that kind
}

// Analyse builds the fabric that cfg describes, which may lack hosts, and checks its routing.
// Any vets may refuse the machine before it is routed, which can take long.
func Analyse(cfg *config.Config, vets ...func(*topology.Machine) error) (*Report, error) {
	b, err := build(cfg, vets...)
	if err != nil {
		return nil, err
	}
	m := b.Machine
	r := &Report{
		Machine: m, Router: b.Router, Routing: b.Router.Name(),
		Switches: m.Switches() - len(m.Damage.Switches), Hosts: m.Nodes(),
		Lanes: b.Router.Lanes(), Safe: safe(b.Router), Proviso: b.proviso(),
		Notes: b.Notes, Warnings: b.Warnings,
	}
	_, r.Steers = b.Router.(routing.Refinement)
	r.countCables()
	if b.file != nil {
		r.Findings, r.Working = b.file.Findings(), b.file.working()
	}
	if m.IsPlatform() {
		r.Unchecked = "a platform's flows fill no buffers"
	} else if r.Verdict, err = deadlock.Check(m, b.Router); err != nil {
		r.Unchecked, r.Safe = err.Error(), r.Safe && !errors.Is(err, deadlock.ErrUnsound)
	} else {
		r.Lanes, r.Safe = r.Verdict.Lanes, r.Verdict.Cycle == nil
	}
	return r, nil
}

func (r *Report) countCables() {
	m := r.Machine
	for _, to := range m.To {
		if to != topology.NoSwitch {
			r.Cables++
		}
	}
	r.Cables /= 2
	for _, gap := range m.Damage.Links {
		if from := m.From(gap.Link); from < gap.To && !m.Failed(from) && !m.Failed(gap.To) {
			r.MissingLinks = append(r.MissingLinks, gap.Link)
		}
	}
}

func (f *cablingFile) working() *Working {
	if f.lattice == nil {
		return nil
	}
	found := f.lattice.Working
	w := &Working{Seed: f.number[found.Seed], Votes: found.Votes, Polynomial: found.Polynomial}
	for _, s := range found.Edge {
		w.Edge = append(w.Edge, f.number[s])
	}
	slices.Sort(w.Edge)
	return w
}
