package ui

import (
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/panel/algorithm"
	"github.com/toruscope/toruscope/site/panel/calibrate"
	"github.com/toruscope/toruscope/site/panel/compare"
	"github.com/toruscope/toruscope/site/panel/fabric"
	mappanel "github.com/toruscope/toruscope/site/panel/map"
	"github.com/toruscope/toruscope/site/panel/sweep"
	"github.com/toruscope/toruscope/site/panel/timeline"
	"github.com/toruscope/toruscope/site/panel/tune"
	"github.com/toruscope/toruscope/site/panel/why"
)

// tabs returns the views, in the order of the bar. The first is the first screen.
func tabs(a *app.App) []Tab {
	return []Tab{
		{ID: "map", Title: "Map", Panel: &mappanel.Panel{App: a}},
		{ID: "why", Title: "Why this time?", Panel: &why.Panel{App: a}},
		{ID: "timeline", Title: "Timeline", Panel: &timeline.Panel{App: a}},
		{ID: app.CompareTab, Title: "Compare", Panel: &compare.Panel{App: a}},
		{ID: "steps", Title: "Algorithm", Panel: &algorithm.Panel{App: a}},
		{ID: "sweep", Title: "Sweep", Panel: &sweep.Panel{App: a}},
		{ID: "tune", Title: "Tune", Panel: &tune.Panel{App: a}},
		{ID: "fabric", Title: "Fabric", Panel: &fabric.Panel{App: a}},
		{ID: "calibrate", Title: "Calibrate", Panel: &calibrate.Panel{App: a}},
	}
}
