package ui

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/widget"
)

// Readout gives the headline figures of the result, and says why it is out of date if it is.
type Readout struct {
	App *app.App

	state runState
}

// runState is what stands between the current text and its result.
type runState struct {
	tone      app.Tone
	text      string
	run       string // the label of a button that runs it
	offerFlow bool
}

type stat struct{ class, name, value, detail string }

// Compute works out the state of the run.
func (c *Readout) Compute() {
	a := c.App
	hold, cost := a.Held()
	estimate := cost.Time
	_, err := a.Status()
	c.state = runState{offerFlow: estimate > 0 && sim.ModelOf(a.Config).Packets}
	switch s := &c.state; {
	case a.LoadError() != nil && (a.Run == nil || !a.Shows(app.EditorPart)):
		s.tone, s.text = app.Trouble, widget.Problem(diag.From(a.LoadError()))
	case err != nil:
		s.tone, s.text = app.Trouble, widget.Problem(a.Diagnostics()[0])
		if _, badInput := errors.AsType[*diag.Diagnostic](err); !badInput {
			s.run = "Run again"
		}
	case hold == app.Cancelled:
		s.text, s.run = "The run was cancelled.", "Run"
	case hold == app.Asking:
		s.tone, s.text, s.run = app.Caution, "This experiment would take "+about(estimate)+" to simulate, so it has not been started.", "Run it"
	case estimate > 0:
		s.text = "This run will take " + about(estimate) + "."
	}
	if estimate > 0 && err == nil && !c.state.offerFlow {
		c.state.text += " For a quicker answer, " + cost.Advice + "."
	}
}

func about(d time.Duration) string {
	switch {
	case d == 0:
		return "a while"
	case d < 90*time.Second:
		return "about " + widget.Counted(d.Round(time.Second)/time.Second, "second")
	case d < 90*time.Minute:
		return "about " + widget.Counted(d.Round(time.Minute)/time.Minute, "minute")
	}
	return "about " + widget.Counted(d.Round(time.Hour)/time.Hour, "hour")
}

func (c *Readout) summary() *result.Summary { return &c.App.Run.Result.Summary }

func (c *Readout) placeholder() string {
	if c.App.Running() {
		return "Simulating…"
	}
	return "There is no result yet."
}

// staleClass holds the badge back while a quick run replaces the result.
func (c *Readout) staleClass() string {
	if c.App.Running() {
		return "badge warn delayed"
	}
	return "badge warn"
}

func (c *Readout) subject() string {
	s := c.summary()
	subject := s.Collective
	if s.Point != nil {
		return subject + " at a load of " + widget.Load(s.Offered)
	}
	if s.Algorithm != "" && s.Algorithm != s.Collective {
		subject += " by " + s.Algorithm
	}
	if s.Radix > 0 {
		subject += fmt.Sprintf(", radix %d", s.Radix)
	}
	return subject
}

func (c *Readout) setting() string {
	s := c.summary()
	message := "MPI message"
	if s.Point != nil {
		message = "message"
	}
	return widget.Counted(s.Ranks, "rank") + " · " + s.Machine + " · " + string(s.Defaults) + " defaults · " +
		widget.Counted(s.Messages, message) + " · " + widget.Size(s.Bytes)
}

func (c *Readout) stats() []stat {
	s := c.summary()
	stats := []stat{{class: "total", name: "Time, last rank", value: widget.Duration(s.Seconds)}}
	stats = append(stats, stat{name: "Average", value: widget.Duration(s.AvgSeconds), detail: "min " + widget.Duration(s.MinSeconds)})
	if s.Point != nil {
		stats = loadStats(s)
	}
	if !c.App.Shows(figuresPart) {
		return stats[:1]
	}
	for _, name := range stable.Keys(s.Networks) {
		if t := s.Networks[name]; t.Messages > 0 {
			stats = append(stats, stat{name: widget.NetworkTitle(name), value: widget.Size(t.Bytes), detail: widget.Counted(t.Messages, "message")})
		}
	}
	if l := s.Busiest; l != nil {
		stats = append(stats, stat{name: "Busiest link", value: widget.Size(l.Bytes) + ", " + widget.Percent(l.Utilisation) + " busy", detail: l.Name})
	}
	for _, job := range s.Jobs {
		stats = append(stats, stat{name: job.Name, value: widget.Duration(job.Seconds), detail: widget.Counted(job.Ranks, "rank")})
	}
	return stats
}

// loadStats stand in place of the times, for open-loop traffic.
func loadStats(s *result.Summary) []stat {
	accepted := stat{name: "Accepted load", value: widget.Load(s.Accepted)}
	if s.Saturated {
		accepted.value += ", saturated"
	}
	if s.Bound > 0 {
		accepted.detail = "channel loads allow " + widget.Load(s.Bound)
	}
	return []stat{
		{class: "total", name: "Mean latency", value: widget.Duration(s.MeanLatency)},
		{name: "99th percentile", value: widget.Duration(s.P99Latency)},
		accepted,
	}
}

// substitute returns the first note if it says that the workload is not the config's application.
func (c *Readout) substitute() string {
	if c.App.Run == nil || !c.summary().Substitute {
		return ""
	}
	return c.summary().Notes[0]
}

func (c *Readout) remarks() []string {
	if c.App.Run == nil {
		return nil
	}
	s := c.summary()
	remarks := slices.DeleteFunc(slices.Clone(s.Notes), func(note string) bool { return note == c.substitute() })
	if !c.App.Shows(app.EditorPart) { // which would list them
		remarks = append(remarks, s.Warnings...)
	}
	return remarks
}

// announcement is for screen readers.
func (c *Readout) announcement() string {
	if c.state.text != "" || c.App.Run == nil {
		return c.state.text
	}
	if s := c.summary(); s.Point != nil {
		return c.subject() + " has a mean latency of " + widget.Duration(s.MeanLatency)
	}
	return c.subject() + " takes " + widget.Duration(c.summary().Seconds)
}
