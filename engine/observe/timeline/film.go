package timeline

import (
	"math"

	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// Cut says how a run is cut into frames.
type Cut uint8

// The cuts.
const (
	// ByTime makes equal slices. A transfer's bytes are spread evenly from its start to its end.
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

// Film is the load on every wire, frame by frame.
type Film struct {
	Cut    Cut
	Frames []Frame
	Notes  []string // what was aggregated to keep within bounds

	links, nodes int
	// bytes is by wire and then by frame. The wires are the links, the nodes' ways in, and their ways out.
	bytes  []float32
	queues []float32 // likewise, in seconds; nil unless a QueueCamera made the film
	room   int       // frames for each wire
}

func (f *Film) wires() int { return f.links + 2*f.nodes }

func (f *Film) of(wire int) []float32 { return f.bytes[wire*f.room:][:f.room] }

// loads gives each wire a value made from its frames. A film without queues gives nil for them.
func (f *Film) loads(value func(frames []float32) float64) network.Loads {
	bytes, queues := make([]units.Bytes, f.wires()), []float64(nil)
	for wire := range bytes {
		bytes[wire] = units.Bytes(math.Ceil(value(f.of(wire)) - 0.01)) // so that a trickle is not rounded to nothing
		if f.queues != nil {
			queues = append(queues, value(f.queues[wire*f.room:][:f.room]))
		}
	}
	part := func(first, n int) network.Load {
		if queues == nil {
			return network.Load{Bytes: bytes[first:][:n]}
		}
		return network.Load{Bytes: bytes[first:][:n], Queue: queues[first:][:n]}
	}
	return network.Loads{Links: part(0, f.links), Injected: part(f.links, f.nodes), Ejected: part(f.links+f.nodes, f.nodes)}
}

// Loads returns the load of one frame.
func (f *Film) Loads(frame int) network.Loads {
	return f.loads(func(frames []float32) float64 { return float64(frames[frame]) })
}

// Peaks returns the most that each wire had in any frame, from which to make one scale for all.
func (f *Film) Peaks() network.Loads { return f.peaks(func(Frame) float64 { return 1 }) }

// PeakRates returns the most that each wire carried in any frame, in bytes per second of that frame.
func (f *Film) PeakRates() network.Loads {
	return f.peaks(func(frame Frame) float64 { return 1 / max(frame.To-frame.From, units.Picosecond).Seconds() })
}

func (f *Film) peaks(weight func(Frame) float64) network.Loads {
	weights := make([]float64, len(f.Frames))
	for i, frame := range f.Frames {
		weights[i] = weight(frame)
	}
	return f.loads(func(frames []float32) (peak float64) {
		for i, w := range weights {
			if v := float64(frames[i]) * w; v > peak {
				peak = v
			}
		}
		return min(peak, 1e18)
	})
}

// bins cuts the time from 0 to an end into equal parts.
type bins struct {
	end units.Time
	n   int
}

func (b bins) start(i int) units.Time { return units.Time(float64(b.end) * float64(i) / float64(b.n)) }

// spread returns the first bin that a stretch of time touches, and appends its share in each from there on.
// What comes after the end, as an acknowledgement may, counts in the last bin.
func (b bins) spread(shares []float32, from, to units.Time) (int, []float32) {
	scale := float64(b.n) / float64(max(b.end, 1))
	x, y := float64(from)*scale, float64(to)*scale
	first := min(int(min(x, float64(b.n))), b.n-1)
	last := max(first, int(math.Ceil(min(y, float64(b.n))))-1)
	left := 1.0
	for i := first; i < last; i++ {
		share := (float64(i+1) - max(x, float64(i))) / (y - x)
		shares = append(shares, float32(share))
		left -= share
	}
	return first, append(shares, float32(max(left, 0)))
}
