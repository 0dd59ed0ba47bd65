package why

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/app/apptest"
)

func TestOfferOfPiscesSaysWhatStaysOnLogP(t *testing.T) {
	for settings, want := range map[string]string{
		"workload.collective=barrier":                "", // its messages are empty, so there is no offer
		"workload.size=8B&workload.algorithm=ring":   "LogP still carries",
		"workload.size=8B&workload.collective=bcast": "no message takes LogP",
	} {
		b := apptest.New()
		b.Fragment = "defaults=bare&topology.geometry=2x2&" + settings
		p := &Panel{App: app.New(b.Host())}
		p.App.Start()
		if b.Settle(); p.canTryPisces() != (want != "") {
			t.Fatalf("%s: the offer is %v", settings, p.canTryPisces())
		} else if want == "" {
			continue
		}
		p.tryPisces()
		b.Settle()
		if p.Compute(); !strings.Contains(p.comparison(), want) {
			t.Errorf("%s: %q", settings, p.comparison())
		}
		if p.App.SetText("a mistake"); p.comparison() != "" {
			t.Errorf("%s: Change it back would discard an edit", settings)
		}
	}
}
