// Package sweep is the tab that runs an experiment over sizes, algorithms, radices and any other keys.
package sweep

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/study/sweep"
	"github.com/toruscope/toruscope/engine/support/words"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/site/widget"
)

// field is one of the inputs. Its text is view state, so a link holds the sweep too.
type field struct{ id, label, key, usual, hint string }

const routerKey = "switch.router.name"

// The fields, for calls and for a load.
var callFields = []field{
	{"sizes", "Sizes", sweep.SizeKey, "16..1MiB*4", "as in the config"},
	{"algorithms", "Algorithms", sweep.AlgorithmKey, "all", "as in the config"},
	{"radices", "Radices", sweep.RadixKey, "2,4,8", "as in the config"},
	{"keys", "Other keys", "", "", "switch.link.latency=50ns..400ns; …"},
}

var loadFields = []field{
	{"loads", "Loads", sweep.LoadKey, sweep.UsualLoads, "as in the config"},
	{"routers", "Routers", routerKey, "", "minimal,valiant,ugal"},
	{"keys", "Other keys", "", "", "workload.pattern=uniform,tornado; …"},
}

// seedFields are for an experiment that draws at random, of which one run says little.
var seedFields = []field{
	{"seeds", "Seeds", sweep.SeedKey, "1..30", "as in the config"},
	{"algorithms", "Algorithms", sweep.AlgorithmKey, "", "as in the config"},
	{"sizes", "Sizes", sweep.SizeKey, "", "as in the config"},
	{"keys", "Other keys", "", "", "node.noise.synchronized=false,true; …"},
}

// cleared stands in the view state for a field that was emptied, since an empty value there means the usual one.
const cleared = "-"

// Panel is the tab.
type Panel struct {
	App *app.App

	study    app.Study
	asked    job.Source // of the plan
	plan     job.Slot[*sweep.Sweep]
	runs     job.Batch
	table    *sweep.Table
	drawn    int       // how many rows the figures hold
	chart    *rowChart // of times, or of latencies
	winners  *winnerMap
	accepted *rowChart
	spreads  []sweep.Distribution // nil unless seeds vary
	seen     app.ExperimentID     // the last that Compute has met
}

func (c *Panel) openLoop() bool { return app.OpenLoop(c.App.Written) }

func (c *Panel) drawsAtRandom() bool {
	cfg := c.App.Written
	return cfg != nil && (cfg.SeedsMachine() || app.Workload(cfg).Skew > 1)
}

func (c *Panel) fields() []field {
	if c.openLoop() {
		return loadFields
	}
	if c.drawsAtRandom() {
		return seedFields
	}
	return callFields
}

func (c *Panel) help() string {
	if c.openLoop() {
		return "Lists have commas, and a range is 0.1..1+0.1. A load is what each node offers, as a fraction of a link's bandwidth."
	}
	return "Lists have commas. Ranges are 8..1MiB, 8..1MiB*4 or 2..16+2. Among algorithms, all is every pattern, and ucc:all one library's."
}

func (c *Panel) invitation() string {
	if c.openLoop() {
		return "Run the sweep to see how latency grows with load, and where the network saturates."
	}
	if c.drawsAtRandom() {
		return "This experiment draws at random. Run the sweep to see how its time varies from seed to seed."
	}
	return "Run the sweep to see which algorithm and radix is fastest at each size on this machine."
}

func (c *Panel) text(f field) string {
	text := c.App.View("sweep." + f.id)
	w := app.Workload(c.App.Written)
	_, isCollective := collective.ParseCollective(w.Collective)
	isOneCall := w.File == "" && w.Sequence == "" && app.Application(c.App.Written) == ""
	if usualApplies := f.key == sweep.SeedKey || isOneCall && (isCollective || f.key == sweep.SizeKey || f.key == sweep.LoadKey); text == cleared || text == "" && !usualApplies {
		return ""
	}
	return cmp.Or(text, f.usual)
}

func (c *Panel) edit(f field, text string) {
	c.App.SetView("sweep."+f.id, cmp.Or(strings.TrimSpace(text), cleared))
}

// axes returns the fields as "key=values", the other keys first so that they vary slowest.
func (c *Panel) axes() (axes []string) {
	fields := c.fields()
	last := len(fields) - 1
	for _, f := range slices.Concat(fields[last:], fields[1:last], fields[:1]) {
		for text := range strings.SplitSeq(c.text(f), ";") {
			if text = strings.TrimSpace(text); text != "" {
				axes = append(axes, strings.TrimPrefix(f.key+"="+text, "="))
			}
		}
	}
	return axes
}

func (c *Panel) start() {
	c.runs.Cancel()
	study := c.App.NewStudy()
	c.asked = study.Source
	c.plan.Done = func() {
		if c.plan.Err == nil {
			c.spread(study, c.plan.Value)
		}
	}
	job.PlanSweep.Into(&c.plan, c.App.Jobs, job.With[[]string]{Source: study.Source, Value: c.axes()})
}

