package app

import "github.com/toruscope/toruscope/site/job"

// Pin keeps the result on show, for comparison with later ones. Only its text and files are stored, and it is run again from those.
func (a *App) Pin() {
	if a.Run != nil && a.Run.Experiment == a.Experiment() {
		a.setPinned(new(a.Run.Source))
		a.Pinned = a.Run
	}
}

// Unpin forgets the pinned run.
func (a *App) Unpin() { a.setPinned(nil) }

// Pinning returns the simulation of a pinned run that has no result yet, as after a reload. Otherwise it is nil.
func (a *App) Pinning() *Simulation {
	if a.current.pinned == nil || a.Pinned != nil {
		return nil
	}
	return &a.pinning
}

func (a *App) pinSource(source *job.Source) {
	a.setPinned(source)
	a.loadPinned()
}

func (a *App) setPinned(source *job.Source) {
	a.pinning.reset()
	a.current.pinned, a.current.unsaved, a.Pinned = source, true, nil
	a.keepSoon()
}

// loadPinned works out the experiment's pinned run, if it has one.
func (a *App) loadPinned() {
	s, source := &a.pinning, a.current.pinned
	s.reset()
	if a.Pinned = nil; source != nil {
		cfg, _ := source.Read() // the worker reports any error
		s.ask = askIfLong
		s.prepare(*source, cfg)
		s.start(longRun)
	}
}
