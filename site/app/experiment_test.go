package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/engine/support/stable"
	"github.com/toruscope/toruscope/site/app"
	"github.com/toruscope/toruscope/site/app/apptest"
	"github.com/toruscope/toruscope/site/browser"
	"github.com/toruscope/toruscope/site/job"
)

// drop takes names and texts in turn.
func drop(b *apptest.Browser, a *app.App, namesAndTexts ...string) {
	var files []browser.File
	for i := 0; i < len(namesAndTexts); i += 2 {
		files = append(files, browser.File{Name: namesAndTexts[i], Data: []byte(namesAndTexts[i+1])})
	}
	a.Open(files)
	b.Settle()
}

func TestUndoAfterReopeningWorkLeavesItWhole(t *testing.T) {
	b := apptest.New()
	a := start(b)
	a.SetText("# mine")
	a.OpenPreset("bcast-tree")
	a.Restore(a.Recent()[0])
	a.Undo()
	if b, a = reload(b, a); a.Preset().Name != "bcast-tree" || len(stored(b)) != 1 || stored(b)[0].Text != "# mine" {
		t.Errorf("the page shows %q, and Recent holds %+v", a.Preset().Name, stored(b))
	}
}

func TestPinBelongsToItsExperiment(t *testing.T) {
	b := apptest.New()
	a := start(b)
	drop(b, a, "run.ini", "include m.ini\ninclude same.ini", "m.ini", "topology.geometry = 2x2", "same.ini", "workload.size = 8B")
	a.Pin()
	a.SetFile("m.ini", "topology.geometry = 3x3")
	check := func(how string, a *app.App) {
		t.Helper()
		if a.Pinned == nil || a.Pinned.Result.Summary.Ranks != 4 || ranks(a) != 9 {
			t.Fatalf("%s, the pinned run is %+v", how, a.Pinned)
		}
	}
	b.Settle()
	visitor := apptest.New()
	visitor.Fragment = b.Fragment
	check("in a link", start(visitor))
	check("in Recent", start(anotherTab(b, "")))
	b, a = reload(b, a)
	check("after a reload", a)
	if a.Shared(map[string]string{app.EmbedKey: "map"}).Pinned != nil {
		t.Error("an embed carries a pinned run that it cannot show")
	}

	a.OpenPreset("bcast-tree")
	if b.Settle(); a.Pinned != nil || a.Shared(nil).Pinned != nil {
		t.Error("a preset has inherited the pinned run")
	}
	a.Notices[0].Do()
	if b.Settle(); a.Pinned == nil {
		t.Error("the offer to pin it again does nothing")
	}
	a.Undo()
	b.Settle()
	check("after Undo", a)
}

func TestDroppedFilesAreWhatRuns(t *testing.T) {
	b := apptest.New()
	a := start(b)
	const machine = "topology.geometry = 4x4\nworkload.size = 8B\n"
	for _, step := range []struct {
		what  string
		files []string
		ranks int // 0 for no result
	}{
		{"a config and its include", []string{"m.ini", machine, "a.ini", "include m.ini\nworkload.ranks = 2"}, 2},
		{"another with the same include", []string{"m.ini", machine, "b.ini", "include m.ini\nworkload.ranks = 3"}, 3},
		{"both again, edited", []string{"b.ini", "include m.ini\nworkload.ranks = 4", "m.ini", machine}, 4},
		{"the config again, alone", []string{"b.ini", "include m.ini"}, 16},
		{"the include again, alone", []string{"m.ini", "# for b.ini\ntopology.geometry = 5"}, 5},
		{"two configs", []string{"c.ini", "workload.ranks = 6 # unlike d.ini", "d.ini", "workload.ranks = 7"}, 6},
		{"the one that was not run", []string{"d.ini", "workload.ranks = 7"}, 7},
		{"one that lacks its include", []string{"e.ini", "include parts/outer.ini"}, 0},
		{"that include, and its own", []string{"inner.ini", "workload.ranks = 8", "outer.ini", "include inner.ini"}, 8},
		{"an include that comes before a new config", []string{"inner.ini", "workload.ranks = 8", "f.ini", "workload.ranks = 9"}, 9},
	} {
		drop(b, a, step.files...)
		if a.Stale() || (a.Run == nil) != (step.ranks == 0) || a.Run != nil && ranks(a) != step.ranks {
			t.Fatalf("%s: the page has %+v: %v", step.what, a.Source(), a.Diagnostics())
		}
	}
}

