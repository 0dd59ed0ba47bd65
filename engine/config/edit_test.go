package config_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/input"
)

func included() input.Files {
	return input.Files{"m.ini": "switch.link.latency = 9us\nnode.app.mpi.eager_cutoff = 1"}
}

func TestSetKeepsCommentsAndLayout(t *testing.T) {
	const key = "switch.link.latency"
	for before, want := range map[string]string{
		"": key + " = 2us\n",
		"switch {\n\tlink { LATENCY=1us }  # mine\n}": "switch {\n\tlink { LATENCY=2us }  # mine\n}",
		key + " = 1us\n" + key + " = '3us' ; last":    key + " = 1us\n" + key + " = 2us ; last",
		key + " =# empty":                              key + " = 2us # empty",
		"switch {\n\tname = pisces # mine\n}\n":        "switch {\n\tname = pisces # mine\n\tlink.latency = 2us\n}\n",
		"switch {\n link {\n }\n name = pisces\n}":     "switch {\n link {\n   latency = 2us\n }\n name = pisces\n}",
		"switch { name = pisces }":                     "switch { name = pisces }\n" + key + " = 2us\n",
		"switch.name = pisces\nworkload.root = 1\n":    "switch.name = pisces\n" + key + " = 2us\nworkload.root = 1\n",
		"[switch]\nname = pisces\n[workload]\n":        "[switch]\nname = pisces\nlink.latency = 2us\n[workload]\n",
		"[workload]\nroot = 1":                         "[workload]\nroot = 1\n\n[switch.link]\nlatency = 2us\n",
		"include m.ini\n" + key + " = 1us\n":           "include m.ini\n" + key + " = 2us\n",
		key + " = 1us\ninclude m.ini\n":                key + " = 1us\ninclude m.ini\n" + key + " = 2us\n",
		"include m.ini\nunset switch.link.latency\n#c": "include m.ini\n#c\n" + key + " = 2us\n",
	} {
		got := config.Set(before, included(), key, "2us")
		if got != want {
			t.Errorf("%q\n got %q\nwant %q", before, got, want)
		}
		if c := load(t, config.Source{Text: got, FS: included()}); c.Text(key) != "2us" {
			t.Errorf("%q gives %s", got, c.Text(key))
		}
	}
}

func TestSetWinsOverAliasesAndTheSharedApp(t *testing.T) {
	if got := config.Set("switch.link.arbitrator = null", nil, "switch.arbitrator", "simple"); got != "switch.link.arbitrator = simple" {
		t.Errorf("got %q", got)
	}
	const key = "node.app1.mpi.eager_cutoff"
	if text := config.Set("include m.ini", included(), key, "7"); load(t, config.Source{Text: text, FS: included()}).Text(key) != "7" {
		t.Errorf("got %q", text)
	}
}

func TestUnset(t *testing.T) {
	for before, want := range map[string]string{
		"a = 1\n  switch.link.latency = 1us\nb = 2":                  "a = 1\nb = 2",
		"switch.link.latency = 1us # why\nswitch.link.latency = 2us": "# why\n",
		"switch.link { latency = 1us }":                              "switch.link { }",
		"include m.ini":                                              "include m.ini\nunset switch.link.latency\n",
	} {
		if got := config.Unset(before, included(), "switch.link.latency"); got != want {
			t.Errorf("%q\n got %q\nwant %q", before, got, want)
		}
	}
}

func TestFixesMendTheText(t *testing.T) {
	for before, want := range map[string]string{
		"# µ\nswitch {\n link.latancy = 1us\n}": "# µ\nswitch {\n link.latency = 1us\n}",
		"swich {\n name = logp\n}":              "switch {\n name = logp\n}",
		"[switch.lnik]\nlatency = 1us":          "[switch.link]\nlatency = 1us",
		"topology.name = tours # c":             "topology.name = torus # c",
	} {
		_, found := config.Load(config.Source{Text: before})
		if got, _ := config.Fix(before, found[len(found)-1]); got != want {
			t.Errorf("%q: got %q from %v", before, got, found)
		}
	}
}

