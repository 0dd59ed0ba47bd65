// Package algorithm is the tab that says what the chosen algorithm does, and draws its steps for a few ranks.
package algorithm

//go:generate go tool vugugen -skip-go-mod -skip-main
//go:generate gofmt -w .

import (
	"fmt"
	"strconv"

	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/job"
	"github.com/toruscope/toruscope/site/widget"
)

// The ranks of the diagram.
const (
	ranksKey     = "steps.ranks"
	defaultRanks = 8
	wholeRanks   = 16 // a run of up to this many is drawn as it is
	mostRanks    = 32
)

// Panel is the tab.
type Panel struct {
	App *app.App

	seenRun   *app.Run
	seenRanks int
	miniature job.Slot[*job.Miniature]
	export    job.Slot[job.GOALFile]
	diagram   *diagram
	entry     collective.Algorithm
}

func (c *Panel) ranks() int {
	if n, err := strconv.Atoi(c.App.View(ranksKey)); err == nil {
		return min(max(n, 2), mostRanks)
	}
	if run := c.App.Run; run != nil && run.Result.Summary.Ranks <= wholeRanks {
		return max(run.Result.Summary.Ranks, 2)
	}
	return defaultRanks
}

// Compute follows the run on show.
func (c *Panel) Compute() {
	if run := c.App.Run; run != nil && (run != c.seenRun || c.ranks() != c.seenRanks) {
		c.seenRun, c.seenRanks, c.miniature.Done = run, c.ranks(), c.show
		job.Steps.Into(&c.miniature, c.App.Jobs, job.With[int]{Source: run.Source, Value: c.seenRanks})
	}
}

func (c *Panel) show() {
	c.diagram, c.entry = nil, collective.Algorithm{}
	if m := c.miniature.Value; m != nil {
		c.diagram = newDiagram(m)
		c.entry, _ = collective.Lookup(m.Collective, m.Algorithm) // a pattern or a sequence has no entry
	}
}

func (c *Panel) heading() string {
	heading := c.diagram.Collective
	if c.entry.Name != "" {
		heading = c.entry.Name + " " + heading
	}
	if c.diagram.Radix > 0 {
		heading += fmt.Sprintf(", radix %d", c.diagram.Radix)
	}
	return heading
}

// help puts the pattern's line before a library's, which tells only how it differs.
func (c *Panel) help() string {
	help := widget.Sentence(c.entry.Help)
	if pattern, err := collective.Lookup(c.diagram.Collective, c.entry.Pattern); err == nil && c.entry.Pattern != "" && pattern.Help != c.entry.Help {
		help = widget.Sentence(pattern.Help) + " " + help
	}
	return help
}

// facts returns the entry's lines, each a name and a text.
func (c *Panel) facts() (facts [][2]string) {
	for _, fact := range [][2]string{{"Pattern", c.entry.Pattern}, {"Cost", c.entry.Cost}, {"Needs", c.entry.Needs}, {"Source", c.entry.Source}} {
		if fact[1] != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}

func (c *Panel) verdict() string {
	return fmt.Sprintf("%s on %d ranks. %s", widget.Counted(len(c.diagram.Sends), "message"), c.diagram.Ranks, widget.Sentence(c.diagram.Verdict.Text))
}

func (c *Panel) verdictClass() string {
	switch v := c.diagram.Verdict; {
	case v.Verified:
		return "note good"
	case v.Wrong:
		return "note bad"
	}
	return "note"
}

func (c *Panel) download() {
	c.export.Done = func() {
		if c.export.Err != nil {
			return
		}
		c.App.Download("schedule.goal", "text/plain", []byte(c.export.Value.Text))
		for _, warning := range c.export.Value.Warnings {
			c.App.Notify(widget.Sentence(warning.Message))
		}
	}
	job.ExportGOAL.Into(&c.export, c.App.Jobs, job.With[bool]{Source: c.App.Run.Source})
}
