package sim

import "github.com/toruscope/toruscope/engine/sim/network"

// QueueWatcher is an Observer that reads the queueing times of the links while the run goes on.
type QueueWatcher interface {
	// WatchQueues is called before the run. soFar may be called at any later time, and takes time
	// in proportion to the machine. Only the Queue slices of what it returns have a meaning.
	WatchQueues(soFar func() network.Loads)
}

func (s *sim) offerQueues() {
	for _, o := range s.Observers {
		if w, ok := o.(QueueWatcher); ok {
			w.WatchQueues(s.net.Queues)
		}
	}
}
