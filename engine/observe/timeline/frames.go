package timeline

import (
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// Cut says how a run is cut into frames.
type Cut uint8

// The cuts.
const (
	// ByTime makes equal intervals. A link's bytes count in those in which they crossed it.
	ByTime Cut = iota
	// ByStep groups messages by their depth: the sends of a step lie one deeper than
	// the rank's earlier sends, and than every message that it has received.
	ByStep
	// ByPhase groups messages by the name of their sender's step.
	ByPhase
)

// Frame is one part of a run.
type Frame struct {
	Name     string     // of its step or phase; empty in a cut by time
	From, To units.Time // those of steps and phases may overlap
	Messages int64      // MPI messages whose payload moved in it
	InNode   int64      // those of them that stayed inside a node
}

// Frames is the load on every arc, frame by frame. On each arc, the frames add up to the run.
type Frames struct {
	Cut   Cut
	List  []Frame
	Notes []string // what was aggregated to keep within bounds

	bytes  table[units.Bytes]
	queues table[float32] // in seconds

	// The most that each arc had in any frame, and the most in a second of one. They give all frames one scale.
	mostBytes, mostPerSecond []units.Bytes
	mostQueueing             []float64
}

// table holds a value for each arc and frame.
type table[T units.Bytes | float32] struct {
	cells  []T // by arc and then by frame
	frames int
}

func newTable[T units.Bytes | float32](arcs, frames int) table[T] {
	return table[T]{make([]T, arcs*frames), frames}
}

func (t table[T]) of(arc int) []T { return t.cells[arc*t.frames:][:t.frames] }

// halve merges the frames in pairs, which leaves the second half empty.
func (t table[T]) halve(arcs int) {
	for arc := range arcs {
		frames := t.of(arc)
		for i := range t.frames / 2 {
			frames[i] = frames[2*i] + frames[2*i+1]
		}
		clear(frames[t.frames/2:])
	}
}

// trim gives up the room for all but the first frames.
func (t *table[T]) trim(arcs, frames int) {
	for arc := range arcs {
		copy(t.cells[arc*frames:], t.of(arc)[:frames])
	}
	t.cells, t.frames = t.cells[:arcs*frames], frames
}

// Load returns the load of one frame of a run.
func (f *Frames) Load(run result.Load, frame int) result.Load {
	bytes, queues := make([]units.Bytes, len(f.mostBytes)), make([]float64, len(f.mostBytes))
	for arc := range bytes {
		bytes[arc], queues[arc] = f.bytes.of(arc)[frame], float64(f.queues.of(arc)[frame])
	}
	return withTraffic(run, bytes, queues, (f.List[frame].To - f.List[frame].From).Seconds())
}

// Peaks returns a load in which each arc has the most bytes and queueing that it had in any frame.
func (f *Frames) Peaks(run result.Load) result.Load {
	return withTraffic(run, f.mostBytes, f.mostQueueing, run.Seconds)
}

// PeakUtilisation returns a load in which each arc has the highest utilisation that it had in any frame.
func (f *Frames) PeakUtilisation(run result.Load) result.Load {
	return withTraffic(run, f.mostPerSecond, f.mostQueueing, 1)
}

// withTraffic returns the machine and rates of a run with other traffic, given by arc.
func withTraffic(run result.Load, bytes []units.Bytes, queues []float64, seconds float64) result.Load {
	for _, load := range []*network.Load{&run.Links, &run.Injected, &run.Ejected} {
		n := len(load.Bytes)
		load.Bytes, load.Queue, bytes, queues = bytes[:n], queues[:n], bytes[n:], queues[n:]
	}
	run.Seconds = seconds
	return run
}

func (f *Frames) findPeaks(arcs int) {
	perSecond := make([]float64, len(f.List))
	for i, frame := range f.List {
		perSecond[i] = 1 / max(frame.To-frame.From, units.Picosecond).Seconds()
	}
	f.mostBytes, f.mostPerSecond, f.mostQueueing = make([]units.Bytes, arcs), make([]units.Bytes, arcs), make([]float64, arcs)
	for arc := range arcs {
		for i, bytes := range f.bytes.of(arc) {
			f.mostBytes[arc] = max(f.mostBytes[arc], bytes)
			if rate := float64(bytes) * perSecond[i]; rate > float64(f.mostPerSecond[arc]) {
				f.mostPerSecond[arc] = units.Bytes(min(rate, 1e18))
			}
			if queued := float64(f.queues.of(arc)[i]); queued > f.mostQueueing[arc] {
				f.mostQueueing[arc] = queued
			}
		}
	}
}
