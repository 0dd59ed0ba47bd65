package sweep

import (
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine/sim/openloop"
)

// UsualLoads are those of a load curve for which none are given.
const UsualLoads = "0.1..1+0.1"

// LoadPoint is what a run with a load measures.
type LoadPoint = openloop.Point

// acceptedColumn tells the files of load curves from the others.
const acceptedColumn = "accepted_load"

// load returns the zero point if the row has none.
func (r *Row) load() LoadPoint {
	if r.LoadPoint == nil {
		return LoadPoint{}
	}
	return *r.LoadPoint
}

// loadColumns follow the other columns, which so keep their places. It gives r a point of its own for them.
func (r *Row) loadColumns() []column {
	r.LoadPoint = new(r.load())
	return []column{
		{"offered_load", &r.Offered}, {acceptedColumn, &r.Accepted}, {"mean_latency_seconds", &r.MeanLatency}, {"p99_latency_seconds", &r.P99Latency},
		{"load_bound", (*optional)(&r.Bound)}, {"saturated", &r.Saturated},
	}
}

// curveHeading starts a load curve in the manner of OSU's tables.
func curveHeading(first Row, label string) string {
	text := fmt.Sprintf("\n# Load curve: %s, messages of %v\n", first.Collective, first.Size)
	text += strings.TrimSuffix(fmt.Sprintf("# %s: ranks=%d, %s", osuMark, first.Ranks, label), ", ") + "\n"
	if first.Bound > 0 {
		text += fmt.Sprintf("# Channel loads allow %.4g\n", first.Bound)
	}
	return text + fmt.Sprintf("%-10s%12s%20s%20s\n", "# Offered", "Accepted", "Avg Latency(us)", "P99 Latency(us)")
}

func curveLine(row Row) string {
	text := fmt.Sprintf("%-10.4g%12.4f%20.2f%20.2f", row.Offered, row.Accepted, row.MeanLatency*1e6, row.P99Latency*1e6)
	if row.Saturated {
		text += "  # saturated"
	}
	return text + "\n"
}
