package fabric_test

import (
	"reflect"
	"testing"

	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/lattice"
	"github.com/toruscope/toruscope/engine/machine/routing"
	"github.com/toruscope/toruscope/engine/machine/routing/deadlock"
)

// These hide a router's way of giving a route hop by hop.
type (
	wholeRoutes struct{ routing.Router }
	wholePaths  struct{ routing.SwitchRouter }
)

func TestRoutesFollowedHopByHopGiveTheVerdictOfWholeOnes(t *testing.T) {
	var reports []*fabric.Report
	links := lattice.Links([]int{6, 4}, []bool{true, true})
	for _, router := range []string{"dor", "lash", "minhop", "updn"} {
		for _, ties := range []string{"split", "up", "simgrid"} {
			settings := "switch.router.name=" + router + "; switch.router.ties=" + ties
			for _, machine := range []string{"geometry=9", "geometry=6x4x2", "geometry=4x6; .wrap=false,true; .concentration=3"} {
				reports = append(reports, analyse(t, settings+"; topology."+machine, nil))
			}
			for hosts := range 3 {
				reports = append(reports, analyse(t, settings+"; topology.file=f", shuffled(t, 24, append(links, links[:7*hosts]...), hosts, 1)))
			}
		}
	}
	for _, r := range reports {
		var hidden routing.Router = wholeRoutes{r.Router}
		if all, ok := r.Router.(routing.SwitchRouter); ok {
			hidden = wholePaths{all}
		}
		want, err := deadlock.Check(r.Machine, hidden)
		if err != nil || routing.ForwarderOf(r.Router) == nil || !reflect.DeepEqual(r.Verdict, want) {
			t.Errorf("%s on a %s: got %+v, want %+v (%v)", r.Routing, r.Machine.Describe(), r.Verdict, want, err)
		}
	}
}

func TestLongRoutesThatComeOnlyWholeAreNotChecked(t *testing.T) {
	if r := analyse(t, "topology.geometry=3000; .failed_links=0-1", nil); r.Verdict != nil || !r.Safe {
		t.Errorf("the verdict is %+v", r.Verdict)
	}
}

func BenchmarkLongRing(b *testing.B) {
	for b.Loop() {
		analyse(b, "topology.geometry=2000", nil)
	}
}
