package timeline_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/observe/timeline"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// subject is an experiment that has been run once, as it has when a view asks about it.
type subject struct {
	x      *engine.Experiment
	result *result.Result
	run    timeline.Run
}

func newSubject(t testing.TB, settings string, more ...string) subject {
	t.Helper()
	s := subject{x: enginetest.Prepare(t, enginetest.Text("", append(strings.Fields(settings), more...)...))}
	s.result = s.watch(t)
	s.run = timeline.Run{Machine: s.result.Machine, Ranks: len(s.result.NodeOf), Duration: slices.Max(s.result.RankTimes)}
	return s
}

func (s subject) watch(t testing.TB, observers ...sim.Observer) *result.Result {
	t.Helper()
	r, err := s.x.Run(t.Context(), engine.Options{Observers: observers})
	if err != nil {
		t.Fatal(err)
	}
	if s.result != nil && !slices.Equal(r.RankTimes, s.result.RankTimes) {
		t.Fatal("watching changed the run")
	}
	return r
}

func (s subject) record(t testing.TB, b timeline.Bounds) *timeline.Timeline {
	recorder := timeline.NewRecorder(s.run.Ranks, timeline.Window{To: s.run.Duration, End: program.Rank(s.run.Ranks)}, b)
	return recorder.Timeline(s.watch(t, recorder))
}

// eachSubject covers the three models with short, eager and rendezvous messages, in and between nodes.
func eachSubject(t *testing.T, test func(*testing.T, subject)) {
	for _, model := range []string{"logp", "pisces", "snappr", "sculpin", "flow"} {
		for _, workload := range []string{
			"workload.algorithm=smp_rsag_lr workload.ppn=3 workload.size=48KiB",
			"workload.collective=bcast workload.size=64",
			"workload.collective=alltoall workload.size=4KiB",
			"workload.algorithm=sst:default workload.size=1MiB",
		} {
			settings := "topology.geometry=4x3 switch.name=" + model + " " + workload
			t.Run(settings, func(t *testing.T) { test(t, newSubject(t, settings)) })
		}
	}
}

// checkSpans checks that each row covers its rank's time exactly, and returns the busy seconds of all.
func checkSpans(t *testing.T, s subject, tl *timeline.Timeline) (busy float64) {
	t.Helper()
	for row, spans := range tl.Rows {
		at := units.Time(0)
		for _, span := range spans {
			if span.From != at || span.To <= at {
				t.Fatalf("row %d: %+v follows %v", row, span, at)
			}
			at, busy = span.To, busy+float64(span.Busy)*(span.To-span.From).Seconds()
		}
		if want := s.result.RankTimes[row*tl.Stride]; at != want {
			t.Fatalf("row %d ends at %v, want %v", row, at, want)
		}
	}
	return busy
}

func TestTimelineIsComplete(t *testing.T) {
	eachSubject(t, func(t *testing.T, s subject) {
		tl := s.record(t, timeline.DefaultBounds())
		checkSpans(t, s, tl)
		var sum network.Traffic
		for _, m := range tl.Messages {
			inNode := s.result.NodeOf[m.Src] == s.result.NodeOf[m.Dst]
			if sum.Count(m.Bytes); m.Received < m.Posted || m.Network.Name() == "" || inNode != (m.Network.Name() == network.InNode) {
				t.Fatalf("message %+v", m)
			}
		}
		if want := s.result.Summary; sum.Messages != want.Messages || sum.Bytes != want.Bytes || len(tl.Notes) > 0 {
			t.Errorf("recorded %+v of %d messages, with notes %q", sum, want.Messages, tl.Notes)
		}
	})
}

// The path is critical if it has no slack: wherever it stays with a rank, that rank is busy.
func TestCriticalPathHasNoSlack(t *testing.T) {
	eachSubject(t, func(t *testing.T, s subject) {
		tl := s.record(t, timeline.DefaultBounds())
		rank, at := tl.Path[0].From, units.Time(0)
		for _, hop := range append(tl.Path, timeline.Hop{From: tl.Last, Transfer: timeline.Transfer{Start: s.run.Duration}}) {
			if hop.From != rank || hop.Start < at {
				t.Fatalf("%+v does not follow rank %d at %v", hop, rank, at)
			}
			for _, span := range tl.Rows[rank] {
				if min(span.To, hop.Start) > max(span.From, at) && span.Busy != 1 {
					t.Fatalf("the path waits with rank %d during %+v", rank, span)
				}
			}
			rank, at = hop.To, hop.End
		}
	})
}

func TestTwoLevelAllreduceNamesItsPhases(t *testing.T) {
	s := newSubject(t, "topology.geometry=2x2 workload.algorithm=smp_rsag_lr workload.ppn=4 node.proc.copy_bandwidth=unlimited")
	want := []string{"reduce in node", "reduce-scatter", "allgather", "bcast in node"}
	if got := s.record(t, timeline.DefaultBounds()).Phases; !slices.Equal(got, want) {
		t.Errorf("the timeline has phases %q, want %q", got, want)
	}
}

