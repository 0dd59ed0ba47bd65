package timeline

import (
	"slices"

	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
)

// QueueCamera is a Camera that cuts by time, and also films the queueing time, at twice the memory.
// It reads the model's running totals whenever the run enters a new frame.
type QueueCamera struct {
	*Camera
	soFar   func() network.Loads
	counted []float64 // by wire
	frame   int       // that the run is in
	next    units.Time
	flows   bool
}

// NewQueueCamera returns a camera whose film has at most so many cells.
func NewQueueCamera(run Run, cells int) *QueueCamera {
	c := &QueueCamera{Camera: NewCamera(run, ByTime, cells)}
	c.film.queues, c.counted = make([]float32, len(c.film.bytes)), make([]float64, c.film.wires())
	return c
}

// WatchQueues implements sim.QueueWatcher.
func (c *QueueCamera) WatchQueues(soFar func() network.Loads) { c.soFar = soFar }

// Arrived implements sim.Observer.
func (c *QueueCamera) Arrived(t *sim.Transfer) {
	c.flows = c.flows || t.Network == network.Flow
	c.Camera.Arrived(t)
}

// Reached implements sim.Observer.
func (c *QueueCamera) Reached(now units.Time) {
	if now < c.next {
		return
	}
	c.count()
	b := bins{c.run.Duration, c.film.room}
	for c.frame < b.n-1 && now >= b.start(c.frame+1) {
		c.frame++
	}
	c.next = b.start(c.frame + 1)
	if c.frame == b.n-1 {
		c.next = units.MaxTime
	}
}

// count gives the present frame the queueing since the last count.
func (c *QueueCamera) count() {
	loads := c.soFar()
	for wire, total := range slices.Concat(loads.Links.Queue, loads.Injected.Queue, loads.Ejected.Queue) {
		// Less than a picosecond is rounding in the totals.
		if more := total - c.counted[wire]; more > units.Picosecond.Seconds() {
			c.film.queues[wire*c.film.room+c.frame] += float32(more)
			c.counted[wire] = total
		}
	}
}

// Film returns the film of a run that is over.
func (c *QueueCamera) Film() *Film {
	c.count()
	f := c.Camera.Film()
	if c.flows {
		for wire := range f.wires() {
			spreadBack(f.queues[wire*f.room:][:f.room], f.of(wire))
		}
		f.Notes = append(f.Notes, "the flow model counts lost time when a flow's rate changes, so it is spread over the traffic before")
	}
	return f
}

// spreadBack shares each amount among its own frame and the empty ones before it, in proportion to their weights.
func spreadBack(amounts, weights []float32) {
	first, weight := 0, float32(0)
	for last, amount := range amounts {
		weight += weights[last]
		if amount == 0 {
			continue
		}
		for i := first; weight > 0 && i <= last; i++ {
			amounts[i] = amount * (weights[i] / weight)
		}
		first, weight = last+1, 0
	}
}
