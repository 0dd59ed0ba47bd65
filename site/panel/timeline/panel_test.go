package timeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/app/apptest"
	"github.com/toruscope/toruscope/site/figure"
	"github.com/toruscope/toruscope/site/figure/figuretest"
)

func TestTimelineOfAwkwardRuns(t *testing.T) {
	for i, c := range []struct{ settings, want string }{
		{"topology.geometry=1", "0 messages"},
		{"topology.geometry=2 workload.collective=pingpong switch.name=flow", "2 messages"},
		{"topology.geometry=2x2 node.app1.name=sendrecv", "receive"},
		{"topology.geometry=4x4 workload.ppn=64 workload.collective=barrier switch.name=logp", "in node"},
	} {
		browser := apptest.New()
		p := &Panel{App: app.New(browser.Host())}
		p.App.Start()
		p.App.SetText(strings.ReplaceAll(c.settings, " ", "\n"))
		Open(p.App, 0)
		browser.Settle()
		p.Compute()
		browser.Settle()
		if html, err := apptest.Render(p); err != nil || !strings.Contains(html, c.want) {
			t.Fatalf("%s: %v, no %q in %s", c.settings, err, c.want, html)
		}
		figuretest.Check(t, fmt.Sprint("timeline-", i), p.chart)
		f := figure.NewFrame(p.chart, 860, figure.Light)
		f.Viewpoint = p.chart.Steer(figure.Gesture{At: figure.Pt(830, 20), Zoom: 1e9}, f)
		if hit := p.chart.At(figure.Pt(830, 20), f); hit == nil || hit.Target.Kind != figure.Rank {
			t.Errorf("%s: zoomed in, the pointer finds %+v", c.settings, hit)
		}
		figuretest.Draw(p.chart, f)
	}
}

func TestZoomComesWithALinkAndGoesWithAnEdit(t *testing.T) {
	browser := apptest.New()
	p := &Panel{App: app.New(browser.Host())}
	zoom := func() float64 {
		for range 2 {
			browser.Settle()
			p.Compute()
		}
		return p.viewpoint().X.Zoom()
	}
	for _, shape := range []string{"2", "3"} {
		if p.App.OpenPasted("view.timeline.viewpoint=0.5,3,0,0,0,0&topology.geometry=" + shape); zoom() != 4 {
			t.Errorf("the link opens at a zoom of %v", zoom())
		}
	}
	if p.App.Set("workload.size", "8B"); zoom() != 1 {
		t.Errorf("another run opens at a zoom of %v", zoom())
	}
}
