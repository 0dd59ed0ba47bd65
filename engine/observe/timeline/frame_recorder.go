package timeline

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Run is what a recorder needs to know of the run that it will watch.
type Run struct {
	Machine  *topology.Machine
	Ranks    int        // with the job launcher, if there is one
	MPIRanks int        // without it
	Duration units.Time // known from an earlier run
}

// DefaultCells is the usual bound on the arcs times the frames. A cell takes 12 bytes.
const DefaultCells = 6 << 20

// The most frames that are worth stepping through.
const maxIntervals, maxSteps = 100, 256

// FrameRecorder is the observer that makes Frames.
type FrameRecorder struct {
	sim.NopObserver
	frames  Frames
	arcs    int
	time    intervals // its n is the room for frames, under any cut
	limited bool      // the model holds traffic to the rates of the links

	phases phases
	// A message's group is its step or phase, and is that of its sender when it is posted.
	groupOf, heard []int32          // by rank; heard is the deepest step that it has received
	depths         map[stream]int32 // of each stream's latest step
	slots          []int32          // groups, by slot
	unreceived     map[int64]int32  // groups, by message
	perFrame       int32            // steps in one frame
	steps          int32
}

// NewFrameRecorder returns a recorder that keeps at most so many cells, but two frames at least.
func NewFrameRecorder(run Run, cut Cut, cells int) *FrameRecorder {
	arcs := run.Machine.Arcs()
	room := max(2, min(cells/arcs, [...]int{ByTime: maxIntervals, ByStep: maxSteps, ByPhase: maxPhases}[cut])&^1)
	r := &FrameRecorder{arcs: arcs, time: intervals{run.Duration, room}, perFrame: 1}
	r.frames = Frames{
		Cut: cut, List: slices.Repeat([]Frame{{From: units.MaxTime}}, room),
		bytes: newTable[units.Bytes](arcs, room), queues: newTable[float32](arcs, room),
	}
	if cut != ByTime {
		r.groupOf, r.heard = make([]int32, run.Ranks), make([]int32, run.Ranks)
		r.depths, r.unreceived = map[stream]int32{}, map[int64]int32{}
	}
	return r
}

// Step implements sim.Observer.
func (r *FrameRecorder) Step(rank program.Rank, _ units.Time, s *program.Step) {
	if r.frames.Cut == ByTime || !slices.ContainsFunc(s.Ops, func(op program.Op) bool { return op.Kind == program.Send }) {
		return
	}
	if r.frames.Cut == ByPhase {
		r.groupOf[rank] = int32(r.phases.of(s, r.time.n)) + 1
		return
	}
	depth := max(r.depths[stream{rank, 0}], r.depths[stream{rank, s.Stream}], r.heard[rank]) + 1
	r.groupOf[rank], r.depths[stream{rank, s.Stream}] = depth, depth
	r.steps = max(r.steps, r.groupOf[rank])
	if r.frameOf(r.steps) >= r.time.n {
		r.halve()
	}
	if frame := &r.frames.List[r.frameOf(r.groupOf[rank])]; frame.Name == "" {
		frame.Name = s.Phase
	}
}

// Joined implements sim.Observer. The rank goes on from the deepest of its strands.
func (r *FrameRecorder) Joined(rank program.Rank, _ units.Time, number program.Stream) {
	if r.frames.Cut == ByStep {
		r.heard[rank] = max(r.heard[rank], r.depths[stream{rank, number}])
		delete(r.depths, stream{rank, number})
	}
}

// frameOf returns the frame of a group. Groups count from 1.
func (r *FrameRecorder) frameOf(group int32) int { return int((group - 1) / r.perFrame) }

// Posted implements sim.Observer.
func (r *FrameRecorder) Posted(m *sim.Message) {
	if r.frames.Cut != ByTime {
		r.unreceived[m.Number] = r.groupOf[m.Src]
	}
}

// Received implements sim.Observer.
func (r *FrameRecorder) Received(m *sim.Message, _ units.Time) {
	if r.frames.Cut != ByTime {
		r.heard[m.Dst] = max(r.heard[m.Dst], r.unreceived[m.Number])
		delete(r.unreceived, m.Number)
	}
}

