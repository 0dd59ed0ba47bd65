// Package perfetto writes a run in the JSON trace event format, which ui.perfetto.dev opens.
//
// A node is a process and a rank is a thread. A rank's phases are slices, with its waits and its
// busy times inside them. Strands that run side by side have further threads, with their phases alone.
// Each MPI message is one flow, from a "send" mark to a "receive" mark.
package perfetto

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/observe/timeline"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/sim/network"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Writer is an observer that streams a trace.
type Writer struct {
	timeline.Mail
	out    *bufio.Writer
	line   []byte
	nodeOf []topology.Node
	phases map[thread]phase
	quoted map[string]string // names, as JSON
	events int64
}

// thread is a rank's own, which has the rank's number, or that of one of its strands.
type thread int64

func (w *Writer) threadOf(r program.Rank, s program.Stream) thread {
	return thread(s)*thread(len(w.nodeOf)) + thread(r)
}

// phase is the one that a thread is in.
type phase struct {
	name  string
	since units.Time
}

// NewWriter starts the trace of a run whose ranks are on the given nodes of m.
func NewWriter(out io.Writer, m *topology.Machine, nodeOf []topology.Node) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 1<<16), nodeOf: nodeOf, phases: map[thread]phase{}, quoted: map[string]string{}}
	w.Deliver = w.message
	_, _ = w.out.WriteString(`{"displayTimeUnit":"ns","traceEvents":[`) // the writer keeps its error for Close
	named := make([]bool, m.Nodes())
	for r, node := range nodeOf {
		if !named[node] {
			named[node] = true
			w.begin("M", "process_name", thread(r)).text(`,"args":{"name":` + quote(m.NodeName(node)) + "}").end()
		}
		w.begin("M", "thread_name", thread(r)).number(`,"args":{"name":"rank `, int64(r)).text(`"}`).end()
	}
	return w
}

func quote(name string) string {
	text, _ := json.Marshal(name) // a string cannot fail
	return string(text)
}

// begin starts the line of an event. Viewers take ids of 0 for the idle process, so they count from 1.
func (w *Writer) begin(kind, name string, t thread) *Writer {
	w.line = w.line[:0]
	if w.events > 0 {
		w.text(",")
	}
	w.events++
	if w.quoted[name] == "" {
		w.quoted[name] = quote(name)
	}
	w.text("\n{\"ph\":\"").text(kind).text(`","name":`).text(w.quoted[name])
	return w.number(`,"pid":`, int64(w.nodeOf[t%thread(len(w.nodeOf))])+1).number(`,"tid":`, int64(t)+1)
}

func (w *Writer) text(s string) *Writer {
	w.line = append(w.line, s...)
	return w
}

func (w *Writer) number(prefix string, n int64) *Writer {
	w.line = strconv.AppendInt(append(w.line, prefix...), n, 10)
	return w
}

func (w *Writer) time(prefix string, t units.Time) *Writer {
	w.line = timeline.AppendNanoseconds(append(w.line, prefix...), t, 3)
	return w
}

func (w *Writer) end() { _, _ = w.out.Write(w.text("}").line) }

// slice rounds both ends before it takes their difference, so that slices still nest.
func (w *Writer) slice(name string, t thread, from, to units.Time) *Writer {
	return w.begin("X", name, t).time(`,"ts":`, from).time(`,"dur":`, timeline.Round(to)-timeline.Round(from))
}

// Step implements sim.Observer.
func (w *Writer) Step(r program.Rank, at units.Time, s *program.Step) {
	t := w.threadOf(r, s.Stream)
	before, known := w.phases[t]
	if !known && s.Stream != 0 {
		w.begin("M", "thread_name", t).number(`,"args":{"name":"rank `, int64(r)).number(", strand ", int64(s.Stream)).text(`"}`).end()
	}
	if name := timeline.PhaseName(s); name != before.name {
		w.endPhase(t, at)
		w.phases[t] = phase{name, at}
	}
}

// Joined implements sim.Observer.
func (w *Writer) Joined(r program.Rank, at units.Time, s program.Stream) {
	w.endPhase(w.threadOf(r, s), at)
}

func (w *Writer) endPhase(t thread, at units.Time) {
	if p := w.phases[t]; p.name != "" {
		w.slice(p.name, t, p.since, at).text(`,"cat":"phase"`).end()
		w.phases[t] = phase{}
	}
}

// Busy implements sim.Observer.
func (w *Writer) Busy(r program.Rank, from, to units.Time, cause network.Cause) {
	w.slice(string(cause), thread(r), from, to).text(`,"cat":"busy"`).end()
}

// Woke implements sim.Observer.
func (w *Writer) Woke(r program.Rank, idleFrom units.Time, by *sim.Transfer) {
	w.slice("wait", thread(r), idleFrom, by.End).text(`,"cat":"wait"`).end()
}

// Finished implements sim.Observer.
func (w *Writer) Finished(r program.Rank, at units.Time) {
	w.Mail.Finished(r, at)
	w.endPhase(thread(r), at)
}

func (w *Writer) message(m timeline.Message) {
	w.slice("send", thread(m.Src), m.Posted, m.Posted).number(`,"cat":"mpi","args":{"to":`, int64(m.Dst)).
		number(`,"bytes":`, int64(m.Bytes)).text(`,"network":"`).text(string(m.Network.Name())).text(`"}`).end()
	w.begin("s", "message", thread(m.Src)).time(`,"ts":`, m.Posted).number(`,"cat":"mpi","id":`, m.Number+1).end()
	name := "receive"
	if m.Unreceived {
		name = "never received"
	}
	w.slice(name, thread(m.Dst), m.Received, m.Received).number(`,"cat":"mpi","args":{"from":`, int64(m.Src)).text("}").end()
	w.begin("f", "message", thread(m.Dst)).time(`,"ts":`, m.Received).number(`,"cat":"mpi","bp":"e","id":`, m.Number+1).end()
}

// Close ends the trace. A message that nobody received gets a flow to the end of the run, so that every flow is paired.
func (w *Writer) Close() error {
	w.Flush()
	_, _ = w.out.WriteString("\n]}\n")
	return w.out.Flush()
}
