package sim

import "github.com/toruscope/toruscope/engine/sim/network"

// LinkObserver is an Observer that also wants to know which links the transfers took, and when.
// That slows a run, so it is recorded only for these.
type LinkObserver interface {
	// Used is called before the transfer's Arrived, and not in the order of time. u.Slot is that of the Transfer.
	Used(u *network.Use)
}

// NewMeter returns nil unless some of the observers are LinkObservers.
func NewMeter(observers []Observer) *network.Meter {
	var all []LinkObserver
	for _, o := range observers {
		if o, ok := o.(LinkObserver); ok {
			all = append(all, o)
		}
	}
	if len(all) == 0 {
		return nil
	}
	return &network.Meter{Used: func(u *network.Use) {
		for _, o := range all {
			o.Used(u)
		}
	}}
}
