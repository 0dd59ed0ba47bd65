package editor

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/observe/explain"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/widget"
)

// place is a line of a file, counted from 1.
type place struct {
	file string
	line int
}

func placeOf(at diag.Position) place { return place{at.File, at.Line} }

// note stands beside a line: its share of the time, or why it had none.
type note struct {
	label, sentence string
	seconds, share  float64
	idle            bool
}

func (n note) style() string { return fmt.Sprintf("--part:%.1f%%", 100*n.share) }

// annotations are the notes of the current text. There are none while its result is out of date, since lines may have moved.
type annotations struct {
	lines map[place]note

	config *config.Config
	report *explain.Report
}

func (n *annotations) update(a *app.App) {
	var next annotations
	if a.Run != nil && !a.Stale() {
		next.config, next.report = a.Run.Config, a.Report()
	}
	if next.config != n.config || next.report != n.report {
		*n = next
		n.lines = map[place]note{}
		if n.config != nil {
			n.dim()
		}
		if n.report != nil {
			n.apportion()
		}
	}
}

func (n *annotations) dim() {
	dim := func(at diag.Position, reason string) {
		n.lines[placeOf(at)] = note{idle: true, label: reason, sentence: "It had no part in this run: " + reason}
	}
	for _, ignored := range n.config.Ignored() {
		dim(ignored.At, ignored.Reason)
	}
	if n.report != nil {
		for _, idle := range n.report.Idle {
			setting, _ := n.config.Setting(idle.Key)
			dim(setting.At, idle.Reason)
		}
	}
}

func (n *annotations) apportion() {
	for _, cause := range n.report.Causes {
		setting, _ := n.config.Setting(cause.Key)
		at := placeOf(setting.At)
		seconds := n.lines[at].seconds + cause.Seconds // a line may hold several keys
		share := seconds / n.report.Seconds
		n.lines[at] = note{
			seconds: seconds, share: share,
			label:    widget.Duration(seconds) + " · " + widget.Percent(share),
			sentence: fmt.Sprintf("It accounts for %s, or %s of the time", widget.Duration(seconds), widget.Percent(share)),
		}
	}
}
