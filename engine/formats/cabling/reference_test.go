package cabling

import (
	"maps"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/support/reftest"
)

func TestRealCaptures(t *testing.T) {
	type counts struct{ switches, adapters, ports, aggregation, cables, slow, uneven int }
	for name, want := range map[string]counts{
		"topograph-ndr.topo": {40, 542, 542, 40, 532, 0, 6},
		"sx6036-fdr10.topo":  {8, 144, 145, 0, 47, 0, 1},
		"avakas.ports":       {25, 281, 281, 0, 288, 1, 0},
		"plafrim.ports":      {9, 125, 125, 0, 76, 38, 4},
		"plafrim2-a.ports":   {7, 96, 96, 0, 59, 0, 1},
		"plafrim2-b.ports":   {1, 23, 23, 0, 0, 1, 0},
	} {
		f := parse(t, reftest.Read(t, "opensm", "real", name+".gz"))
		found := kinds(f)
		slow := len(slices.DeleteFunc(slices.Clone(found), func(k FindingKind) bool { return k != SlowLink }))
		got := counts{len(f.Switches), f.Adapters, len(f.Hosts), f.AggregationNodes, f.Cables(), slow, len(found) - slow}
		if got != want || f.Warnings != nil {
			t.Errorf("%s: got %+v and warnings %v, want %+v", name, got, f.Warnings, want)
		}
	}
}

func TestAllFormsAgree(t *testing.T) {
	type cable struct {
		from, to     GUID
		port, toPort int
		lid          LID
		rate         Rate
	}
	cables := func(path ...string) map[cable]bool {
		f, all := parse(t, reftest.Read(t, path...)), map[cable]bool{}
		for _, s := range f.Switches {
			for _, l := range s.Links {
				all[cable{s.GUID, f.Switches[l.To].GUID, l.Port, l.ToPort, s.LID, l.Rate}] = true
			}
		}
		for _, h := range f.Hosts {
			all[cable{f.Switches[h.Switch].GUID, h.PortGUID, h.SwitchPort, h.Port, h.LID, h.Rate}] = true
		}
		return all
	}
	want := cables("opensm", "fabrics", "mesh-4x4.topo.gz")
	for _, form := range []string{"full", "grouping", "ports"} {
		if got := cables("opensm", "fabrics", "tables", "mesh-4x4.ibnetdiscover-"+form+".txt.gz"); len(got) != 2*24+16 || !maps.Equal(got, want) {
			t.Errorf("--%s gives other cables than the default form", form)
		}
	}
}
