package lft

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

const dump = `Unicast lids [0x0-0x10] of switch Lid 1 guid 0x00000000000000a0 (spine (old)):
  Lid  Out   Destination
       Port     Info
0x0001 000 : (Switch portguid 0x00000000000000a0: 'spine')
0x0010 010 : (Channel Adapter portguid 0x00000000000000c1: 'node')
2 valid lids dumped
Multicast mlids [0xc000-0xc3ff] of switch Lid 1 guid 0x00000000000000a0 (spine (old)):
0xc000      x x
1 valid mlids dumped
Unicast lids [0-16] of switch Lid 2 guid 0x00000000000000b0 ('leaf'):
0x0010 002 # Channel Adapter portguid 0x00000000000000c1: 'node'
16 lids dumped
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectError(t *testing.T, err error, line int, cause string) {
	t.Helper()
	if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Line != line || !strings.Contains(d.Message, cause) {
		t.Errorf("got %v, want %q on line %d", err, cause, line)
	}
}

func TestParse(t *testing.T) {
	s := must(Parse("f", "$ dump_fts\n"+dump+"$ ")).Switches
	if len(s) != 2 || s[0].Name != "spine (old)" || s[1].Name != "leaf" || s[1].GUID != 0xb0 || !Detect(dump) {
		t.Fatalf("got %+v", s)
	}
	for lid, want := range map[cabling.LID]int{1: 0, 16: 10, 2: -1, 17: -1} {
		if port, ok := s[0].Port(lid); ok != (want >= 0) || ok && port != want {
			t.Errorf("LID %d goes to port %d (%v), not %d", lid, port, ok, want)
		}
	}
}

func TestAnEditedDumpReadsAlike(t *testing.T) {
	want := must(Parse("f", dump))
	for _, text := range []string{strings.ToUpper(dump), strings.ReplaceAll(dump, " ", "\t"), strings.ReplaceAll(dump, "\n", " # note\n"), strings.ReplaceAll(dump, "\n", ";note\n")} {
		got := must(Parse("f", text))
		if !Detect(text) || len(got.Switches) != 2 || !reflect.DeepEqual(got.Switches[0].ports, want.Switches[0].ports) || !reflect.DeepEqual(got.owners, want.owners) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestBadDumps(t *testing.T) {
	upTo := func(mark string) string { before, _, _ := strings.Cut(dump, mark); return before }
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"nothing", 1, "no forwarding table"},
		{dump[:40], 1, "cut off"},
		{upTo("2 valid"), 5, "cut off"},
		{upTo(" 010"), 5, "cut off"},
		{strings.TrimPrefix(dump, upTo("0x0001")), 1, "no switch"},
		{strings.Replace(dump, "2 valid", "3 valid", 1), 6, "2 of its 3 rows"},
		{strings.Replace(dump, "0x0010 010", "0x0001 010", 1), 5, "already sends"},
		{dump + dump, 13, "already has a table"},
	} {
		_, err := Parse("f", c.text)
		expectError(t, err, c.line, c.cause)
	}
}

func TestTablesMustMatchTheCabling(t *testing.T) {
	tables := must(Parse("f", dump))
	_, err := tables.For(&cabling.Fabric{Switches: []cabling.Switch{{GUID: 0xd0, ID: "third"}}})
	expectError(t, err, 10, `no table for the switch "third"`)
	_, err = tables.For(&cabling.Fabric{Hosts: []cabling.Host{{LID: 16, PortGUID: 0xc2}}})
	expectError(t, err, 5, "LID 16")
}

// Following the tables from every switch must reach every host.
func TestReferenceTablesDeliver(t *testing.T) {
	for tables, fabric := range map[string]string{
		"fabrics/tables/mesh-4x4.minhop.opensm-lfts.dump":  "fabrics/mesh-4x4.topo",
		"fabrics/tables/mesh-4x4.lash-mesh.dump_fts-n.txt": "fabrics/mesh-4x4.topo",
		"fabrics/tables/torus-5x5.lash-mesh.dump_fts.txt":  "fabrics/torus-5x5.topo",
		"real/avakas.ibroute":                              "real/avakas.ports",
		"real/plafrim.ibroute":                             "real/plafrim.ports",
	} {
		f := must(cabling.Parse(fabric, reftest.Read(t, "opensm", fabric+".gz")))
		bySwitch := must(must(Parse(tables, reftest.Read(t, "opensm", tables+".gz"))).For(f))
		for _, h := range f.Hosts {
			for from := range f.Switches {
				if !delivers(f, bySwitch, from, h) {
					t.Fatalf("%s: no route from %s to %s", tables, f.Switches[from].Label(), h.Label())
				}
			}
		}
	}
}

func delivers(f *cabling.Fabric, tables []*Table, at int, h cabling.Host) bool {
	for range f.Switches {
		port, _ := tables[at].Port(h.LID)
		if at == h.Switch {
			return port == h.SwitchPort
		}
		for _, l := range f.Switches[at].Links {
			if l.Port == port {
				at = l.To
			}
		}
	}
	return false
}

func FuzzParse(f *testing.F) {
	f.Add(dump)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse("f", text); err != nil && diag.From(err).Line < 1 {
			t.Fatalf("no line in %v", err)
		}
	})
}
