package job

import (
	"context"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/observe/timeline"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Replay asks a question about a run that has been made. The job makes it again, with an observer.
type Replay[Question any] struct {
	Source   Source
	Seconds  float64 // that the run took
	Question Question
}

// replay defines such a job. watch returns the observer, and a function that gives its answer after the run.
func replay[Question, Answer any](name string, watch func(timeline.Run, Question) (sim.Observer, func() Answer)) Kind[Replay[Question], Answer] {
	return Define(name, func(ctx context.Context, in Replay[Question], progress func(float64)) (none Answer, err error) {
		x, err := prepare(in.Source)
		if err != nil {
			return none, err
		}
		observer, answer := watch(timeline.Run{
			Machine: x.Fabric.Machine, Router: x.Fabric.Router, Ranks: len(x.Workload.NodeOf), Duration: units.Seconds(in.Seconds) + 1,
		}, in.Question)
		if _, err := x.Run(ctx, engine.Options{Progress: progress, Observers: []sim.Observer{observer}}); err != nil {
			return none, err
		}
		return answer(), nil
	})
}

func prepare(src Source) (*engine.Experiment, error) {
	cfg, err := src.Load()
	if err != nil {
		return nil, err
	}
	return engine.Prepare(cfg)
}

// Timeline records what the ranks of a window did. The zero Window is the whole run.
var Timeline = replay("timeline", func(run timeline.Run, w timeline.Window) (sim.Observer, func() *timeline.Timeline) {
	if w == (timeline.Window{}) {
		w = timeline.Window{To: run.Duration, End: program.Rank(run.Ranks)}
	}
	recorder := timeline.NewRecorder(run.Ranks, w, timeline.DefaultBounds())
	return recorder, recorder.Timeline
})

// Mailbox lists the sends and receives of a rank.
var Mailbox = replay("mailbox", func(_ timeline.Run, r program.Rank) (sim.Observer, func() *timeline.List[timeline.Message]) {
	mailbox := timeline.NewMailbox(r)
	return mailbox, mailbox.Messages
})

// Reel is a film with its peaks, which take too long to find on the page's own thread.
type Reel struct {
	*timeline.Film
	Most, MostPerSecond network.Loads
}

// Shoot says what film to make. Only a cut by time can have Queues.
type Shoot struct {
	Cut    timeline.Cut
	Queues bool
}

// Film records the load on every link, frame by frame.
var Film = replay("film", func(run timeline.Run, s Shoot) (sim.Observer, func() *Reel) {
	reel := func(film *timeline.Film) *Reel { return &Reel{film, film.Peaks(), film.PeakRates()} }
	if s.Queues {
		camera := timeline.NewQueueCamera(run, timeline.DefaultCells)
		return camera, func() *Reel { return reel(camera.Film()) }
	}
	camera := timeline.NewCamera(run, s.Cut, timeline.DefaultCells)
	return camera, func() *Reel { return reel(camera.Film()) }
})

// Place is a range of nodes or, if that is empty, a link.
type Place struct {
	Link       topology.Link
	First, End topology.Node
}

// Probe records what passes a place.
var Probe = replay("probe", func(run timeline.Run, p Place) (sim.Observer, func() *timeline.Reading) {
	probe := timeline.ProbeLink(run, p.Link)
	if p.End > p.First {
		probe = timeline.ProbeNodes(run, p.First, p.End)
	}
	return probe, probe.Reading
})
