package mappanel

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/observe/export"
	"github.com/toruscope/toruscope/engine/observe/timeline"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
	"github.com/toruscope/toruscope/site/figure/netmap"
	"github.com/toruscope/toruscope/site/figure/view"
)

var formats = []export.Format{export.LinksCSV}

// The names of the two figures.
const flatName, solidName = "map", "map-3d"

// Panel is the Map tab.
type Panel struct {
	App *app.App

	settings machineSettings
	more     bool // the rarer settings are on show
	player   Player
	detail   Detail

	flat, solid *netmap.Map // nil when not on show

	run        view.Seen[*app.Run]
	experiment app.ExperimentID
	machine    string // with the experiment, what the viewpoints and the selection belong to
	drawn      view.Seen[drawing]
	ranged     view.Seen[drawing]
	low        float64 // of the frames' one scale
	high       float64
}

// drawing is all that the maps depend on.
type drawing struct {
	run      *app.Run
	metric   netmap.Metric
	layout   string
	plane    [2]int
	filter   netmap.Filter
	log      bool
	frames   *timeline.Frames
	frame    int
	selected figure.Target
	reading  *timeline.Reading
}

// Compute runs before each build.
func (c *Panel) Compute() {
	a := c.App
	if a.Run == nil {
		return
	}
	if c.run.Changed(a.Run) {
		c.adopt(a.Run.Result.Machine)
	}
	c.player.update(a)
	c.detail.update(a)
	d := drawing{
		run: a.Run, metric: netmap.Metrics[Metric.Index(a)], log: Scale.Index(a) == 1,
		layout: c.settings.layout.Options[c.settings.layout.Index(a)].Value,
		plane:  c.settings.planes[c.settings.plane.Index(a)], filter: c.settings.filters[c.settings.filter.Index(a)],
		frames: c.player.frames(), frame: c.player.frame, selected: c.detail.target, reading: c.detail.reading.Value,
	}
	if c.drawn.Changed(d) {
		c.draw(d)
	}
	c.detail.describe(cmp.Or(c.flat, c.solid), d.frames != nil)
}

// adopt starts on a new run. The point of view and the selection outlive an edit, unless it changes the machine.
func (c *Panel) adopt(m *topology.Machine) {
	c.settings, c.flat, c.solid = settingsOf(m, c.App.Embedded()), nil, nil
	if c.experiment == c.App.Experiment() && c.machine != m.Describe() {
		view.SetViewpoint(c.App, flatName, figure.Viewpoint{})
		view.SetViewpoint(c.App, solidName, figure.Viewpoint{})
		c.pick(figure.Target{})
	}
	c.experiment, c.machine = c.App.Run.Experiment, m.Describe()
}

// showsMore keeps the first screen calm, but never hides a setting that is in use.
func (c *Panel) showsMore() bool {
	a := c.App
	c.more = c.more || c.settings.filter.Index(a)+c.settings.plane.Index(a)+Scale.Index(a) > 0
	return c.more
}

func (c *Panel) showMore() {
	c.more = true
	c.App.Host.Window.Focus(c.settings.filter.Key) // the button is about to go
}

func (c *Panel) pick(t figure.Target) { view.Select(c.App, pickKey, t) }

func (c *Panel) click(t figure.Target) {
	c.pick(t)
	c.App.Host.Window.Reveal("map-selection")
}

func (c *Panel) draw(d drawing) {
	o := netmap.Options{Load: LoadOf(c.App, d.run), Plane: d.plane, Filter: d.filter, Log: d.log, Overlay: netmap.Overlay{Selected: d.selected}}
	if d.reading != nil {
		o.Overlay.Route = d.reading.Routes
	}
	if d.layout == matrix {
		o.View = netmap.Matrix
	}
	if d.frames != nil {
		c.showFrame(&o, d)
	}
	redraw := func(old *netmap.Map, wanted bool) *netmap.Map {
		switch {
		case !wanted:
			return nil
		case old == nil:
			return netmap.New(d.run.Result.Machine, o)
		}
		return old.With(o)
	}
	c.flat = redraw(c.flat, d.layout != solid)
	o.View = netmap.Solid
	c.solid = redraw(c.solid, d.layout == solid || d.layout == both)
}

// showFrame turns the options of a whole run into those of one frame, on a scale that all frames share.
func (c *Panel) showFrame(o *netmap.Options, d drawing) {
	load, whole := o.Load, d.run.Result.Load()
	if c.ranged.Changed(drawing{metric: d.metric, layout: d.layout, filter: d.filter, frames: d.frames}) {
		if load.Load = d.frames.Peaks(whole); load.Metric == netmap.Utilisation {
			load.Load = d.frames.PeakUtilisation(whole)
		}
		c.low, c.high = netmap.New(whole.Machine, *o).Range()
	}
	load.Load = d.frames.Load(whole, d.frame)
	o.Min, o.Max, o.Caption = min(c.low, c.high/1000), c.high, frameName(d.frames.List[d.frame])
	if notes := d.frames.Notes; len(notes) > 0 {
		o.Caveats = figure.Caveats{view.Notes(notes)}
	}
}

// Still returns the map as the data URL of an image, for readers of an embed who have no scripts.
func (c *Panel) Still() string {
	if c.Compute(); c.App.Run == nil {
		return ""
	}
	return view.Still(c.App, cmp.Or(c.flat, c.solid))
}