func TestComplete(t *testing.T) {
	more := func(key string) []config.Item {
		if key == "workload.algorithm" {
			return []config.Item{{Text: "knomial"}, {Text: "ring"}}
		}
		return nil
	}
	for before, want := range map[string]string{ // the caret is at |, and the first offer is taken
		"switch {\n  link.lat|\n}":  "switch {\n  link.latency = \n}",
		"[node]\nnegli|":            "[node]\nnic.negligible_size = ",
		"topology.geo|m = 4x4":      "topology.geometry = 4x4",
		"node.app3.launch|":         "node.app3.launch_cmd = ",
		"switch.name = p|x # c":     "switch.name = pisces # c",
		"switch.name = |":           "switch.name = logp",
		"workload { algorithm = r|": "workload { algorithm = ring",
		"# swi|":                    "# swi",
	} {
		text := strings.Replace(before, "|", "", 1)
		if c := config.Complete(text, strings.Index(before, "|"), more); len(c.Items) > 0 {
			text = text[:c.Start] + c.Items[0].Text + text[c.End:]
		}
		if text != want {
			t.Errorf("%q: got %q, want %q", before, text, want)
		}
	}
}

func TestTokensAndHover(t *testing.T) {
	const text = "switch { # c\n hop_latency = $t\n ? x\n}"
	var got []string
	for _, token := range config.Tokens(text) {
		got = append(got, string(token.Kind)+":"+text[token.Start:token.End])
	}
	want := []string{"scope:switch", "punctuation:{", "comment:# c", "key:hop_latency", "punctuation:=", "variable:$t", "invalid:? x", "punctuation:}"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if k, _ := config.Lookup(config.Assignments(text)[0].Key); k.Name != "switch.logp.hop_latency" || k.DefaultText() != "as switch.link.latency" {
		t.Errorf("got %q: %q", k.Name, k.DefaultText())
	}
}

func TestFlattenStandsAlone(t *testing.T) {
	src := config.Source{
		Preset: "torus-512", Text: "include m.ini\n[switch]\nname = logp # mine\nbandwidth = 1GB/s",
		Overrides: []string{"switch.link.latency=3us", "workload.radix=8", "workload.file=a#1.goal"},
		FS:        included(), OverrideFS: input.Files{"a#1.goal": "goal"},
	}
	text, files, err := config.Flatten(src)
	if err != nil || len(files) != 2 || !strings.Contains(text, "# mine") || !sameValues(load(t, config.Source{Text: text, FS: files}), load(t, src)) {
		t.Errorf("got %v, %v and\n%s", err, files, text)
	}
}

// FuzzSet checks that on any text that loads, Set gives the key its value and Unset takes it away.
func FuzzSet(f *testing.F) {
	f.Add("workload {\n root = 1 # c\n}\n[switch]\nname = logp", "a # b")
	f.Add("include m.ini\nworkload.file = [a,\nb]", "$x")
	f.Add("[workload]\nfile=''", `"a" }`)
	f.Fuzz(func(t *testing.T, text, value string) {
		const key = "workload.file"
		src := config.Source{Text: input.Clean(text), FS: included()}
		edited := config.Set(src.Text, src.FS, key, value)
		if c, _ := config.Load(src); c == nil {
			return
		}
		src.Text = edited
		c, found := config.Load(src)
		plain := value == strings.TrimSpace(input.Clean(value)) && !strings.ContainsAny(value, "\n“”‘’")
		if c == nil || plain && c.Text(key) != value {
			t.Fatalf("%q: %v", src.Text, found)
		}
		src.Text = config.Unset(src.Text, src.FS, key)
		if c, found := config.Load(src); c == nil || c.IsSet(key) {
			t.Fatalf("%q: %v", src.Text, found)
		}
	})
}