// spread runs the points that are not done. Large sweeps go out in parts of several points, to keep the jobs few:
// each costs a message and reads the config, which is more than a small run.
func (c *Panel) spread(study app.Study, s *sweep.Sweep) {
	const mostJobs = 200
	if c.table == nil || c.table.ID != s.ID {
		c.table, c.drawn = s.NewTable(), -1
	}
	c.study = study
	var parts []job.With[sweep.Sweep]
	left := slices.DeleteFunc(s.Points, c.table.Has)
	for points := range slices.Chunk(left, 1+len(left)/mostJobs) {
		parts = append(parts, job.With[sweep.Sweep]{Source: study.Source, Value: sweep.Sweep{Keys: s.Keys, Points: points}})
	}
	job.RunSweep.Spread(&c.runs, c.App.Batch, parts, func(rows []sweep.Row) {
		for _, row := range rows {
			c.table.Add(row)
		}
	})
}

// Compute redraws when rows have arrived: at every one while they are few, and then at every twentieth part.
func (c *Panel) Compute() {
	if c.seen != c.App.Experiment() {
		if c.seen = c.App.Experiment(); c.isPresetsOwn() {
			c.start()
		}
	}
	if !c.asked.Equal(c.App.Source()) {
		c.plan.Err = nil // it was about another text
	}
	if c.table == nil {
		return
	}
	if n := len(c.table.Rows); n != c.drawn && (n > c.drawn+c.drawn/20 || !c.runs.Running()) {
		c.drawn = n
		c.draw()
	}
}

// isPresetsOwn says whether the sweep is one that a preset opens on. Only those start unasked, since they are known to be quick.
func (c *Panel) isPresetsOwn() bool {
	preset := c.App.Preset()
	return preset.View[app.TabKey] == "sweep" && preset.Text == c.App.Source().Text &&
		!slices.ContainsFunc(c.fields(), func(f field) bool { return c.App.View("sweep."+f.id) != preset.View["sweep."+f.id] })
}

func (c *Panel) draw() {
	c.winners, c.accepted, c.spreads = nil, nil, c.table.Distributions()
	switch {
	case c.table.OpenLoop:
		c.chart, c.accepted = newLoadCharts(c.table)
	case c.spreads != nil:
		c.chart = newDistributionChart(c.table, c.spreads)
	default:
		c.chart, c.winners = newTimeChart(c.table), newWinnerMap(c.table)
	}
}

func (c *Panel) status() string {
	done, all := len(c.table.Rows), c.table.Points
	switch {
	case c.runs.Running():
		return fmt.Sprintf("%s of %s", widget.Count(done), widget.Counted(all, "run"))
	case done < all:
		return fmt.Sprintf("Stopped after %s of %s. Run the sweep again to go on.", widget.Count(done), widget.Counted(all, "run"))
	case c.table.OpenLoop || c.spreads != nil:
		return widget.Counted(all, "run") + ". Click a point to open that run."
	}
	return widget.Counted(all, "run") + ". Click a point or a cell to open that run."
}

// failures describes the points that have no time.
func (c *Panel) failures() string {
	count, first := 0, ""
	for _, row := range c.table.Rows {
		if row.Error != "" {
			if count++; count == 1 {
				first = c.table.Label(row) + ": " + strings.TrimPrefix(row.Error, sweep.Refused)
			}
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%s gave no time. The first: %s", widget.Counted(count, "run"), first)
}

// flat names the keys whose values all gave the same times.
func (c *Panel) flat() string {
	if keys := c.table.Flat(); keys != nil {
		return "No time changed with " + words.Or(keys) + "."
	}
	return ""
}

func (c *Panel) columns() []string {
	if c.table.OpenLoop {
		return slices.Concat(c.table.Keys, loadColumns)
	}
	return append(slices.Clone(c.table.Keys), "Max", "Avg", "Min", "Notes")
}

func (c *Panel) cells(i int) []string {
	row := c.table.Rows[i]
	if row.Error != "" {
		return append(slices.Clone(row.Values), "", "", "", row.Error)
	}
	if row.LoadPoint != nil {
		return slices.Concat(row.Values, loadCells(row))
	}
	time := figure.Seconds.Format
	return append(slices.Clone(row.Values), time(row.Seconds), time(row.AvgSeconds), time(row.MinSeconds), row.Notes)
}

// openPoint serves both charts of a load, which have the same series.
func (c *Panel) openPoint(t figure.Target) {
	if points := c.chart.points[t.Group]; points != nil {
		c.open(points[t.Index])
	}
}

func (c *Panel) openCell(t figure.Target) { c.open(c.winners.points[t.Index]) }

// open also removes the knobs that the point's algorithm lacks.
func (c *Panel) open(p sweep.Point) {
	var overrides []string
	for i, key := range c.table.Keys {
		overrides = append(overrides, key+"="+p.Values[i])
	}
	c.study.Open(c.App, overrides)
}

type download struct {
	format            sweep.Format
	label, name, mime string
}

var downloads = []download{
	{sweep.OSU, "Download OSU tables", "sweep.txt", "text/plain"},
	{sweep.CSV, "CSV", "sweep.csv", "text/csv"},
	{sweep.JSON, "JSON", "sweep.json", "application/json"},
}

func (c *Panel) label(d download) string {
	if d.format == sweep.OSU && c.table.OpenLoop {
		return "Download tables"
	}
	return d.label
}

func (c *Panel) download(d download) {
	var file bytes.Buffer
	if err := c.table.Write(&file, d.format); err != nil {
		c.App.Notify(widget.Sentence(err.Error()))
		return
	}
	c.App.Download(d.name, d.mime, file.Bytes())
}
