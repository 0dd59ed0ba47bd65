package app

import (
	"time"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/site/job"
)

// longRun is the time past which a run says how long it will take, and one that the user has not just chosen asks before it starts.
const longRun = 3 * time.Second

// Hold is why a valid text is not being run.
type Hold int

// The holds.
const (
	NotHeld   Hold = iota
	Cancelled      // by the user
	Asking         // it came from a link or from storage, and would take long
)

// Simulation is the way from a valid text to its Run.
type Simulation struct {
	app  *App
	done func(*Run, error) // has neither if the run is held, or has turned out to be long
	ask  bool              // the user has yet to agree to a long run

	run      Run // without its result
	slot     job.Slot[job.Outcome]
	delay    timer
	watchdog timer
	started  time.Time
	hold     Hold
	cost     engine.Cost // of a long run
}

// Running reports whether the text is being simulated.
func (s *Simulation) Running() bool { return s.slot.Running() || s.delay.pending() }

// Status returns the progress of the run, or the error that ended it.
func (s *Simulation) Status() (progress float64, err error) { return s.slot.Status() }

// Held returns why the text is not being run, and what it would cost, if that is much and known.
func (s *Simulation) Held() (Hold, engine.Cost) { return s.hold, s.cost }

// Cancel stops the run.
func (s *Simulation) Cancel() { s.stop(Cancelled) }

// RunNow runs a text that is held or that failed, however long it takes.
func (s *Simulation) RunNow() {
	s.ask = false
	s.reset()
	s.start(longRun)
}

// prepare stops any run, and takes the text for the next.
func (s *Simulation) prepare(source job.Source, cfg *config.Config) {
	s.reset()
	s.run = Run{Experiment: s.app.Experiment(), Source: source, Config: cfg}
}

func (s *Simulation) reset() {
	s.slot.Cancel()
	s.delay.stop()
	s.watchdog.stop()
	s.slot.Err, s.slot.Progress, s.hold, s.cost = nil, 0, NotHeld, engine.Cost{}
}

func (s *Simulation) stop(why Hold) {
	s.reset()
	s.hold = why
	s.done(nil, nil)
}

// start asks a worker for the result, or only for the estimate if that is above a non-zero limit.
func (s *Simulation) start(limit time.Duration) {
	s.started, s.slot.Done = time.Now(), s.answered
	job.Run.Into(&s.slot, s.app.Jobs, job.Request{Source: s.run.Source, Limit: limit})
	if s.ask { // building a machine can take long too, and comes before any estimate
		s.watchdog.set(s.app, 4*longRun, func() { s.stop(Asking) })
	}
}

func (s *Simulation) answered() {
	s.watchdog.stop()
	switch outcome := s.slot.Value; {
	case s.slot.Err != nil:
		s.done(nil, s.slot.Err)
	case outcome.Result != nil:
		s.cost, s.ask = engine.Cost{}, false // the text was harmless, and what follows is the user's doing
		run := s.run
		run.Result, run.Took, run.estimate = outcome.Result, time.Since(s.started), outcome.Cost.Time
		s.done(&run, nil)
	case s.ask:
		s.cost, s.hold = outcome.Cost, Asking
		s.done(nil, nil)
	default:
		s.cost = outcome.Cost
		s.start(0)
		s.done(nil, nil)
	}
}
