package fabric_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/lattice"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/whole"
)

func TestRoutingsAgainstOpenSM(t *testing.T) {
	text, err := os.ReadFile("testdata/opensm-engines.csv")
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		name, settings, refused := row[0], row[1]+"; switch.router.name = "+row[0], row[2] == ""
		if refused && name != fabric.DFSSSP {
			if _, err := fabric.Analyse(load(t, settings, nil)); err == nil || !strings.Contains(err.Error(), name+" cannot route") {
				t.Errorf("%s: OpenSM refuses, and we give %v", settings, err)
			}
			continue
		}
		r := analyse(t, settings, nil)
		checkVerdict(t, settings, r)
		t.Logf("%s: lanes, hops and busiest link are %d %d %d, and OpenSM's %v", settings, r.Lanes, r.Verdict.Hops, r.Verdict.Busiest, row[2:])
		if !r.Safe || r.Routing != name {
			t.Errorf("%s: %s", settings, r.Judgement())
		}
		if refused { // for want of lanes
			continue
		}
		var theirs [3]int64
		for i := range theirs {
			theirs[i], _ = strconv.ParseInt(row[2+i], 10, 64)
		}
		// Only torus-2QoS leaves no choice among paths.
		evenEnough := r.Verdict.Busiest == theirs[2] || name != fabric.Torus2QoS && float64(r.Verdict.Busiest) <= 1.15*float64(theirs[2])
		if int64(r.Lanes) > theirs[0] || r.Verdict.Hops != theirs[1] || !evenEnough {
			t.Errorf("%s: %d lanes, %d hops and %d on the busiest link; OpenSM has %v", settings, r.Lanes, r.Verdict.Hops, r.Verdict.Busiest, theirs)
		}
	}
}

func TestOpenSMRoutingsOnRandomDamagedCabling(t *testing.T) {
	random, routed := rand.New(rand.NewPCG(7, 7)), 0
	for i := range 40 {
		shape := []int{3 + random.IntN(4), 3 + random.IntN(3), 3}[:2+i%2]
		links := lattice.Links(shape, slices.Repeat([]bool{true}, len(shape)))
		random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
		if i%5 == 0 {
			links = append(links, links...)
		}
		files := shuffled(t, whole.Product(shape), links[random.IntN(3):], 1+i%3, uint64(i))
		settings := ".name = file; .file = f"
		if i%4 < 2 {
			settings += fmt.Sprint("; .failed_switches = sw-000", random.IntN(9))
		}
		r := analyse(t, settings+"; switch.router.name = dfsssp", files)
		if a := checkVerdict(t, fmt.Sprint("dfsssp ", i), r); !r.Safe || a.longer+a.changing > 0 {
			t.Errorf("case %d: %s %d routes are not shortest", i, r.Judgement(), a.longer)
		}
		if r, err := fabric.Analyse(load(t, settings+"; switch.router.name = torus-2QoS", files)); err == nil {
			if routed++; checkVerdict(t, fmt.Sprint("torus-2QoS ", i), r).lanes > 4 || !r.Safe {
				t.Errorf("case %d: %s", i, r.Judgement())
			}
		}
	}
	if routed < 25 {
		t.Errorf("torus-2QoS routes only %d", routed)
	}
}

// This is what ftree is for: on a full tree, no two routes of a shift share a link.
func TestFTreeCarriesEveryShiftWithoutContention(t *testing.T) {
	for _, tree := range []string{".down = [4,6]; .up = [1,4]", ".down = [3,3,4]; .up = [1,3,3]", ".down = [4,4]; .up = [1,2]; .parallel = [1,2]"} {
		r := analyse(t, ".name = fat_tree; "+tree+"; switch.router.name = ftree", nil)
		for shift := 1; shift < r.Hosts; shift++ {
			taken := map[routing.Hop]bool{}
			for from := range r.Hosts {
				for _, hop := range r.Router.Route(nil, topology.Node(from), topology.Node((from+shift)%r.Hosts)) {
					if taken[hop] {
						t.Fatalf("%s: two routes of a shift by %d share a link", tree, shift)
					}
					taken[hop] = true
				}
			}
		}
	}
}
