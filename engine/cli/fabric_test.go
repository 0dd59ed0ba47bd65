package cli_test

import (
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/lattice"
)

type fabricOutput struct {
	fabric.Summary
	Routes []struct {
		Src, Dst string
		Hops     [][3]any
	}
}

// brokenTorus returns a 6x5 torus less one link, and its file.
func brokenTorus(t *testing.T) (*cabling.Fabric, string) {
	t.Helper()
	f, _ := cabling.Generate(30, lattice.Links([]int{6, 5}, []bool{true, true})[1:], 2, 9)
	var text strings.Builder
	if err := cabling.Write(&text, f); err != nil {
		t.Fatal(err)
	}
	return f, text.String()
}

func TestFabricRoutesFollowTheCables(t *testing.T) {
	f, text := brokenTorus(t)
	beyond := map[[2]any]string{}
	for _, s := range f.Switches {
		for _, l := range s.Links {
			beyond[[2]any{s.ID, float64(l.Port)}] = f.Switches[l.To].ID
		}
	}
	file := write(t, "my #1 cluster.topo", text)
	for name, safe := range map[string]bool{"lash": true, "dor": true, "updn": true, "minhop": false} {
		out := decode[fabricOutput](t, run(t, "fabric", "--routes", file, "--json", "--routing", name))
		if out.Switches != 30 || out.Hosts != 60 || len(out.Routes) != 30*29 || len(out.Lattice.Coordinates) != 30 || len(out.Lattice.MissingLinks) != 1 {
			t.Fatalf("%s: %d routes, and %+v", name, len(out.Routes), out.Summary)
		}
		if r := out.Routing; r.DeadlockFree != safe || (r.Cycle == nil) != safe {
			t.Errorf("%s: %+v", name, r)
		}
		for _, route := range out.Routes {
			at := route.Src
			for _, hop := range route.Hops {
				if hop[0] != at {
					break
				}
				at = beyond[[2]any{hop[0], hop[1]}]
			}
			if at != route.Dst {
				t.Fatalf("%s: the route %+v ends at %q", name, route, at)
			}
		}
	}
}

func TestFabricReport(t *testing.T) {
	_, text := brokenTorus(t)
	for out, wants := range map[string][]string{
		run(t, "fabric", write(t, "a.topo", text)):                             {"6x5 torus with parts missing", "Missing link between", "lash is free of deadlock", "may need more lanes"},
		run(t, "fabric", "-p", "topology.geometry=5", "--routing", "minhop"):   {"5 torus", "credit loop of 5 links", "(0), port"},
		run(t, "fabric", write(t, "a.ini", "topology.geometry=3"), "--routes"): {"0:1/1 2\n"},
		run(t, "fabric", "-p", "topology.geometry=32x32x32"):                   {"by construction, with 2 lanes", "limit"},
		run(t, "fabric", "-p", "topology.name=star", "--json", "--routes"):     {`"lattice":null`, `"routes":[]}`},
	} {
		for _, want := range wants {
			if !strings.Contains(out, want) {
				t.Errorf("%q is missing from:\n%s", want, out)
			}
		}
	}
}

func TestFabricRefusesWhatIsNoFabric(t *testing.T) {
	_, text := brokenTorus(t)
	for want, args := range map[string][]string{
		"no fabric is named": {},
		"empty.topo":         {write(t, "empty.topo", "")},
		"head.topo":          {write(t, "head.topo", "vendid=0x2c9\ndevid=0xbd36\n")},
		"cut.topo:":          {write(t, "cut.topo", text[:len(text)/3])},
		"--tables":           {write(t, "lfts", "Unicast lids [0-32] of switch Lid 2 guid 0x0002c90200768400 ('sw'):\n")},
		"lash, minhop":       {write(t, "a.topo", text), "--routing", "nue"},
	} {
		if r := execute(t, append([]string{"fabric"}, args...)...); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%v: exit %d, %q; want %q", args, r.code, r.err, want)
		}
	}
}
