// Package tune is the tab that finds a library's best choice for each size, and offers it as that library's settings.
package tune

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/study/tune"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
	"github.com/toruscope/toruscope/site/figure/chart"
	"github.com/toruscope/toruscope/site/job"
)

// The keys of the view state.
const (
	libraryKey    = "tune.library"
	collectiveKey = "tune.collective"
	sizesKey      = "tune.sizes"
)

var libraries = []tune.Library{tune.UCC, tune.OpenMPI}

// Panel is the tab.
type Panel struct {
	App *app.App

	study        app.Study
	plan         job.Slot[*tune.Plan]
	runs         job.Batch
	measurements []tune.Measurement

	report *tune.Report
	files  []tune.File // only of a finished tuning
	chart  *chart.Chart
	rows   [][]tune.Row // as the chart's series
}

func (c *Panel) library() tune.Library {
	if c.App.View(libraryKey) == string(tune.OpenMPI) {
		return tune.OpenMPI
	}
	return tune.UCC
}

func (c *Panel) collectives() []string { return append(c.library().Collectives(), "all") }

func (c *Panel) collective() string {
	configured, _ := collective.ParseCollective(app.Workload(c.App.Config).Collective)
	choices := c.collectives()
	return choices[max(slices.Index(choices, cmp.Or(c.App.View(collectiveKey), configured)), 0)]
}

func (c *Panel) sizes() string { return cmp.Or(c.App.View(sizesKey), tune.DefaultSizes) }

func (c *Panel) start() {
	c.runs.Cancel()
	source := c.App.Source()
	c.plan.Done = func() {
		if c.plan.Err == nil {
			c.spread(source, c.plan.Value)
		}
	}
	request := tune.Request{Library: string(c.library()), Collectives: c.collective(), Sizes: c.sizes()}
	job.PlanTuning.Into(&c.plan, c.App.Jobs, job.With[tune.Request]{Source: source, Value: request})
}

func (c *Panel) spread(source job.Source, plan *tune.Plan) {
	c.study, c.measurements, c.report, c.files = app.Study{Source: source}, nil, nil, nil
	var points []job.With[tune.Point]
	for _, p := range plan.Points {
		points = append(points, job.With[tune.Point]{Source: source, Value: p})
	}
	job.Tune.Spread(&c.runs, c.App.Batch, points, func(m tune.Measurement) {
		c.measurements = append(c.measurements, m)
		c.report = plan.Report(c.measurements)
		c.draw()
		if len(c.measurements) == len(points) {
			c.files, c.runs.Err = c.report.Files(tune.OMPIRules)
		}
	})
}

// draw plots each collective's tuned times over its default ones.
func (c *Panel) draw() {
	c.rows, c.chart = nil, &chart.Chart{
		Name: "Tuned and default time by size",
		X:    figure.Axis{Label: "size", Unit: figure.Bytes, Log: true}, Y: figure.Axis{Label: "time", Unit: figure.Seconds, Log: true},
	}
	for i, row := range c.report.Rows {
		if i == 0 || row.Collective != c.report.Rows[i-1].Collective {
			hue := len(c.rows)
			c.rows = append(c.rows, nil)
			c.chart.Series = append(c.chart.Series,
				chart.Series{Name: row.Collective + ", tuned", Style: chart.LineAndDots, Hue: hue},
				chart.Series{Name: row.Collective + ", default", Style: chart.Dashed, Hue: hue})
		}
		last := len(c.rows) - 1
		c.rows[last] = append(c.rows[last], row)
		for j, t := range []tune.Trial{row.Trial, row.Default} {
			series := &c.chart.Series[2*last+j]
			series.Points = append(series.Points, chart.Point{X: float64(row.Size), Y: t.Seconds, Detail: t.String()})
		}
	}
}

func (c *Panel) open(target figure.Target) {
	cfg, err := c.study.Source.Load()
	if err != nil {
		return // it has just been tuned, so it loads
	}
	row := c.rows[target.Group/2][target.Index]
	if target.Group%2 == 1 {
		row.Choice = tune.Untuned()
	}
	c.study.Open(c.App, row.Overrides(cfg, row.Choice))
}

func (c *Panel) cells(i int) []string { return c.report.Rows[i].Cells() }
