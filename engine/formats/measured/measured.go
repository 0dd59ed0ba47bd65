// Package measured reads tables of times measured on real machines: the output of the OSU
// micro-benchmarks, of ucc_perftest and of nccl-tests, and CSV.
//
// All of them are a line of headings and then rows of numbers, so one reader serves. It finds the
// columns by their headings, takes what it can from the lines above, and passes over everything else.
package measured

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
)

// MaxRows is the limit on the rows of one file.
const MaxRows = 100_000

// The benchmarks that are not collectives.
const (
	PingPong  = "pingpong"  // half a round trip
	Bandwidth = "bandwidth" // osu_bw; its rows hold the time per message, which is size ÷ bandwidth
)

// Table is one series of times by size. What the file does not say is left zero.
type Table struct {
	File string
	Line int // of its first row

	Benchmark string // PingPong, Bandwidth, or a collective as the file spells it, in lower case
	Series    string // its own name, or that of its algorithm or column
	Algorithm string
	Radix     string
	Geometry  string
	Ranks     int
	Nodes     int
	Element   units.Bytes
	Device    bool // the buffers were in GPU memory
	// Whole says that sizes count the blocks of all ranks, in the collectives that have blocks.
	Whole bool
	// Slowest says that a row's Avg is the time of the whole call, not a mean over ranks.
	Slowest bool

	Rows []Row
}

// PointToPoint reports whether the table is of two ranks, as opposed to a collective.
func (t Table) PointToPoint() bool { return t.Benchmark == PingPong || t.Benchmark == Bandwidth }

// Row holds the times at one size, in seconds: the mean, least and greatest over ranks.
type Row struct {
	Bytes         units.Bytes
	Avg, Min, Max float64
}

// Parse returns the tables in a text from input.Read, and the lines of the rows that it left out for want of a time.
// Its errors are *diag.Diagnostic.
func Parse(name, text string) (tables []Table, untimed []int, err error) {
	r := reader{above: Table{File: name}}
	for line := range strings.Lines(text) {
		r.line++
		if err := r.read(unlabel(strings.TrimRight(line, "\n"))); err != nil {
			return nil, nil, diag.From(err).At(diag.Position{File: name, Line: r.line})
		}
	}
	switch {
	case r.headingLine == 0:
		return nil, nil, diag.Errorf(diag.Position{File: name}, "found no table of times").
			Advise(`include the line of headings, such as "# Size  Avg Latency(us)" or "bytes,avg_us"`)
	case len(r.tables) == 0:
		return nil, nil, diag.Errorf(diag.Position{File: name, Line: r.headingLine}, "these headings have no rows of times under them")
	}
	return r.tables, r.untimed, nil
}

// Detect reports whether a text holds a table of times, well formed or not.
func Detect(text string) bool {
	for line := range strings.Lines(text[:min(len(text), 1<<20)]) {
		if h := parseHeading(unlabel(strings.TrimRight(line, "\n"))); h != nil {
			return true
		}
	}
	return false
}

// unlabel removes the rank that mpirun --tag-output, mpiexec -l or srun -l put before a line.
func unlabel(line string) string {
	rest := strings.TrimLeft(line, " ")
	if _, after, ok := strings.Cut(rest, "]<stdout>:"); ok {
		return after
	}
	bracket := strings.HasPrefix(rest, "[")
	number := strings.TrimPrefix(rest, "[")
	after := strings.TrimLeft(number, "0123456789")
	if len(after) < len(number) && (bracket && strings.HasPrefix(after, "] ") || !bracket && strings.HasPrefix(after, ": ")) {
		return after[2:]
	}
	return line
}
