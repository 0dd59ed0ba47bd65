package compare

import (
	"cmp"

	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
	"github.com/toruscope/toruscope/site/figure/netmap"
	"github.com/toruscope/toruscope/site/figure/view"
	mappanel "github.com/toruscope/toruscope/site/panel/map"
)

// Panel is the Compare tab.
type Panel struct {
	App *app.App

	drawn          view.Seen[drawing]
	sides          [2]side
	verdict        string
	lines, figures [][]string
}

type drawing struct {
	runs          [2]*app.Run
	metric, scale int
}

type side struct {
	name, heading string
	figure        *netmap.Map
	viewpoint     string // the name that it is kept under
}

var (
	lineColumns   = []string{"Key", "Pinned", "Current"}
	figureColumns = []string{"Quantity", "Pinned", "Current", "Change"}
)

func (c *Panel) ready() bool { return c.App.Pinned != nil && c.App.Run != nil }

// held says why a pinned run from a link or from storage has no result.
func held(s *app.Simulation) string {
	if hold, _ := s.Held(); hold == app.Asking {
		return "The pinned run would take long to simulate, so it has not been started."
	}
	return "The pinned run has no result."
}

func (c *Panel) line(i int) []string { return c.lines[i] }

func (c *Panel) result(i int) []string { return c.figures[i] }

// Compute runs before each build.
func (c *Panel) Compute() {
	a := c.App
	d := drawing{[2]*app.Run{a.Pinned, a.Run}, mappanel.Metric.Index(a), mappanel.Scale.Index(a)}
	if !c.drawn.Changed(d) {
		return
	}
	if c.sides = [2]side{}; !c.ready() {
		return
	}
	c.draw(d)
	c.verdict = verdict(a.Pinned, a.Run)
	c.lines, c.figures = differences(a.Pinned, a.Run), figures(&a.Pinned.Result.Summary, &a.Run.Result.Summary)
}

// draw makes both maps twice: once to find their ranges, and then on the scale that holds both.
func (c *Panel) draw(d drawing) {
	var options [2]netmap.Options
	var low, high float64
	for i, run := range d.runs {
		options[i] = netmap.Options{Load: mappanel.LoadOf(c.App, run), Log: d.scale == 1}
		c.sides[i].figure = netmap.New(run.Result.Machine, options[i])
		least, most := c.sides[i].figure.Range()
		low, high = min(cmp.Or(low, least), cmp.Or(least, low)), max(high, most)
	}
	for i, run := range d.runs {
		s, summary := &c.sides[i], &run.Result.Summary
		options[i].Min, options[i].Max = low, high
		s.figure, s.name = s.figure.With(options[i]), [...]string{"pinned", "current"}[i]
		s.heading = [...]string{"Pinned: ", "Current: "}[i] + figure.Seconds.Format(summary.Seconds) + ", " + cmp.Or(summary.Algorithm, summary.Collective)
		if summary.Machine == d.runs[0].Result.Summary.Machine {
			s.viewpoint = c.sides[0].name // maps of one machine move together
		}
	}
}
