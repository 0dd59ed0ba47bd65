package config_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

// load returns a config that must load with no warning.
func load(t *testing.T, src config.Source) *config.Config {
	t.Helper()
	c, found := config.Load(src)
	if len(found) > 0 {
		t.Fatalf("%q: %v", src.Text, found)
	}
	return c
}

func parse(t *testing.T, text string, overrides ...string) *config.Config {
	t.Helper()
	return load(t, config.Source{Text: text, Overrides: overrides})
}

// sameValues compares what the simulator reads.
func sameValues(a, b *config.Config) bool {
	return reflect.DeepEqual([]any{a.Topology, a.Switch, a.Node, a.Workload, a.Apps}, []any{b.Topology, b.Switch, b.Node, b.Workload, b.Apps})
}

func TestEmptyConfig(t *testing.T) {
	c := parse(t, "")
	if c.Topology.Name != "torus" || !slices.Equal(c.Topology.Geometry, []int{4, 4, 4}) || c.Switch.Model != config.Pisces || c.Workload.Size != 64*units.KiB {
		t.Errorf("got %+v %+v %+v", c.Topology, c.Switch, c.Workload)
	}
}

func TestEveryFormGivesTheCleanResult(t *testing.T) {
	const geometry, latency = "topology.geometry = [8,8,8]\n", "switch.link.latency = 2us\n"
	want := parse(t, geometry+latency)
	if want.Switch.Link.Latency != 2*units.Microsecond || !slices.Equal(want.Topology.Geometry, []int{8, 8, 8}) {
		t.Fatalf("the clean text gave %+v", want)
	}
	for _, text := range []string{
		"\ufefftopology.geometry\u00a0=\t8x8x8\r\n\tswitch.link.latency=2 µs",
		"topology.geometry = 8 × 8 × 8 # note\n; note\nswitch.link.latency = 2e-6s ; note",
		"topology.geometry = [8,8,8];note\nswitch.link.latency = 2us;was = 3us",
		"TOPOLOGY.Geometry = 8,8,8;\nSwitch.Link.Latency: \"2us\" # note\ntopology.name = 'Torus'",
		"topology\n# note\n{\n geometry = [8 8 8]\n}\nswitch.link { latency = “2us” }",
		"topology { geometry = (8, 8, 8) }\nswitch { link {\nlatency = 2us; note\n}};",
		"[topology]\ngeometry = [8, # x\n 8,\n 8\n]\n[ switch.link ] # note\nlatency = 2us",
		"[switch]\nlink {\nlatency = 2us\n}\n" + geometry,
		"[node]\n[]\n" + geometry + latency,
		geometry + "set var t = 2us\nswitch {\nlink.latency = $t\n}",
		geometry + "set var T = 2us\nset var u = $t\nswitch.link.latency = ${u}",
		geometry + "switch.link.latency = 9us\n" + latency + "switch.name = logp\nswitch {\nunset name\n}",
	} {
		if !sameValues(parse(t, text), want) {
			t.Errorf("%q differs from the clean text", text)
		}
	}
}

func TestErrorsHaveTheirPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"\n  switch.link.latency = 1,5us":             "a.ini:2:25: switch.link.latency: \"1,5us\" is ambiguous",
		"switch.link.bandwidth = 5GB":                 "is a size, but a bandwidth",
		"switch.link.bandwidth = 0":                   "too small",
		"switch.link.latency =":                       "the value is missing",
		"switch.name = merlin":                        "1:15: switch.name: \"merlin\" is not supported; use logp, pisces, ",
		"node.nic.name = merlin":                      "not supported",
		"topology.name = slimfly":                     "use torus, mesh",
		"topology.geometry = 8x":                      "lacks a number",
		"topology.geometry = 8,,8":                    "lacks a value",
		"workload {\nradix = 4; size = 8\n}":          "give each setting its own line",
		"workload.sequence = barrier; bcast":          "separate items with commas",
		"topology.geometry = 8;8;8":                   "topology.geometry",
		"topology.geometry = [8,0]":                   "too small",
		"topology.geometry = [8,8\ntopology.name = x": "1:21: this list is never closed",
		"topology.redundant = [1,2]":                  "3 dimensions",
		"workload.ranks = 1e12":                       "limit",
		"switch {\nlink {\n}":                         "1:1: the brace after \"switch\" is never closed",
		"}":                                           "closes nothing",
		"switch {\n[node]\n}":                         "inside braces",
		"geometry 4 4":                                "cannot understand \"geometry 4 4\"",
		"switch.name = $x":                            "\"x\" is not defined",
		"node.app1.launch_cmd = aprun":                "no number of ranks",
		"node.nic.injection.bandwidth = unlimited":    "finite",
		strings.Repeat("a {\n", 40):                   "limit of 32",
		strings.Repeat("a{b=“}", 1000):                "limit of 100",
		strings.Repeat("a", 300) + " = 1":             "limit of 200",
		strings.Repeat("#\n", 1<<19) + "#":            "limit of 1 MiB",
	} {
		c, found := config.Load(config.Source{Name: "a.ini", Text: text})
		if err := diag.FirstError(found); c != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"switch {\n link.latancy = 1us\n}":            "2:2: the key switch.link.latancy is unknown, and is ignored; did you mean switch.link.latency?",
		"negligible_size = 0":                         "did you mean node.nic.negligible_size?",
		"nic_negligible_size = 0":                     "did you mean node.nic.negligible_size?",
		"switch.negligible_size = 0":                  "did you mean node.nic.negligible_size?",
		"node.app7.lanch_cmd = x":                     "did you mean node.app7.launch_cmd?",
		"unset switch.nmae":                           "did you mean switch.name?",
		"switch.link.latency = 100":                   "in seconds",
		"defaults = bare\nswitch.bandwidth = 1GB/s":   "sets only the LogP network",
		"switch.name = logp\nnode.nic.name = pisces ": "follows switch.name",
	} {
		c, found := config.Load(config.Source{Text: text})
		if c == nil || len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0].Error(), want) {
			t.Errorf("%q: got %v, want %q", text, found, want)
		}
	}
}

func TestLayers(t *testing.T) {
	c := load(t, config.Source{
		Preset: "torus-512", Text: "workload.radix = 8\nworkload.size = 1KB\ninclude a.ini", Overrides: []string{"Workload.Size = '2KB'"},
		FS: input.Files{"a.ini": "workload.root = 3"},
	})
	for key, want := range map[string]string{
		"topology.geometry": "[8,8,8] preset", "workload.radix": "8 config", "workload.root": "3 include",
		"workload.size": "2KB override", "switch.hop_latency": "100ns default",
	} {
		if s, _ := c.Setting(key); s.Text+" "+string(s.Origin) != want {
			t.Errorf("%s: got %+v, want %s", key, s, want)
		}
	}
	if got := c.Locate(diag.KeyErrorf("workload.root", "bad")).Error(); got != "a.ini:1:17: bad" {
		t.Errorf("located at %q", got)
	}
}

