package fabric

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/routing/adaptive"
	"github.com/toruscope/toruscope/engine/machine/routing/table"
	"github.com/toruscope/toruscope/engine/machine/topology"
)

// The values of switch.router.name that choose among many ways. SST/macro puts the kind of machine in front, as in torus_ugal.
const (
	Valiant  = "valiant"
	UGAL     = "ugal"
	PAR      = "par"
	Adaptive = "adaptive"
	ECMP     = "ecmp"

	scatter  = "scatter"
	rotate   = "rotate"
	positive = "positive"
)

// kindOf returns the word that SST/macro puts in front of the names of m's routers.
func kindOf(m *topology.Machine) string {
	if m.Grid != nil {
		return topology.Torus
	}
	return m.Name
}

// isSSTDragonfly tells a dragonfly of fully connected groups from SimGrid's.
func isSSTDragonfly(m *topology.Machine) bool {
	return m.Name == topology.Dragonfly && len(m.Layout.Shape) == 2
}

// hasEqualWays reports whether m's usual routing is a routing.Multipath.
func hasEqualWays(m *topology.Machine) bool {
	return slices.Contains([]string{topology.FatTree, topology.Dragonfly, topology.DragonflyPlus, topology.Cascade}, m.Name)
}

// adaptiveRoutings returns the plain names of the routings of package adaptive that m can have.
func adaptiveRoutings(m *topology.Machine) []string {
	switch g := m.Grid; {
	case m.Name == topology.Torus && !g.Twisted && !slices.Contains(g.Wrap, false):
		return []string{Valiant, UGAL, Adaptive, ECMP, positive}
	case g != nil, m.Name == topology.Cascade, m.Name == topology.Dragonfly && !isSSTDragonfly(m):
		return []string{Valiant, UGAL, Adaptive, ECMP}
	case m.Name == topology.Hypercube, m.Name == topology.FullyConnected, m.Name == topology.DragonflyPlus:
		return []string{Valiant, UGAL, PAR, Adaptive, ECMP}
	case isSSTDragonfly(m):
		return []string{Valiant, UGAL, PAR, Adaptive, ECMP, scatter, rotate}
	case m.Name == topology.FatTree, m.Name == topology.File:
		return []string{Adaptive, ECMP}
	}
	return nil
}

// isAdaptiveName reports whether a name is that of such a routing on some kind of machine.
func isAdaptiveName(name string) bool {
	return slices.Contains([]string{Valiant, UGAL, PAR, Adaptive, ECMP, scatter, rotate, positive}, name[strings.LastIndexByte(name, '_')+1:])
}

// adaptiveRouter builds one of adaptiveRoutings, by its plain name or SST/macro's.
func (b *builder) adaptiveRouter(name string) (_ routing.Router, err error) {
	m, c := b.Machine, b.Config
	plain := strings.TrimPrefix(name, kindOf(m)+"_")
	if !slices.Contains(adaptiveRoutings(m), plain) {
		return nil, b.unknownRouting(name)
	}
	s := adaptive.Setup{Name: name, Machine: m, Seed: uint64(c.Switch.Router.Seed), MTU: c.Node.NIC.Injection.MTU, Static: c.Switch.Router.Static}
	if usualName(m) != "" {
		s.Usual, err = b.usual()
	} else if plain != ECMP {
		s.Usual, err = tabled(table.LASH(m))
	}
	if err != nil {
		return nil, err
	}
	switch {
	case plain == ECMP:
		return withinLimits(adaptive.NewECMP(s))
	case plain == Adaptive && hasEqualWays(m):
		return adaptive.NewLeastQueue(s), nil
	case plain == Adaptive:
		return withinLimits(adaptive.NewEscape(s))
	case plain == scatter:
		return adaptive.NewScatter(s), nil
	case plain == rotate:
		return adaptive.NewRotate(s), nil
	case plain == positive:
		return adaptive.NewPositive(s), nil
	}
	return diverting(s, map[string]adaptive.Policy{Valiant: adaptive.Valiant, UGAL: adaptive.UGAL, PAR: adaptive.PAR}[plain]), nil
}

func withinLimits(r routing.Router, err error) (routing.Router, error) {
	if err != nil {
		return nil, diag.KeyErrorf(RouterKey, "%v", err).Advise("use a smaller machine, or another routing")
	}
	return r, nil
}

func diverting(s adaptive.Setup, policy adaptive.Policy) routing.Router {
	switch {
	case isSSTDragonfly(s.Machine):
		return adaptive.NewDragonfly(s, policy)
	case s.Machine.Name == topology.DragonflyPlus:
		return adaptive.NewDragonflyPlus(s, policy)
	case policy == adaptive.PAR:
		return adaptive.NewHypercubePAR(s)
	}
	return adaptive.NewTwoLegs(s, policy)
}

// noteAdaptive says what becomes of a routing that steers packets, under LogP and round faults.
func (b *builder) noteAdaptive() {
	r, steers := b.Router.(*adaptive.Router)
	if !steers {
		return
	}
	if b.Config.Switch.Model == config.LogP {
		b.notef("LogP has no packets for %s to steer: it counts the hops of the minimal routes.", r.Name())
	}
	if extra := r.RescueLanes(); extra > 0 {
		b.notef("A packet that meets a failed part goes on by %s routing with detours, on lanes %d to %d.", r.Router.Name(), r.Lanes()-extra, r.Lanes()-1)
	}
}
