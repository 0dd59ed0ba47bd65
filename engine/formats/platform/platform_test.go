package platform_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

func file(cluster string) string {
	return "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n<platform version='4.1'>\n" +
		"<cluster id='c' prefix='n' suffix='' speed='1Gf' loopback_bw='10GBps' " + cluster + "/>\n</platform>\n"
}

func run(t *testing.T, xml string, files input.Files, overrides ...string) result.Summary {
	t.Helper()
	r, err := engine.Run(t.Context(), load(t, xml, files, overrides...), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r.Summary
}

func load(t *testing.T, xml string, files input.Files, overrides ...string) *config.Config {
	t.Helper()
	p, err := platform.Import("p.xml", xml)
	if err != nil {
		t.Fatal(err)
	}
	cfg, found := config.Load(config.Source{Text: p.Config, FS: p.Files, Overrides: overrides, OverrideFS: files})
	unread := func(line config.Ignored) bool { return line.Key != "node.proc.frequency" } // only a trace reads that
	if len(found) > 0 || slices.ContainsFunc(cfg.Ignored(), unread) {
		t.Fatalf("%v in\n%s", found, p.Config)
	}
	return cfg
}

func off(got, want float64) float64 { return math.Abs(got/want - 1) }

func TestReferenceTimes(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(reftest.Read(t, "simgrid", "flow", "times.csv"))).ReadAll()
	if err != nil || len(rows) != 45 {
		t.Fatal(len(rows), err)
	}
	for _, row := range rows[1:] {
		settings := []string{"workload.ppn=" + row[4], "workload.size=" + row[8], "workload.root=" + row[9], "workload.collective=" + row[6], "workload.algorithm=simgrid:" + row[7]}
		if row[6] == "p2p" {
			settings = []string{"workload.file=p2p.goal"}
		}
		goal := fmt.Sprintf("num_ranks %s\nrank 0 {\na: send %sb to %s tag 0\n}\nrank %[3]s {\na: recv %[2]sb from 0 tag 0\n}\n", row[5], row[8], row[9])
		s := run(t, reftest.Read(t, "simgrid", "flow", row[0]), input.Files{"p2p.goal": goal}, settings...)
		last, _ := strconv.ParseFloat(row[10], 64)
		mean, _ := strconv.ParseFloat(row[11], 64)
		if off(s.Seconds, last) > 1e-6 || off(s.AvgSeconds, mean) > 1e-6 {
			t.Errorf("%v: got %g and %g", row, s.Seconds, s.AvgSeconds)
		}
	}
}

// Each line was replayed by SimGrid 3.32, with the model options of docs/flow.md. Its flows, [from, to, megabytes], all start at once.
func TestOtherClustersMatchSimGrid(t *testing.T) {
	data, err := os.ReadFile("testdata/simgrid.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c struct {
			Cluster string
			Seconds float64
			Flows   [][3]int
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		ops := map[int]string{}
		for i, f := range c.Flows {
			ops[f[0]] += fmt.Sprintf("s%d: send %db to %d tag %[1]d\n", i, f[2]*1e6, f[1])
			ops[f[1]] += fmt.Sprintf("r%d: recv %db from %d tag %[1]d\n", i, f[2]*1e6, f[0])
		}
		goal, ranks := "", 0
		for r, block := range ops {
			goal, ranks = goal+fmt.Sprintf("rank %d {\n%s}\n", r, block), max(ranks, r+1)
		}
		s := run(t, file(c.Cluster), input.Files{"f.goal": fmt.Sprintf("num_ranks %d\n%s", ranks, goal)}, "workload.file=f.goal")
		if off(s.Seconds, c.Seconds) > 1e-5 {
			t.Errorf("%s, %d flows: %g s, want %g", c.Cluster, len(c.Flows), s.Seconds, c.Seconds)
		}
	}
}

const ring = "topology='TORUS' topo_parameters='4' radical='0-3' bw='1GBps' lat='1us' "

