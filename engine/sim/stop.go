package sim

import "github.com/toruscope/toruscope/engine/units"

// stopsAt returns the time at which the event loop gives up: the caller's deadline or the config's stop_time, whichever is first.
// It also says whether that is the latter, which is no failure.
func stopsAt(in Input) (at units.Time, asked bool) {
	if stop := in.Config.StopTime; stop != 0 && (in.Deadline == 0 || stop <= in.Deadline) {
		return stop, true
	}
	return in.Deadline, false
}

// stoppedOutcome ends at the deadline every rank that has not finished, or that has run ahead of it.
func (s *sim) stoppedOutcome() *Outcome {
	o := s.outcome()
	for i, finish := range o.Finish {
		if !s.ranks[i].finished || finish > s.Deadline {
			o.Finish[i] = s.Deadline
			o.Stopped = true
		}
	}
	if o.Stopped {
		o.Unreceived = 0 // they are on their way
	}
	return o
}