func TestTimelineAggregatesPastItsBounds(t *testing.T) {
	s := newSubject(t, "topology.geometry=6x6 workload.algorithm=ring")
	exact, bounds := s.record(t, timeline.DefaultBounds()), timeline.Bounds{Rows: 36, Spans: 400, Messages: 300, Hops: 500}
	rough := s.record(t, bounds)
	if got, want := checkSpans(t, s, rough), checkSpans(t, s, exact); math.Abs(got-want) > 1e-4*want {
		t.Errorf("merged spans are busy for %v s, want %v s", got, want)
	}
	spans := len(slices.Concat(rough.Rows...))
	if spans > bounds.Spans || len(rough.Messages) > bounds.Messages || len(rough.Messages) < bounds.Messages/4 || len(rough.Path) >= len(exact.Path) {
		t.Errorf("kept %d spans, %d messages and %d hops", spans, len(rough.Messages), len(rough.Path))
	}
	if rough.AllMessages != s.result.Summary.Messages {
		t.Errorf("the sample is said to be of %d messages, in a run of %d", rough.AllMessages, s.result.Summary.Messages)
	}
	for _, hop := range rough.Path {
		if !slices.Contains(exact.Path, hop) {
			t.Errorf("%+v is not on the critical path", hop)
		}
	}
	bounds.Rows = 10
	rough = s.record(t, bounds)
	if checkSpans(t, s, rough); len(rough.Rows) > 10 || len(rough.Notes) != 4 {
		t.Errorf("kept %d rows, with notes %q", len(rough.Rows), rough.Notes)
	}
}

func TestAStoppedRunHasNoCriticalPath(t *testing.T) {
	s := newSubject(t, "topology.geometry=4x4 workload.algorithm=ring stop_time=10us")
	if tl := s.record(t, timeline.DefaultBounds()); !tl.Stopped || len(tl.Path) > 0 || len(tl.Messages) == 0 {
		t.Errorf("%d messages, and the path %+v", len(tl.Messages), tl.Path)
	}
}

func TestALoadHasNoCriticalPath(t *testing.T) {
	s := newSubject(t, "topology.geometry=3x3 workload.load=0.1")
	if tl := s.record(t, timeline.DefaultBounds()); len(tl.Path) > 0 || len(tl.Messages) == 0 {
		t.Errorf("%d messages, and the path %+v", len(tl.Messages), tl.Path)
	}
}

func TestWindowKeepsOnlyItsPart(t *testing.T) {
	s := newSubject(t, "topology.geometry=4x4 workload.algorithm=ring")
	w := timeline.Window{From: s.run.Duration / 3, To: s.run.Duration / 2, First: 5, End: 8}
	recorder := timeline.NewRecorder(s.run.Ranks, w, timeline.DefaultBounds())
	part := recorder.Timeline(s.watch(t, recorder))
	want := slices.DeleteFunc(s.record(t, timeline.DefaultBounds()).Messages, func(m timeline.Message) bool {
		return m.Received < w.From || m.Posted > w.To || m.Dst < 5 || m.Src >= 8
	})
	if row := part.Rows[2]; len(part.Rows) != 3 || row[0].From != w.From || row[len(row)-1].To != w.To || len(want) == 0 ||
		!slices.Equal(part.Messages, want) || part.AllMessages != int64(len(want)) {
		t.Errorf("got %d rows and %d messages, want 3 and %d", len(part.Rows), len(part.Messages), len(want))
	}
}

func TestMailboxListsTheMessagesOfItsRank(t *testing.T) {
	eachSubject(t, func(t *testing.T, s subject) {
		mailbox := timeline.NewMailbox(1)
		s.watch(t, mailbox)
		want := slices.DeleteFunc(s.record(t, timeline.DefaultBounds()).Messages, func(m timeline.Message) bool { return m.Src != 1 && m.Dst != 1 })
		if got := mailbox.Messages(); len(want) == 0 || !slices.Equal(got.Items, want) {
			t.Errorf("rank 1 has %d messages, want %d", got.Total, len(want))
		}
	})
}

func BenchmarkRecorders(b *testing.B) {
	for name, settings := range map[string]string{
		"doubling-4096": "topology.geometry=16x16x16 switch.name=logp workload.algorithm=simgrid:rdb",
		"ring-512":      "topology.geometry=8x8x8 switch.name=logp workload.algorithm=ring",
	} {
		s := newSubject(b, settings)
		for recorder, record := range map[string]func(){
			"none":     func() { s.watch(b) },
			"timeline": func() { s.record(b, timeline.DefaultBounds()) },
			"time":     func() { s.frames(b, timeline.ByTime, timeline.DefaultCells) },
			"step":     func() { s.frames(b, timeline.ByStep, timeline.DefaultCells) },
		} {
			b.Run(name+"/"+recorder, func(b *testing.B) {
				for b.Loop() {
					record()
				}
			})
		}
	}
}
