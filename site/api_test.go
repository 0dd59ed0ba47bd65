//go:build !js

package site_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/share"
	"github.com/toruscope/toruscope/site/job"
)

func asJSON(t testing.TB, v any) string {
	t.Helper()
	return string(must(t, func() ([]byte, error) { return json.Marshal(v) }))
}

func nativeSummary(t testing.TB, source job.Source) (summary any) {
	t.Helper()
	cfg, err := source.Load()
	if err != nil {
		t.Fatal(err)
	}
	r, err := engine.Run(t.Context(), cfg, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	_ = json.Unmarshal([]byte(asJSON(t, r.Summary)), &summary)
	return summary
}

func TestBrowserAndNativeResultsAreIdentical(t *testing.T) {
	sources := []job.Source{
		{},
		{Text: "switch.name = logp\ntopology.geometry = [5,3]\nworkload.ppn = 3\nworkload.size = 1000B\nworkload.raddix = 1"},
		{Text: "switch.name = flow\ntopology.geometry = [4,3,2]\nworkload.collective = alltoall\nworkload.size = 100KB"},
		{Text: "topology.name = dragonfly\nworkload.collective = random\nworkload.size = 20KiB"},
		{Text: "topology.name = dragonfly\nworkload.collective = random\nswitch.router.name = par\nswitch.router.seed = 7"},
		{Text: "switch.name = flow\ntopology.geometry = [4,3]\nswitch.router.name = valiant"},
		{Text: "topology.geometry = [4,3]\nswitch.router.name = ecmp"},
		{Text: "topology.name = fat_tree\nworkload.collective = bcast\nworkload.radix = 3"},
		{Text: "include m.ini\nworkload.file = s.goal", Files: map[string]string{
			"m.ini":  "topology.geometry = [2,2]",
			"s.goal": "num_ranks 2\nrank 0 {\na: send 9000b to 1 tag 0\n}\nrank 1 {\na: recv 9000b from 0 tag 0\n}\n",
		}},
	}
	for _, name := range []string{"torus-allreduce", "many-ranks-per-node", "mesh-alltoall"} {
		preset := must(t, func() (share.State, error) { return share.Preset(name) })
		sources = append(sources, job.Source{Text: preset.Text, Files: preset.Files})
	}
	p := open(t, "")
	for _, source := range sources {
		var got any
		text := p.Eval(fmt.Sprintf(`toruscope.run(%s, %s).then(JSON.stringify)`, quote(source.Text), asJSON(t, source.Files))).Str()
		p.check(json.Unmarshal([]byte(text), &got))
		if want := nativeSummary(t, source); !reflect.DeepEqual(got, want) {
			t.Errorf("for\n%s\nthe browser has %v\nand the native engine %v", source.Text, got, want)
		}
	}
}

func TestRunIsApartFromThePage(t *testing.T) {
	p := open(t, "")
	p.Eval(`void (window.runs = Promise.all([12, 2, 3, 4, 5, 6].map(k => toruscope.run("topology.geometry = " + k + "x8x8"))))`)
	p.SetConfig("topology.geometry = [3,3]")
	if got := p.Eval(`runs.then(all => all.map(r => r.ranks).join())`).Str(); got != "768,128,192,256,320,384" {
		t.Errorf("the runs have %s ranks", got)
	}
	if s := p.Result(); s.Ranks != 9 {
		t.Errorf("the page's result has %d ranks", s.Ranks)
	}
	contains(t, "the rejection", p.Eval(`toruscope.run("\nworkload.size = big").catch(e => e.message)`).Str(), "config:2:17:")
	contains(t, "the rejection", p.Eval(`toruscope.run().catch(e => e.message)`).Str(), "takes the text of a config")
	contains(t, "the refusal", p.Eval(`toruscope.run("topology.geometry = 999x999x999").catch(e => e.message)`).Str(), "limit")
}

func TestRunTakesFilesAsScriptsHoldThem(t *testing.T) {
	p := open(t, "")
	for files, want := range map[string]string{
		`{"./d/m.ini": "topology.geometry = 5x3"}`:          "15",
		`new Map([["d/m.ini", "topology.geometry = 3x3"]])`: "9",
		`{"d/m.ini": new Uint8Array(3)}`:                    `"d/m.ini" is not a string`,
	} {
		contains(t, files, p.Eval(`toruscope.run("include ./d/m.ini", `+files+`).then(r => "" + r.ranks, e => e.message)`).Str(), want)
	}
}
