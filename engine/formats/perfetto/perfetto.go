// Package perfetto writes a run in the JSON trace event format, which ui.perfetto.dev opens.
//
// A node is a process and a rank is a thread. A rank's phases are slices, with its waits and its
// busy times inside them. Each MPI message is one flow, from a "send" mark to a "receive" mark.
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
	phases []phase           // by rank
	quoted map[string]string // names, as JSON
	events int64
}

// phase is the one that a rank is in.
type phase struct {
	name  string
	since units.Time
}

// NewWriter starts the trace of a run whose ranks are on the given nodes of m.
func NewWriter(out io.Writer, m *topology.Machine, nodeOf []topology.Node) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 1<<16), nodeOf: nodeOf, phases: make([]phase, len(nodeOf)), quoted: map[string]string{}}
	w.Deliver = w.message
	_, _ = w.out.WriteString(`{"displayTimeUnit":"ns","traceEvents":[`) // the writer keeps its error for Close
	named := make([]bool, m.Nodes())
	for r, node := range nodeOf {
		if !named[node] {
			named[node] = true
			w.begin("M", "process_name", program.Rank(r)).text(`,"args":{"name":` + quote(m.NodeName(node)) + "}").end()
		}
		w.begin("M", "thread_name", program.Rank(r)).number(`,"args":{"name":"rank `, int64(r)).text(`"}`).end()
	}
	return w
}

func quote(name string) string {
	text, _ := json.Marshal(name) // a string cannot fail
	return string(text)
}

// begin starts the line of an event. Viewers take ids of 0 for the idle process, so they count from 1.
func (w *Writer) begin(kind, name string, r program.Rank) *Writer {
	w.line = w.line[:0]
	if w.events > 0 {
		w.text(",")
	}
	w.events++
	if w.quoted[name] == "" {
		w.quoted[name] = quote(name)
	}
	w.text("\n{\"ph\":\"").text(kind).text(`","name":`).text(w.quoted[name])
	return w.number(`,"pid":`, int64(w.nodeOf[r])+1).number(`,"tid":`, int64(r)+1)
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
func (w *Writer) slice(name string, r program.Rank, from, to units.Time) *Writer {
	return w.begin("X", name, r).time(`,"ts":`, from).time(`,"dur":`, timeline.Round(to)-timeline.Round(from))
}

// Step implements sim.Observer.
func (w *Writer) Step(r program.Rank, at units.Time, s *program.Step) {
	if name := timeline.PhaseName(s); name != w.phases[r].name {
		w.endPhase(r, at)
		w.phases[r] = phase{name, at}
	}
}

func (w *Writer) endPhase(r program.Rank, at units.Time) {
	if p := w.phases[r]; p.name != "" {
		w.slice(p.name, r, p.since, at).text(`,"cat":"phase"`).end()
	}
}

// Busy implements sim.Observer.
func (w *Writer) Busy(r program.Rank, from, to units.Time, cause network.Cause) {
	w.slice(string(cause), r, from, to).text(`,"cat":"busy"`).end()
}

// Woke implements sim.Observer.
func (w *Writer) Woke(r program.Rank, idleFrom units.Time, by *sim.Transfer) {
	w.slice("wait", r, idleFrom, by.End).text(`,"cat":"wait"`).end()
}

// Finished implements sim.Observer.
func (w *Writer) Finished(r program.Rank, at units.Time) {
	w.Mail.Finished(r, at)
	w.endPhase(r, at)
}

func (w *Writer) message(m timeline.Message) {
	w.slice("send", m.Src, m.Posted, m.Posted).number(`,"cat":"mpi","args":{"to":`, int64(m.Dst)).
		number(`,"bytes":`, int64(m.Bytes)).text(`,"network":"`).text(string(m.Network.Name())).text(`"}`).end()
	w.begin("s", "message", m.Src).time(`,"ts":`, m.Posted).number(`,"cat":"mpi","id":`, m.Number+1).end()
	name := "receive"
	if m.Unreceived {
		name = "never received"
	}
	w.slice(name, m.Dst, m.Received, m.Received).number(`,"cat":"mpi","args":{"from":`, int64(m.Src)).text("}").end()
	w.begin("f", "message", m.Dst).time(`,"ts":`, m.Received).number(`,"cat":"mpi","bp":"e","id":`, m.Number+1).end()
}

// Close ends the trace. A message that nobody received gets a flow to the end of the run, so that every flow is paired.
func (w *Writer) Close() error {
	w.Flush()
	_, _ = w.out.WriteString("\n]}\n")
	return w.out.Flush()
}
