package lft

import (
	"testing"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

var levelTables = []string{
	"slid,dlid,sl\n3,16,2\n16,3,0\n",
	"3 16 2\n16 3 0",
	"3.0,1.6E+01,2\n16,3,0",
	"slid,dlid,sl ; paths\n\t3,16,2 ; there\n\t16,3,0\n",
	"slid\tdlid\tsl\n3\t\t16\t2\n16\t3\t\t0\n",
	"Paths, 2027\n\n\"SL\";\"SLID\";\"DLID\"\n2;3;16\n;;\n0;16;3 # back\n",
	"slid\tdlid\tsl\tnote\n0x3\t0x10\t0x2\t\n16\t3\t0\ta, b\n",
}

func TestLevels(t *testing.T) {
	for _, text := range levelTables {
		l := must(ParseLevels("f", text))
		there, _ := l.Level(3, 16)
		back, known := l.Level(16, 3)
		if _, other := l.Level(3, 3); there != 2 || back != 0 || !known || other {
			t.Errorf("%q gives %v", text, l)
		}
	}
	if !DetectLevels(levelTables[0]) || DetectLevels(dump) {
		t.Error("levels and forwarding tables are confused")
	}
}

func TestBadLevels(t *testing.T) {
	for row, cause := range map[string]string{
		"3,5": "cut off", "#REF!,5,1": "damaged", "3,5,16": "not a service level", "70000,5,1": "LID", "1,2,1": "already has level 0",
	} {
		_, err := ParseLevels("f", "slid,dlid,sl\n1,2,0\n"+row)
		expectError(t, err, 3, cause)
	}
	_, err := ParseLevels("f", "slid,dlid,sl\n")
	expectError(t, err, 1, "no service levels")
}

func TestReferenceLevels(t *testing.T) {
	l := must(ParseLevels("f", reftest.Read(t, "opensm", "fabrics", "tables", "torus-5x5.lash-mesh.path-sl.csv.gz")))
	lanes := map[uint8]bool{}
	for _, level := range l.level {
		lanes[level] = true
	}
	if len(l.level) != 25*24 || len(lanes) != 3 {
		t.Errorf("%d paths in %d lanes", len(l.level), len(lanes))
	}
}

func FuzzParseLevels(f *testing.F) {
	for _, text := range levelTables {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := ParseLevels("f", text); err != nil && diag.From(err).Line < 1 {
			t.Fatalf("no line in %v", err)
		}
	})
}