func TestDroppedFileReplacesItsVersionInAFolder(t *testing.T) {
	b := apptest.New()
	a := start(b)
	a.Replace(job.Source{Text: "include parts/m.ini", Files: map[string]string{"parts/m.ini": "workload.ranks = 2"}})
	if drop(b, a, "m.ini", "workload.ranks = 3"); ranks(a) != 3 {
		t.Errorf("the page has %+v", a.Source())
	}
}

func TestSweepCellKeepsLaterEdits(t *testing.T) {
	b := apptest.New()
	a := start(b)
	a.SetText("topology.geometry = 2x2\n")
	study := a.NewStudy()
	a.SetText("topology.geometry = 3x3 # later\n")
	study.Open(a, []string{"workload.size=16B"})
	edited := a.Source()
	if !strings.Contains(edited.Text, "# later") || a.Config.Text("workload.size") != "16B" || !study.Stale(a) {
		t.Fatalf("the text is %q", edited.Text)
	}
	a.Notices[0].Do()
	if b.Settle(); ranks(a) != 4 || a.Config.Text("workload.size") != "16B" || study.Stale(a) || !stored(b)[0].Equal(edited) {
		t.Errorf("without the later edits, the text is %q", a.Source().Text)
	}
}

func TestLinkWithNothingInItChangesNothing(t *testing.T) {
	a := start(apptest.New())
	a.SetText("# mine")
	for _, link := range []string{"", " ", "#", "https://example.org/t/#", "https://example.org/t/", "https://example.org/t/#&"} {
		a.Notices = nil
		if a.OpenPasted(link); a.Source().Text != "# mine" || !said(a, "cut off") {
			t.Errorf("%q gives %q", link, a.Source().Text)
		}
	}
}

func TestLinkCarriesOnlyFilesThatAreRead(t *testing.T) {
	files := map[string]string{
		"m.ini": "workload.ranks = 2", "private.txt": "node17.example", "a.topo": "cabling", "pair.goal": "num_ranks 2\n",
		"osu.txt": "# OSU MPI Latency Test v7.3\n# Size       Latency (us)\n8     1.5\n",
	}
	a := start(apptest.New())
	for text, want := range map[string]string{
		"include m.ini\nworkload.size = a mistake":                                 "[m.ini]",
		"include m.ini\nworkload {":                                                "[m.ini]",
		"include absent.ini\nworkload.file = pair.goal":                            "[pair.goal]",
		"topology.name = file\ntopology.file = absent\nworkload.file = pair.goal":  "[pair.goal]",
		"topology.name = torus\ntopology.file = a.topo\nworkload.size = a mistake": "[]",
		"measurements = private.txt":                                               "[]",
		"measurements = osu.txt":                                                   "[osu.txt]",
	} {
		a.Replace(job.Source{Text: text, Files: files})
		fragment, _ := a.Fragment(nil)
		if state, err := share.Decode(fragment); err != nil || fmt.Sprint(stable.Keys(state.Files)) != want {
			t.Errorf("%q carries %v: %v", text, stable.Keys(state.Files), err)
		}
	}
}

func TestDamagedEmbedGivesOnlyItsError(t *testing.T) {
	b := apptest.New()
	b.InFrame, b.Fragment = true, "v1=YjXQM9Qz"
	a := app.New(b.Host())
	var heard []error
	a.OnEnded(func(_ *app.Run, err error) { heard = append(heard, err) })
	a.Start()
	a.Set("workload.radix", "8") // as a document does once the embed is ready
	if b.Settle(); a.Run != nil || !a.Embedded() || len(heard) != 2 || !strings.Contains(fmt.Sprint(heard[1]), "damaged") {
		t.Errorf("the document hears %v", heard)
	}
}
