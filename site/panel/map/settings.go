package mappanel

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure/netmap"
	"github.com/toruscope/toruscope/site/figure/view"
)

// options pairs values with texts.
func options(words ...string) (all []view.Option) {
	for i := 0; i < len(words); i += 2 {
		all = append(all, view.Option{Value: words[i], Text: words[i+1]})
	}
	return all
}

// The settings that every map of a run follows. Metric's options are in the order of netmap.Metrics.
var (
	Metric = view.Setting{Key: "map.metric", Label: "Colour by", Options: options("bytes", "Bytes", "utilisation", "Utilisation", "queue", "Queueing")}
	Scale  = view.Setting{Key: "map.scale", Label: "Scale", Options: options("linear", "Linear", "log", "Log")}
)

// period's options after the first are in the order of timeline.Cut.
var period = view.Setting{Key: "map.time", Label: "Show", Options: options("whole", "Whole run", "time", "Over time", "step", "By step", "phase", "By phase")}

const (
	frameKey = "map.frame"
	pickKey  = "map.pick"
)

// The values of the layout setting.
const (
	flat   = "flat"
	solid  = "3d"
	both   = "both"
	matrix = "matrix"
)

// machineSettings are those whose options depend on the machine.
type machineSettings struct {
	layout, plane, filter view.Setting
	planes                [][2]int
	filters               []netmap.Filter
}

// fewSlices reports whether a machine's slices make one low row, which would leave most of a screen empty.
func fewSlices(m *topology.Machine) bool {
	return len(netmap.Planes(m)) == 3 && slices.Max(m.Grid.Shape) <= 4
}

func settingsOf(m *topology.Machine, embedded bool) machineSettings {
	s := machineSettings{
		layout:  view.Setting{Key: "map.view", Label: "View", Options: options(flat, "Layout", matrix, "Matrix")},
		plane:   view.Setting{Key: "map.plane", Label: "Slices", Options: options("auto", "Longest sides")},
		filter:  view.Setting{Key: "map.links", Label: "Links"},
		planes:  append([][2]int{{}}, netmap.Planes(m)...),
		filters: netmap.Filters(m),
	}
	switch {
	case m.Switches() == 1:
		s.layout.Options = s.layout.Options[:1]
	case netmap.OnlyMatrix(m):
		s.layout.Options = s.layout.Options[1:]
	case m.Grid != nil:
		s.layout.Options = options(flat, "Flat", solid, "3-D", both, "Both")
		if fewSlices(m) && !embedded {
			s.layout.Default = len(s.layout.Options) - 1
		}
	}
	for _, p := range s.planes[1:] {
		name := netmap.AxisName(m, p[0]) + "-" + netmap.AxisName(m, p[1])
		s.plane.Options = append(s.plane.Options, view.Option{Value: strings.ToLower(name), Text: name + " planes"})
	}
	for _, f := range s.filters {
		s.filter.Options = append(s.filter.Options, view.Option{Value: f.Key(m), Text: f.Name(m)})
	}
	return s
}

// LoadOf returns the traffic of a whole run, in the chosen metric.
func LoadOf(a *app.App, run *app.Run) *netmap.Load {
	return &netmap.Load{Load: run.Result.Load(), Metric: netmap.Metrics[Metric.Index(a)]}
}
