package topology

import (
	"slices"
	"testing"
)

func TestAFailedSwitchTakesItsNICsAlong(t *testing.T) {
	m := NewGrid(Torus, &Grid{Shape: []int{4}, Wrap: []bool{true}}, GridCabling{Redundant: []int{1}, Concentration: 1})
	m.MoreNICs = []Attachment{{1, Host{Switch: 0}}, {2, Host{Switch: 1}}, {2, Host{Switch: 3}}}
	m.Owner = []Node{NoNode, 1, 2, 2}
	if got := m.NICsOf(nil, 2); !slices.Equal(got, []NIC{2, 5, 6}) || !m.JoinedInside(2, 6) || m.JoinedInside(2, 5) {
		t.Errorf("node 2 has the NICs %v", got)
	}
	broken := m.With(Faults{Switches: []Switch{1}})
	if !slices.Equal(broken.MoreNICs, []Attachment{{1, Host{Switch: 3}}}) || !slices.Equal(broken.Owner, []Node{NoNode, NoNode, 1, 1}) || m.Owner[2] != 2 {
		t.Errorf("left are %v, and the owners %v", broken.MoreNICs, broken.Owner)
	}
}