func TestWithLeavesItsReceiverAlone(t *testing.T) {
	base := parse(t, "switch.link.latency = 1us")
	next, err := base.With("switch.link.latency=2us")
	if err != nil || !sameValues(next, parse(t, "switch.link.latency = 2us")) {
		t.Errorf("got %+v, %v", next, err)
	}
	if again, _ := base.With(); !sameValues(again, base) || base.Switch.LogP.HopLatency != units.Microsecond {
		t.Error("the base changed")
	}
	for _, bad := range []string{"switch.link.latency=fast", "radix", "=4", "workload.size="} {
		if _, err := base.With(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestIncludes(t *testing.T) {
	files := input.Files{
		"sub/a.ini": "set var t = 3us\nswitch.link {\ninclude b.ini\n}\nworkload.file = x.goal", "sub/b.ini": "latency = $t",
		"sub/x.goal": "inner", "x.goal": "outer", "loop.ini": "include loop2.ini", "loop2.ini": "include ./loop.ini",
	}
	c := load(t, config.Source{Name: "dir/top.ini", Text: "include \"sub/a.ini\" # note", FS: files})
	name, text, err := c.ReadFile("workload.file")
	if c.Switch.Link.Latency != 3*units.Microsecond || name != "dir/sub/x.goal" || text != "inner" {
		t.Errorf("got %v, %q, %q, %v", c.Switch.Link.Latency, name, text, err)
	}
	if needed, _ := c.Files(); len(needed) != 3 || needed["sub/x.goal"] != "inner" {
		t.Errorf("needs %v", needed)
	}
	if _, found := config.Load(config.Source{Text: "\ninclude gone.ini"}); found[0].MissingFile != "gone.ini" || found[0].Line != 2 {
		t.Errorf("got %+v", found[0])
	}
	for i := range 40 {
		files[fmt.Sprint("deep", i)] = fmt.Sprint("include deep", i+1)
		files[fmt.Sprint("wide", i)] = strings.Repeat(fmt.Sprintln("include", fmt.Sprint("wide", i+1)), 9)
	}
	files["wide9"] = ""
	for name, want := range map[string]string{"loop.ini": "includes itself", "deep0": "limit of 32", "wide0": "limit of 1000"} {
		if _, found := config.Load(config.Source{Text: "include " + name, FS: files}); !strings.Contains(fmt.Sprint(diag.FirstError(found)), want) {
			t.Errorf("%s: got %v, want %q", name, found[0], want)
		}
	}
}

func TestIgnoredLinesAreListed(t *testing.T) {
	c := parse(t, "switch.name = logp\nswitch.link.credits = 1KB\nswitch.link.latency = 1us\nnode.nsockets = 2\nworkload.root = 1\nworkload.root = 2")
	var lines []int
	for _, ignored := range c.Ignored() {
		lines = append(lines, ignored.At.Line)
	}
	if !slices.Equal(lines, []int{2, 4, 5}) { // LogP's latency follows line 3
		t.Errorf("got %+v", c.Ignored())
	}
	if c, _ := config.Parse("", "switch.xbar.latency=1us"); len(c.Warnings) != 1 {
		t.Errorf("an override without effect gave %v", c.Warnings)
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		"switch {\n link.latency = 2 µs # c\n}\n", "[topology]\ngeometry = [2,\n3]\nwrap = no", "set var a = 1\nworkload.root = $a\nunset workload.root",
		"include a", "node.app.mpi { software_ack = 0 }\nnode.app2.launch_cmd = aprun -n 4 -N 2", "swich\n{ name = 'logp' }", "workload.ranks = 77",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, found := config.Load(config.Source{Text: text, FS: input.Files{"a": "switch.name = logp"}})
		if (c == nil) != (diag.FirstError(found) != nil) {
			t.Fatalf("config %v with %v", c != nil, found)
		}
		if c != nil {
			c.Ignored()
			c.Settings()
		}
		for _, d := range found {
			config.Fix(text, d)
		}
		end := 0
		for _, token := range config.Tokens(text) {
			if token.Start < end || token.End <= token.Start || strings.Contains(text[token.Start:token.End], "\n") {
				t.Fatalf("token %+v after %d", token, end)
			}
			end = token.End
		}
		if got := config.Complete(text, len(text)/2, nil); got.Start > got.End || got.End > len(text) {
			t.Fatalf("completion %+v", got)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		config.Load(config.Source{Preset: "torus-512"})
	}
}

func BenchmarkWith(b *testing.B) {
	c, _ := config.Load(config.Source{Preset: "torus-512"})
	for b.Loop() {
		_, _ = c.With("workload.size=1MiB", "workload.radix=4")
	}
}