// Departed implements sim.Observer. The slot keeps the group for an acknowledgement, which follows the receive.
func (r *FrameRecorder) Departed(t, _ *sim.Transfer) {
	if group, known := r.unreceived[t.Message.Number]; known {
		*at(&r.slots, t.Slot) = group
	}
}

// Used implements sim.LinkObserver.
func (r *FrameRecorder) Used(u *network.Use) {
	f := &r.frames
	bytes, queues, queued := f.bytes.of(int(u.Arc)), f.queues.of(int(u.Arc)), float32(u.Queued.Seconds())
	r.limited = r.limited || u.Bytes > 0 && !u.Unlimited
	if f.Cut != ByTime {
		frame := r.frameOf(r.slots[u.Slot])
		bytes[frame] += u.Bytes
		queues[frame] += queued
		return
	}
	if u.Bytes > 0 {
		spread(r.time, bytes, u.Start, u.End, u.Bytes)
	}
	if queued > 0 {
		spread(r.time, queues, u.QueueStart, u.QueueEnd, queued)
	}
}

// Arrived implements sim.Observer.
func (r *FrameRecorder) Arrived(t *sim.Transfer) {
	if t.Leg == sim.Release {
		return
	}
	first, last := r.time.at(t.Start), r.time.at(t.End)
	if r.frames.Cut != ByTime {
		first = r.frameOf(r.slots[t.Slot])
		last = first
	}
	for i := first; i <= last; i++ {
		r.frames.List[i].include(t)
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
func (r *FrameRecorder) halve() {
	f := &r.frames
	r.perFrame *= 2
	f.bytes.halve(r.arcs)
	f.queues.halve(r.arcs)
	for i := range f.List {
		merged := Frame{From: units.MaxTime}
		if i < r.time.n/2 {
			a, b := f.List[2*i], f.List[2*i+1]
			merged = Frame{a.Name, min(a.From, b.From), max(a.To, b.To), a.Messages + b.Messages, a.InNode + b.InNode}
		}
		f.List[i] = merged
	}
}

// Frames returns the frames of a run that is over. A cut by step or phase has none if nothing was sent.
func (r *FrameRecorder) Frames(run *result.Result) *Frames {
	f := &r.frames
	switch f.Cut {
	case ByTime:
		r.finishIntervals(run.Load())
	case ByStep:
		r.nameSteps()
	case ByPhase:
		f.List = f.List[:len(r.phases.names)]
		for i, name := range r.phases.names {
			f.List[i].Name = name
		}
	}
	for i := range f.List {
		f.List[i].From = min(f.List[i].From, f.List[i].To)
	}
	f.bytes.trim(r.arcs, len(f.List))
	f.queues.trim(r.arcs, len(f.List))
	f.findPeaks(r.arcs)
	return f
}

func (r *FrameRecorder) finishIntervals(run result.Load) {
	f := &r.frames
	for i := range f.List {
		f.List[i].From, f.List[i].To = r.time.start(i), r.time.start(i+1)
	}
	for arc := range topology.Arc(r.arcs) {
		if r.limited && run.Bytes(arc) > 0 && run.Rate(arc) > 0 {
			r.time.holdToRate(f.bytes.of(int(arc)), run.Rate(arc))
		}
	}
	if r.time.n < maxIntervals {
		f.Notes = append(f.Notes, fmt.Sprintf("a machine of this size leaves room for only %d frames", r.time.n))
	}
}

func (r *FrameRecorder) nameSteps() {
	f := &r.frames
	f.List = f.List[:(r.steps+r.perFrame-1)/r.perFrame]
	for i := range f.List {
		first, last := int32(i)*r.perFrame+1, min(int32(i+1)*r.perFrame, r.steps)
		name := fmt.Sprint("step ", first)
		if last > first {
			name = fmt.Sprint("steps ", first, " to ", last)
		}
		if phase := f.List[i].Name; phase != "" {
			name += ", " + phase
		}
		f.List[i].Name = name
	}
	if r.perFrame > 1 {
		f.Notes = append(f.Notes, fmt.Sprintf("each frame holds %d of the %d steps", r.perFrame, r.steps))
	}
}
