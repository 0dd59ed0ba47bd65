// Package paje writes a run as a Paje trace, which pj_dump and ViTE read.
//
// Each rank is a container whose state is the name of its phase, and each MPI message is one link,
// from its posting to the end of its receive. Types are named as in SimGrid's traces.
package paje

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/toruscope/toruscope/engine/observe/timeline"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// kind is the number of an event in the file.
type kind uint8

const (
	createContainer  kind = 6
	destroyContainer kind = 7
	setState         kind = 11
	startLink        kind = 15
	endLink          kind = 16
)

var definitions = []struct {
	kind         kind
	name, fields string
}{
	{0, "DefineContainerType", "Alias string,Type string,Name string"},
	{2, "DefineStateType", "Alias string,Type string,Name string"},
	{4, "DefineLinkType", "Alias string,Type string,StartContainerType string,EndContainerType string,Name string"},
	{5, "DefineEntityValue", "Alias string,Type string,Name string,Color color"},
	{createContainer, "CreateContainer", "Time date,Alias string,Type string,Container string,Name string"},
	{destroyContainer, "DestroyContainer", "Time date,Type string,Name string"},
	{setState, "SetState", "Time date,Type string,Container string,Value string"},
	{startLink, "StartLink", "Time date,Type string,Container string,Value string,StartContainer string,Key string,Size double"},
	{endLink, "EndLink", "Time date,Type string,Container string,Value string,EndContainer string,Key string"},
}

// The aliases are R for ranks, S for states, L for links, r0, r1, ... for each rank and s1, s2, ... for each state.
const types = `0 R 0 MPI
2 S R MPI_STATE
4 L 0 R R MPI_LINK
`

var colors = [...]string{"0 0.45 0.7", "0.9 0.62 0", "0 0.62 0.45", "0.8 0.47 0.65", "0.34 0.71 0.91", "0.84 0.37 0"}

type event struct {
	at     units.Time
	number int64 // of a message or a state
	bytes  units.Bytes
	rank   program.Rank
	kind   kind
}

// Writer is an observer that streams a trace. Time never decreases in a Paje file, but ranks run ahead
// of each other, so it holds events back until the simulation has passed them.
type Writer struct {
	timeline.Mail
	out     *bufio.Writer
	line    []byte
	pending []event
	sortAt  int              // the length of pending at which to write some of it
	states  map[string]int64 // by name
	current []int64          // state, by rank
}

const minBatch = 1 << 12

// NewWriter starts the trace of a run with so many ranks.
func NewWriter(out io.Writer, ranks int) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 1<<16), sortAt: minBatch, states: map[string]int64{}, current: make([]int64, ranks)}
	w.Deliver = func(m timeline.Message) {
		w.pending = append(w.pending, event{at: m.Received, kind: endLink, rank: m.Dst, number: m.Number})
	}
	for _, d := range definitions {
		w.printf("%%EventDef Paje%s %d\n%%  %s\n%%EndEventDef\n", d.name, d.kind, strings.ReplaceAll(d.fields, ",", "\n%  "))
	}
	w.printf(types)
	for r := range ranks {
		w.printf("%d 0 r%d R 0 rank-%[2]d\n", createContainer, r)
	}
	return w
}

func (w *Writer) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(w.out, format, args...) // the writer keeps its error for Close
}

// Step implements sim.Observer.
func (w *Writer) Step(r program.Rank, at units.Time, s *program.Step) {
	name := timeline.PhaseName(s)
	state, known := w.states[name]
	if !known {
		state = int64(len(w.states) + 1)
		w.states[name] = state
		w.printf("5 s%d S \"%s\" \"%s\"\n", state, quotable(name), colors[int(state-1)%len(colors)])
	}
	if state != w.current[r] {
		w.current[r] = state
		w.pending = append(w.pending, event{at: at, kind: setState, rank: r, number: state})
	}
}

// quotable replaces what Paje cannot hold between quotes, since it has no escapes.
func quotable(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '"':
			return '\''
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, name)
}

// Posted implements sim.Observer.
func (w *Writer) Posted(m *sim.Message) {
	w.Mail.Posted(m)
	if !m.Launch {
		w.pending = append(w.pending, event{at: m.Posted, kind: startLink, rank: m.Src, number: m.Number, bytes: m.Bytes})
	}
}

// Finished implements sim.Observer. A rank's container ends when the rank does.
func (w *Writer) Finished(r program.Rank, at units.Time) {
	w.Mail.Finished(r, at)
	w.pending = append(w.pending, event{at: at, kind: destroyContainer, rank: r})
}

// Reached implements sim.Observer.
func (w *Writer) Reached(now units.Time) {
	if len(w.pending) >= w.sortAt {
		w.writeBefore(now)
		w.sortAt = max(minBatch, 2*len(w.pending))
	}
}

func (w *Writer) writeBefore(now units.Time) {
	stable.SortFunc(w.pending, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	n := 0
	for ; n < len(w.pending) && w.pending[n].at < now; n++ {
		w.write(w.pending[n])
	}
	w.pending = slices.Delete(w.pending, 0, n)
}

func (w *Writer) write(e event) {
	b := strconv.AppendInt(w.line[:0], int64(e.kind), 10)
	b = timeline.AppendNanoseconds(append(b, ' '), e.at, 9)
	number := func(prefix string, n int64) { b = strconv.AppendInt(append(b, prefix...), n, 10) }
	switch e.kind {
	case setState:
		number(" S r", int64(e.rank))
		number(" s", e.number)
	case startLink, endLink:
		number(" L 0 PTP r", int64(e.rank))
		number(" ", e.number)
		if e.kind == startLink {
			number(" ", int64(e.bytes))
		}
	default:
		number(" R r", int64(e.rank))
	}
	b = append(b, '\n')
	w.line = b
	_, _ = w.out.Write(w.line) // the writer keeps its error for Close
}

// Close ends the trace. A message that nobody received gets a link to the end of the run, so that every link is paired.
func (w *Writer) Close() error {
	w.Flush()
	w.writeBefore(w.End() + 1)
	return w.out.Flush()
}