func TestWhatIsNotHonouredIsSaid(t *testing.T) {
	for xml, want := range map[string]string{
		file(ring + "bb_bw='1GBps'"):                                        `bb_bw="1GBps" is not applied`,
		file(ring + "state_file='a.txt'"):                                   "state_file",
		file(ring + "sharing_policy='FATPIPE'"):                             "acts as SHARED",
		file(strings.Replace(ring, "0-3", "0-3,9", 1)):                      "names 5 hosts",
		file(ring + "/><trace id='x\nswitch.name = logp'"):                  `<trace> "x\nswitch.name = logp" is left out`,
		file(ring + "/><config><prop id='smpi/os' value='1'/></config><AS"): `option "smpi/os" is not applied`,
	} {
		p, err := platform.Import("p.xml", xml)
		text, warnings := p.Config, p.Warnings
		if err != nil || len(warnings) != 1 || warnings[0].Line != 4 || !strings.Contains(warnings[0].Message, want) || !strings.Contains(text, want) {
			t.Errorf("want %q; got %v, %v in\n%s", want, warnings, err, text)
		}
		run(t, xml, nil)
	}
}

func TestBadPlatforms(t *testing.T) {
	for xml, want := range map[string]string{
		"<platform><router id='a'/></platform>":                    "no <cluster>",
		file(ring)[:150]:                                           "p.xml:4:1: the XML is damaged or cut off",
		strings.Repeat("<zone>", 200):                              "limit of 100",
		strings.Replace(file(ring), "</platform>", "\n</zone>", 1): "p.xml:6:1: the XML is damaged or cut off: element <platform> closed by </zone>",
		file(ring + "\n\ncore=4"):                                  "p.xml:6:1: the XML is damaged or cut off: unquoted",
		file(ring + "bw='2GBps'"):                                  "given once",
		file(strings.Replace(ring, "0-3", "0-2", 1)):               `write radical="0-3"`,
		file(strings.Replace(ring, "1GBps", "1us", 1)):             "p.xml:4:1: in bw",
		file(strings.Replace(ring, "TORUS", "CUBE", 1)):            "use FLAT, TORUS, FAT_TREE or DRAGONFLY",
		file(strings.Replace(ring, "'4'", "'4;0'", 1)):             "topo_parameters",
		file("radical='0-99999999999' bw='1GBps' lat='0'"):         "limit",
	} {
		if _, err := platform.Import("p.xml", xml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherSpellingsOfXML(t *testing.T) {
	want, _ := platform.Import("p.xml", file(ring))
	for old, spelling := range map[string]string{
		"version='1.0'": "version='1.0' encoding='ISO-8859-1'",
		".dtd\">":       ".dtd\" [<!-- <cluster/> --> <!ELEMENT a (b)>]>",
		"<cluster":      "<!-- <cluster id='old'/> --><cluster",
		"'1GBps'":       "'&#49;GBps'",
		"/>":            "></cluster>",
	} {
		if got, err := platform.Import("p.xml", strings.Replace(file(ring), old, spelling, 1)); got.Config != want.Config {
			t.Errorf("%s gives %v and\n%s", spelling, err, got.Config)
		}
	}
}

// The times are SimGrid 3.32's, for one message of a megabyte.
func TestOneMessage(t *testing.T) {
	const flat = "<platform><cluster radical='0-3' bw='1GBps' lat='1us' %s/></platform>"
	files := input.Files{"f.goal": "num_ranks 2\nrank 0 {\na: send 1000000b to 1 tag 0\n}\nrank 1 {\na: recv 1000000b from 0 tag 0\n}\n"}
	for _, c := range []struct {
		attributes, ppn string
		seconds         float64
	}{
		{"bb_bw='100MBps' bb_sharing_policy='FATPIPE'", "1", 10002.16e-6},
		{"", "2", 1002.016e-6},
	} {
		if s := run(t, fmt.Sprintf(flat, c.attributes), files, "workload.file=f.goal", "workload.ppn="+c.ppn); off(s.Seconds, c.seconds) > 1e-6 {
			t.Errorf("%+v: %g s", c, s.Seconds)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add(file(ring + "core='4' limiter_link='2Gbps'"))
	f.Add(file("radical='1-4,7' bw='1GiBps' lat='1ms' bb_bw='1GBps' bb_lat='2us'"))
	f.Add(file("topology='FAT_TREE' topo_parameters='2;4,4;1,2;1,2' radical='0-15' bw='1GBps' lat='0'"))
	f.Add(file("topology='DRAGONFLY' topo_parameters='3,4;2,2;4,1;2' radical='0-47' bw='1GBps' lat='0'"))
	f.Fuzz(func(t *testing.T, xml string) {
		p, err := platform.Import("p.xml", xml)
		if err != nil {
			return
		}
		// The config may pass a limit of its own, but nothing in the file may change its model.
		if cfg, err := config.Parse(p.Config); err == nil && cfg.Switch.Model != config.Flow {
			t.Errorf("not a flow config:\n%s", p.Config)
		}
	})
}
