// Package calibrate is the tab that compares the experiment with measured times, and fits its keys to them.
package calibrate

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/study/calibrate"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/figure/chart"
	"github.com/toruscope/toruscope/site/figure/view"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/site/widget"
)

// The view state of the tab. The tables' texts are among the experiment's files.
const (
	studyKey = "calibrate.study"
	keysKey  = "calibrate.keys" // with commas between, or "none"; empty for those that the tables suit
	showKey  = "calibrate.show"
)

// maxUnasked is the most ranks for which a comparison starts by itself.
const maxUnasked = 128

var keyColumns = []string{"Key", "Was", "Fitted", "How well the data fix it"}

// Panel holds the measurements, the choice of keys, and the last comparison or fit.
type Panel struct {
	App *app.App

	pasted, problem string
	tables          []*table
	options         options
	fittable        []config.Key
	keys            []string

	seen view.Seen[state]
	slot job.Slot[*calibrate.Report]

	report        *calibrate.Report
	shown         view.Setting
	drawn         view.Seen[drawing]
	times, errors *chart.Chart
}

// state is all that a comparison depends on.
type state struct {
	config         *config.Config
	study          string
	slowest, whole int
}

// Compute compares again whenever the experiment or the measurements change. That drops a fit, which is then out of date.
func (c *Panel) Compute() {
	a := c.App
	if !a.Unvetted() && c.seen.Changed(state{a.Config, a.View(studyKey), readings[0].Index(a), readings[1].Index(a)}) {
		c.load()
		c.fittable = calibrate.Fittable(a.Config)
		c.chooseKeys()
		c.slot.Cancel()
		if c.slot.Value, c.slot.Err = nil, nil; len(c.tables) > 0 && c.small() {
			c.start(nil)
		}
	}
	// The last chart stays while the next is worked out, so that the tab does not blink.
	if !c.slot.Running() {
		c.report = c.slot.Value
	}
	if c.drawn.Changed(drawing{c.report, a.View(showKey)}) && c.report != nil {
		c.draw()
	}
}

// small says whether every table's ranks are known, and few.
func (c *Panel) small() bool {
	return !slices.ContainsFunc(c.tables, func(t *table) bool {
		ranks := t.ranks(c.App.Config)
		return ranks == 0 || ranks > maxUnasked
	})
}

func (c *Panel) start(keys []string) {
	study, err := c.study()
	if study.Keys, c.problem = keys, ""; err != nil {
		c.problem = widget.Sentence(err.Error())
		return
	}
	job.Calibrate.Into(&c.slot, c.App.Jobs, job.Calibration{Source: c.App.Source(), Study: study})
}

func (c *Panel) chooseKeys() {
	if c.keys = strings.Split(c.App.View(keysKey), ","); c.App.View(keysKey) == "" {
		study, _ := c.study() // start reports the error
		c.keys = calibrate.Suggest(c.App.Config, study.Inputs)
	}
	c.keys = slices.DeleteFunc(c.keys, func(key string) bool {
		return !slices.ContainsFunc(c.fittable, func(k config.Key) bool { return k.Name == key })
	})
}

func (c *Panel) fits(key string) bool { return slices.Contains(c.keys, key) }

func (c *Panel) toggle(key string) {
	if i := slices.Index(c.keys, key); i >= 0 {
		c.keys = slices.Delete(c.keys, i, i+1)
	} else {
		c.keys = append(c.keys, key)
	}
	c.App.SetView(keysKey, cmp.Or(strings.Join(c.keys, ","), "none"))
}

func (c *Panel) keysTitle() string {
	return widget.Counted(len(c.keys), "key") + " to fit, under the " + string(calibrate.Model(c.App.Config)) + " model"
}

func (c *Panel) keyRow(i int) []string {
	k := c.report.Keys[i]
	return []string{k.Key, k.Brief(k.Before), k.Brief(k.After), k.Verdict()}
}

func (c *Panel) summary() string {
	if len(c.report.Keys) > 0 {
		return "With the fitted values. " + c.report.Summary()
	}
	return "With the config as it is. " + c.report.Summary()
}

func (c *Panel) canWrite() bool {
	return c.report != nil && len(c.report.Settings) > 0 && !c.slot.Running()
}

func (c *Panel) write() {
	source := c.App.Source()
	c.App.SetText(c.report.Apply(source.Text, input.Files(source.Files)))
}
