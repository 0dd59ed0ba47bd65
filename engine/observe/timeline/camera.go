package timeline

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Run is what recorders of links need to know of the run that they will watch.
type Run struct {
	Machine  *topology.Machine
	Router   routing.Router
	Ranks    int
	Duration units.Time // known from an earlier run
}

// sprayNote owns up to the one case in which the route of a transfer is not known.
func (r Run) sprayNote() []string {
	if _, sprays := r.Router.(routing.Sprayer); sprays {
		return []string{"this routing may spread a message's packets over equal paths, of which one is shown"}
	}
	return nil
}

// DefaultCells is the usual bound on a film's wires times its frames. A cell takes 4 bytes.
const DefaultCells = 8 << 20

// The most frames that are worth stepping through.
const maxSlices, maxSteps = 100, 256

// Camera is the observer that makes a Film.
type Camera struct {
	sim.NopObserver
	run  Run
	film Film

	phases phases
	// A message's group is its step or phase, and is that of its sender when it is posted.
	groupOf, heard []int32         // by rank; heard is the deepest step that it has received
	slots          []int32         // groups, by slot
	unreceived     map[int64]int32 // groups, by message
	perFrame       int32           // steps in one frame
	steps          int32

	hops   []routing.Hop
	shares []float32
}

// NewCamera returns a camera whose film has at most so many cells, but two frames at least.
func NewCamera(run Run, cut Cut, cells int) *Camera {
	c := &Camera{run: run, perFrame: 1, film: Film{Cut: cut, links: run.Machine.Links(), nodes: run.Machine.Nodes()}}
	f := &c.film
	f.room = max(2, min(cells/f.wires(), [...]int{ByTime: maxSlices, ByStep: maxSteps, ByPhase: maxPhases}[cut])&^1)
	f.bytes, f.Frames = make([]float32, f.wires()*f.room), make([]Frame, f.room)
	for i := range f.Frames {
		f.Frames[i].From = units.MaxTime
	}
	if cut != ByTime {
		c.groupOf, c.heard, c.unreceived = make([]int32, run.Ranks), make([]int32, run.Ranks), map[int64]int32{}
	}
	return c
}

// Step implements sim.Observer.
func (c *Camera) Step(r program.Rank, _ units.Time, s *program.Step) {
	if c.film.Cut == ByTime || !slices.ContainsFunc(s.Ops, func(op program.Op) bool { return op.Kind == program.Send }) {
		return
	}
	if c.film.Cut == ByPhase {
		c.groupOf[r] = int32(c.phases.of(s, c.film.room)) + 1
		return
	}
	c.groupOf[r] = max(c.groupOf[r], c.heard[r]) + 1
	c.steps = max(c.steps, c.groupOf[r])
	if c.frameOf(c.steps) >= c.film.room {
		c.halve()
	}
	if frame := &c.film.Frames[c.frameOf(c.groupOf[r])]; frame.Name == "" {
		frame.Name = s.Phase
	}
}

// frameOf returns the frame of a group. Groups count from 1.
func (c *Camera) frameOf(group int32) int { return int((group - 1) / c.perFrame) }

// Posted implements sim.Observer.
func (c *Camera) Posted(m *sim.Message) {
	if c.film.Cut != ByTime {
		c.unreceived[m.Number] = c.groupOf[m.Src]
	}
}

// Received implements sim.Observer.
func (c *Camera) Received(m *sim.Message, _ units.Time) {
	if c.film.Cut != ByTime {
		c.heard[m.Dst] = max(c.heard[m.Dst], c.unreceived[m.Number])
		delete(c.unreceived, m.Number)
	}
}

// Departed implements sim.Observer. The slot keeps the group for an acknowledgement, which follows the receive.
func (c *Camera) Departed(t, _ *sim.Transfer) {
	if group, known := c.unreceived[t.Message.Number]; known {
		*at(&c.slots, t.Slot) = group
	}
}

