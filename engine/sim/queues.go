package sim

import (
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// QueueWatcher is an Observer that reads the queueing times of the links while the run goes on.
type QueueWatcher interface {
	// WatchQueues is called before the run. soFar may be called at any later time, and takes time
	// in proportion to the machine. Only the Queue slices of what it returns have a meaning.
	WatchQueues(soFar func() network.Loads)
}

func (s *sim) offerQueues() {
	for _, o := range s.Observers {
		if w, ok := o.(QueueWatcher); ok {
			w.WatchQueues(s.queuesSoFar)
		}
	}
}

func (s *sim) queuesSoFar() network.Loads {
	if s.fluid != nil {
		return s.fluid.Loads()
	}
	blank := func(n int) network.Load {
		return network.Load{Bytes: make([]units.Bytes, n), Queue: make([]float64, n)}
	}
	loads := network.Loads{Links: blank(s.Machine.Links()), Injected: blank(s.Machine.Nodes()), Ejected: blank(s.Machine.Nodes())}
	if s.pisces != nil {
		s.pisces.Report(&loads)
	} else {
		s.nics.Report(&loads)
	}
	return loads
}
