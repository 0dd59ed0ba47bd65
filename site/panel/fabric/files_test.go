package fabric

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/support/reftest"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/app/apptest"
	"github.com/toruscope/toruscope/site/browser"
)

type bench struct {
	*apptest.Browser
	*Panel
	files map[string]string
}

// newBench shows a small fabric, routed by up/down.
func newBench(t *testing.T) bench {
	read := func(name string) string { return reftest.Read(t, "opensm", "fabrics", name) }
	b := bench{Browser: apptest.New(), files: map[string]string{
		"small.topo":  "Switch 2 \"A\"\n[1] \"a\"[1]\n[2] \"b\"[1]\nHca 1 \"a\"\nHca 1 \"b\"\n",
		"torus.topo":  read("torus-5x5.topo.gz"),
		"tables.dump": read("tables/torus-5x5.lash-mesh.opensm-lfts.dump.gz"),
		"sl.csv":      read("tables/torus-5x5.lash-mesh.path-sl.csv.gz"),
	}}
	b.Fragment = "workload.size=8B"
	b.Panel = &Panel{App: app.New(b.Host())}
	b.App.Claim = b.Open
	b.App.Start()
	b.drop("small.topo")
	b.App.Set("switch.router.name", "updn")
	return b
}

func (b bench) drop(names string) {
	var files []browser.File
	for name := range strings.FieldsSeq(names) {
		files = append(files, browser.File{Name: name, Data: []byte(b.files[name])})
	}
	b.App.Open(files)
	for range 2 {
		b.Settle()
		b.Compute()
	}
}

func TestDroppedTablesAndChosenRoutingsStay(t *testing.T) {
	for drops, want := range map[string]string{ // a comma parts one drop from the next
		"torus.topo":                         "updn safe",
		"tables.dump torus.topo":             "tables unsafe",
		"torus.topo tables.dump":             "tables unsafe",
		"tables.dump, torus.topo":            "tables unsafe",
		"sl.csv tables.dump torus.topo":      "tables safe",
		"torus.topo tables.dump, torus.topo": "tables unsafe",
		"torus.topo tables.dump, small.topo": "lash safe",
		"tables.dump, sl.csv, torus.topo":    "tables safe",
		"torus.topo, sl.csv, small.topo":     "updn safe",
	} {
		b := newBench(t)
		for names := range strings.SplitSeq(drops, ",") {
			b.drop(names)
		}
		if !b.current() {
			t.Fatalf("%s: %v", drops, b.analysis.Err)
		}
		if got := b.report.Routing + map[bool]string{true: " safe", false: " unsafe"}[b.report.Safe]; got != want {
			t.Errorf("%s: the routing is %s, want %s", drops, got, want)
		}
		if want == "lash safe" && !strings.Contains(fmt.Sprint(b.App.Notices[0]), "have been removed") {
			t.Errorf("%s: nothing is said of the tables", drops)
		}
	}
}

func TestOneDropIsOneStepOfUndo(t *testing.T) {
	b := newBench(t)
	before := b.App.Source()
	b.drop("sl.csv torus.topo tables.dump")
	if b.App.Undo(); !b.App.Source().Equal(before) {
		t.Errorf("the text is:\n%s", b.App.Source().Text)
	}
}

func TestVerdictGoesWithItsExperiment(t *testing.T) {
	b := newBench(t)
	b.files["other.ini"] = "include absent.ini"
	if b.drop("other.ini"); b.report != nil {
		t.Error("the fabric before is still on show")
	}
}