// Arrived implements sim.Observer.
func (c *Camera) Arrived(t *sim.Transfer) {
	if t.Leg == sim.Release {
		return
	}
	f, first := &c.film, 0
	if f.Cut == ByTime {
		first, c.shares = bins{c.run.Duration, f.room}.spread(c.shares[:0], t.Start, t.End)
	} else {
		first = c.frameOf(c.slots[t.Slot])
		c.shares = append(c.shares[:0], 1)
	}
	for i := range c.shares {
		f.Frames[first+i].include(t)
		c.shares[i] *= float32(t.Bytes)
	}
	if !onWire(t) {
		return
	}
	add := func(wire int) {
		frames := f.of(wire)[first:]
		for i, bytes := range c.shares {
			frames[i] += bytes
		}
	}
	add(f.links + int(t.From))
	add(f.links + f.nodes + int(t.To))
	c.hops = c.run.Router.Route(c.hops[:0], t.From, t.To)
	for _, hop := range c.hops {
		add(int(hop.Link))
	}
}

func (f *Frame) include(t *sim.Transfer) {
	f.From, f.To = min(f.From, t.Start), max(f.To, t.End)
	if t.Leg == sim.Data && !t.Message.Launch {
		f.Messages++
		if t.From == t.To {
			f.InNode++
		}
	}
}

// halve makes room for more steps by merging frames in pairs.
func (c *Camera) halve() {
	f, half := &c.film, c.film.room/2
	c.perFrame *= 2
	for wire := range f.wires() {
		frames := f.of(wire)
		for i := range half {
			frames[i] = frames[2*i] + frames[2*i+1]
		}
		clear(frames[half:])
	}
	for i := range f.Frames {
		merged := Frame{From: units.MaxTime}
		if i < half {
			a, b := f.Frames[2*i], f.Frames[2*i+1]
			merged = Frame{a.Name, min(a.From, b.From), max(a.To, b.To), a.Messages + b.Messages, a.InNode + b.InNode}
		}
		f.Frames[i] = merged
	}
}

// Film returns the film of a run that is over. It has no frames if it is cut by step or phase and nothing was sent.
func (c *Camera) Film() *Film {
	f := &c.film
	f.Notes = c.run.sprayNote()
	switch f.Cut {
	case ByTime:
		for i, b := 0, (bins{c.run.Duration, f.room}); i < f.room; i++ {
			f.Frames[i].From, f.Frames[i].To = b.start(i), b.start(i+1)
		}
		if f.room < maxSlices {
			f.Notes = append(f.Notes, fmt.Sprintf("a machine of this size leaves room for only %d frames", f.room))
		}
	case ByStep:
		c.nameSteps()
	case ByPhase:
		f.Frames = f.Frames[:len(c.phases.names)]
		for i, name := range c.phases.names {
			f.Frames[i].Name = name
		}
	}
	f.trim()
	return f
}

func (c *Camera) nameSteps() {
	f := &c.film
	f.Frames = f.Frames[:(c.steps+c.perFrame-1)/c.perFrame]
	for i := range f.Frames {
		first, last := int32(i)*c.perFrame+1, min(int32(i+1)*c.perFrame, c.steps)
		name := fmt.Sprint("step ", first)
		if last > first {
			name = fmt.Sprint("steps ", first, " to ", last)
		}
		if phase := f.Frames[i].Name; phase != "" {
			name += ", " + phase
		}
		f.Frames[i].Name = name
	}
	if c.perFrame > 1 {
		f.Notes = append(f.Notes, fmt.Sprintf("each frame holds %d of the %d steps", c.perFrame, c.steps))
	}
}

// trim gives up the room for frames that the run did not have.
func (f *Film) trim() {
	used := len(f.Frames)
	for wire := range f.wires() {
		copy(f.bytes[wire*used:], f.of(wire)[:used])
	}
	f.bytes, f.room = f.bytes[:f.wires()*used], used
	for i := range f.Frames {
		f.Frames[i].From = min(f.Frames[i].From, f.Frames[i].To)
	}
}
