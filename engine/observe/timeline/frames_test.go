package timeline_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/observe/timeline"
	"github.com/toruscope/toruscope/engine/units"
)

func (s subject) frames(t testing.TB, cut timeline.Cut, cells int) *timeline.Frames {
	recorder := timeline.NewFrameRecorder(s.run, cut, cells)
	return recorder.Frames(s.watch(t, recorder))
}

// eachCrowdedSubject covers full links, packets that are spread over several paths, and headers that go round by LogP.
func eachCrowdedSubject(t *testing.T, test func(*testing.T, subject)) {
	for _, settings := range []string{
		"topology.name=fat_tree workload.size=64KiB",
		"topology.name=dragonfly workload.size=32KiB workload.algorithm=simgrid:rdb",
		"topology.geometry=6x3 workload.collective=alltoall workload.algorithm=simgrid:basic_linear workload.size=64KiB",
		"topology.name=star workload.collective=gather workload.algorithm=linear workload.size=32KiB",
	} {
		for _, machine := range []string{"pisces defaults=bare", "pisces defaults=realistic", "flow"} {
			settings := settings + " switch.name=" + machine
			t.Run(settings, func(t *testing.T) { test(t, newSubject(t, settings)) })
		}
	}
}

func checkFramesAddUp(t *testing.T, s subject) {
	whole, arcs := s.result.Load(), topology.Arc(s.run.Machine.Arcs())
	for _, cut := range []timeline.Cut{timeline.ByTime, timeline.ByStep, timeline.ByPhase} {
		for _, cells := range []int{timeline.DefaultCells, 1} {
			frames, bytes, queueing := s.frames(t, cut, cells), make([]units.Bytes, arcs), make([]float64, arcs)
			peaks := frames.Peaks(whole)
			for i := range frames.List {
				load := frames.Load(whole, i)
				for a := range arcs {
					bytes[a], queueing[a] = bytes[a]+load.Bytes(a), queueing[a]+load.Queueing(a)
					if load.Bytes(a) > peaks.Bytes(a) || load.Bytes(a) < 0 {
						t.Fatalf("cut %d, frame %d: %+v, with a peak of %v", cut, i, load.Link(a), peaks.Bytes(a))
					}
				}
			}
			for a := range arcs {
				if bytes[a] != whole.Bytes(a) || math.Abs(queueing[a]-whole.Queueing(a)) > 1e-4*whole.Queueing(a)+1e-11 {
					t.Fatalf("cut %d in %d frames: they add up to %d B and %v s, on %+v", cut, len(frames.List), bytes[a], queueing[a], whole.Link(a))
				}
			}
		}
	}
}

func TestFramesAddUpToTheRunOnEveryLink(t *testing.T) {
	eachSubject(t, checkFramesAddUp)
	eachCrowdedSubject(t, checkFramesAddUp)
}

func TestNoFramePassesTheRateOfALimitedLink(t *testing.T) {
	eachCrowdedSubject(t, func(t *testing.T, s subject) {
		for _, cut := range []timeline.Cut{timeline.ByTime, timeline.ByStep, timeline.ByPhase} {
			peaks := s.frames(t, cut, timeline.DefaultCells).PeakUtilisation(s.result.Load())
			busiest, _ := peaks.Busiest()
			if u := peaks.Utilisation(busiest); u > 1.0001 || cut == timeline.ByTime && u < s.result.Summary.Busiest.Utilisation {
				t.Errorf("cut %d: %+v, where the whole run has %+v", cut, peaks.Link(busiest), s.result.Summary.Busiest)
			}
		}
	})
}

// Two messages from one node leave one after the other, though both are under way from the start.
func TestFramesShowWhenTheBytesCrossed(t *testing.T) {
	s := newSubject(t, "defaults=bare topology.geometry=3 workload.collective=scatter workload.algorithm=linear workload.size=1MiB")
	frames, m := s.frames(t, timeline.ByTime, timeline.DefaultCells), s.run.Machine
	first, second := topology.Arc(m.Between(0, 2)[0]), topology.Arc(m.Between(0, 1)[0])
	early, late := frames.Load(s.result.Load(), 20), frames.Load(s.result.Load(), 80)
	if early.Utilisation(first) < 0.95 || early.Bytes(second) != 0 || late.Bytes(first) != 0 || late.Utilisation(second) < 0.95 {
		t.Errorf("early: %+v and %+v\nlate: %+v and %+v", early.Link(first), early.Link(second), late.Link(first), late.Link(second))
	}
}

func messagesByStep(t *testing.T, settings string) (messages []int64) {
	for _, f := range newSubject(t, settings).frames(t, timeline.ByStep, timeline.DefaultCells).List {
		messages = append(messages, f.Messages)
	}
	return messages
}

// Each rank of a tree starts counting its own steps when its data arrives, but a frame is a round of the whole tree.
func TestStepsOfABinomialTreeDouble(t *testing.T) {
	got := messagesByStep(t, "topology.geometry=4x4 workload.collective=bcast workload.algorithm=simgrid:binomial_tree")
	if !slices.Equal(got, []int64{1, 2, 4, 8}) {
		t.Errorf("the steps have %d messages", got)
	}
}

func TestStrandsTakeTheirStepsSideBySide(t *testing.T) {
	got := messagesByStep(t, "topology.geometry=4x4 switch.name=flow workload.algorithm=swing workload.size=1MiB")
	if !slices.Equal(got, slices.Repeat([]int64{4 * 16}, 8)) {
		t.Errorf("four strands of eight steps have %d messages by step", got)
	}
}

func checkProbes(t *testing.T, s subject) {
	whole, sum := s.result.Load(), func(series []units.Bytes) (sum units.Bytes) {
		for _, bytes := range series {
			sum += bytes
		}
		return sum
	}
	m, onNode := s.run.Machine, timeline.ProbeNodes(s.run, 0, 1)
	node := onNode.Reading(s.watch(t, onNode))
	if sum(node.Out) != whole.Bytes(m.Up(0)) || sum(node.In) != whole.Bytes(m.Down(0)) {
		t.Errorf("node 0 sent %v and received %v", sum(node.Out), sum(node.In))
	}
	if m.Links() > 0 && (len(node.Routes) == 0 || m.From(node.Routes[0]) != 0) {
		t.Errorf("the routes of node 0 are %v", node.Routes)
	}
	for l := range topology.Link(min(m.Links(), 4)) {
		probe := timeline.ProbeLink(s.run, l)
		link, listed := probe.Reading(s.watch(t, probe)), units.Bytes(0)
		for _, p := range link.Passages.Items {
			listed += p.Here
		}
		if want := whole.Bytes(topology.Arc(l)); sum(link.Out) != want || listed != want {
			t.Errorf("%s carried %v, but its chart has %v and its list %v", m.LinkName(l), want, sum(link.Out), listed)
		}
	}
}

func TestProbesAgreeWithTheMap(t *testing.T) {
	eachSubject(t, checkProbes)
	eachCrowdedSubject(t, checkProbes)
}

func TestTwoLevelAllreduceHasAFrameForEachPhase(t *testing.T) {
	s := newSubject(t, "topology.geometry=2x2 workload.algorithm=smp_rsag_lr workload.ppn=4")
	frames := s.frames(t, timeline.ByPhase, timeline.DefaultCells).List
	for i, name := range []string{"reduce in node", "reduce-scatter", "allgather", "bcast in node"} {
		if f := frames[i]; f.Name != name || f.Messages != 12 || (f.InNode == 12) != strings.HasSuffix(name, "in node") {
			t.Errorf("frame %d is %+v, want the 12 messages of %q", i, f, name)
		}
	}
}
