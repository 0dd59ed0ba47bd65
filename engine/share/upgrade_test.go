package share_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/engine/support/enginetest"
	"github.com/toruscope/toruscope/engine/support/version"
)

func TestTextsOfTheFirstReleaseAreVisiblyBare(t *testing.T) {
	for text, wantLine := range map[string]int{
		"":                                      1,
		"# no line end":                         1,
		"# A title\n# More\n\nworkload.ppn = 2": 4,
		"\ufeff[workload]\r\nsize = 8\r\n":      1,
		"workload {\n  size = 8\n}\n":           1,
		"node.name = simple\n":                  1,
		"workload.ppn = 2\ndefaults = mine\n":   2,
		"include other.ini\n":                   1,
	} {
		old := share.State{Text: text, Files: map[string]string{"other.ini": "defaults = realistic"}, Engine: share.FirstRelease}
		s := old.Upgraded()
		c, found := config.Load(s.Source())
		if c == nil || c.Defaults != config.Bare || !strings.HasPrefix(strings.Split(s.Text, "\n")[wantLine-1], "defaults = bare") {
			t.Errorf("%q became %q: %v", text, s.Text, found)
		}
		if again := s.Upgraded(); again.Text != s.Text {
			t.Errorf("%q became %q the second time", s.Text, again.Text)
		}
	}
}

func TestALinkOfTheFirstReleaseKeepsItsTime(t *testing.T) {
	// Version 0.1.0 made this link to an allreduce of 16 KiB on a 4x2 torus, and gave this time for it.
	s, err := share.Decode("#v1=YjXQM9Qz0CvPL8rOyU9M0SvOrEpVsFUwNPPOdOIqyS_Iz8lPr9RLT83PTS0pqlSwVTCpMOJiYAAEAAD__w.a3852f55")
	if err != nil {
		t.Fatal(err)
	}
	if got := enginetest.Run(t, s.Source()).Summary; got.Seconds != 0.0000143392 || got.Defaults != config.Bare {
		t.Errorf("%g s, under the %s defaults", got.Seconds, got.Defaults)
	}
}

func TestOtherLinksAreLeftAsTheyAre(t *testing.T) {
	for _, engine := range []string{"", version.Number} {
		if s := (share.State{Text: "workload.ppn = 2", Engine: engine}).Upgraded(); s.Text != "workload.ppn = 2" {
			t.Errorf("a link of version %q became %q", engine, s.Text)
		}
	}
}

func TestLinksWrittenByHandChooseTheirDefaults(t *testing.T) {
	for link, want := range map[string]config.Defaults{
		"#preset=torus-512&defaults=bare":  config.Bare,
		"#" + golden + "&workload.radix=2": config.Bare,
		"#defaults=realistic&" + golden:    config.Realistic,
	} {
		s, err := share.Decode(link)
		if c, found := config.Load(s.Source()); err != nil || c == nil || c.Defaults != want {
			t.Errorf("%s is not %s: %v %v", link, want, err, found)
		}
	}
}
