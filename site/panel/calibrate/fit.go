package calibrate

import (
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/study/calibrate"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/job"
)

// basis is all that a comparison or a fit depends on. Comments and layout are no part of it.
type basis struct {
	experiment app.ExperimentID
	settings   []config.Setting
	source     job.Source // for its files
	study      string
}

// studyOf returns the part of the view state that describes the measurements.
func studyOf(a *app.App) string {
	return fmt.Sprint(a.View(studyKey), readings[0].Index(a), readings[1].Index(a))
}

func basisOf(a *app.App) basis {
	// Each row of a table has its own size.
	settings := slices.DeleteFunc(a.Config.Given(), func(s config.Setting) bool { return s.Key == "workload.size" })
	return basis{a.Experiment(), settings, a.Source(), studyOf(a)}
}

func (b basis) equal(other basis) bool {
	same := func(x, y config.Setting) bool { return x.Key == y.Key && x.Text == y.Text }
	return b.experiment == other.experiment && b.study == other.study && slices.EqualFunc(b.settings, other.settings, same) && b.source.SameFiles(other.source)
}

// fit is a finished fit, with what it was made from.
type fit struct {
	basis  basis
	keys   []string
	report *calibrate.Report
}

// startFit fits the ticked keys, and then perhaps writes the result.
func (c *Panel) startFit(thenWrite bool) {
	next := &fit{basis: c.basis, keys: slices.Clone(c.keys)}
	c.start(next.keys, func(r *calibrate.Report) {
		// While another tab is on show, nothing stops a fit whose config has changed.
		if next.report, c.fit = r, next; thenWrite && next.basis.equal(basisOf(c.App)) {
			c.write()
		}
	})
}

func (c *Panel) showsFit() bool { return c.fit != nil && c.report == c.fit.report && !c.slot.Running() }

// keysChanged reports whether other keys are ticked than were fitted.
func (c *Panel) keysChanged() bool {
	return len(c.keys) != len(c.fit.keys) || slices.ContainsFunc(c.fit.keys, func(key string) bool { return !c.fits(key) })
}

// write fits again first if the keys have changed, since the other values would be wrong without the one that is left out.
func (c *Panel) write() {
	if c.keysChanged() {
		c.startFit(true)
		return
	}
	source := c.App.Source()
	c.App.SetText(c.fit.report.Apply(source.Text, input.Files(source.Files)))
	if !c.fit.report.Calibrated {
		c.App.Notify("The values are written, but the config does not claim to be calibrated.")
	}
}
