//go:build !js

package site_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/study/sweep"
)

func TestLoadPresetsOpenOnTheirCurves(t *testing.T) {
	p := open(t, "#preset=load-tornado")
	p.WaitText("#sweep-status", "Click a point")
	p.WaitText(".readout", "channel loads allow 0.333")
	p.Shot("load-tornado")
	p.Axe()
	_, text := p.Download(func() { p.Click("#sweep-csv") })
	table, err := sweep.Read("download", string(text))
	if err != nil || len(table.Rows) != table.Points || table.Rows[0].Saturated || !table.Rows[table.Points-1].Saturated {
		t.Fatalf("%v in\n%s", err, text)
	}

	p.Seek("sweep-accepted", 0.12, "valiant")
	if shown := p.Result(); !strings.Contains(p.Config(), "valiant") || shown.Point == nil {
		t.Errorf("the click opens\n%s", p.Config())
	}
	p.Tab("why")
	p.WaitText("#causes", "The mean latency")
}
