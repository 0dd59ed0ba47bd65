package cabling

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
)

// Generate cables a graph with 4xEDR links as an installer might: GUIDs, port numbers and the order of
// switches come from the seed, and say nothing of position. A repeated link is a parallel cable.
// It also returns where each of the graph's switches went in Fabric.Switches.
func Generate(switches int, links [][2]int, hostsPerSwitch int, seed uint64) (*Fabric, []int) {
	random := rand.New(rand.NewPCG(seed, 0))
	place := random.Perm(switches)
	degree := make([]int, switches+1)
	for _, l := range links {
		degree[l[0]]++
		degree[l[1]]++
	}
	ports := max(8, slices.Max(degree)+hostsPerSwitch)
	rate := Rate{4, EDR}

	f := &Fabric{Form: Records, Switches: make([]Switch, switches), Adapters: switches * hostsPerSwitch}
	free := make([][]int, switches) // each switch's ports, from 0, in the order of use
	for i, serial := range random.Perm(switches) {
		guid := GUID(0x0002c902<<32 + uint64(serial+1)<<12 + random.Uint64N(1<<8)<<4)
		f.Switches[i] = Switch{ID: guid.String(), GUID: guid, Name: fmt.Sprintf("sw-%04d", i), LID: toLID(i + 1), Ports: ports}
		free[i] = random.Perm(ports)
		slices.Sort(free[i][:hostsPerSwitch])
	}
	takePort := func(s int) int {
		port := free[s][0] + 1
		free[s] = free[s][1:]
		return port
	}
	for i := range f.Adapters {
		guid, s := GUID(0x0002c903<<32+uint64(i+1)<<4), i/hostsPerSwitch
		f.Hosts = append(f.Hosts, Host{
			ID: guid.String(), Name: fmt.Sprintf("node%04d HCA-1", i), Port: 1, PortGUID: guid + 1, LID: toLID(switches + i + 1),
			Switch: s, SwitchPort: takePort(s), Rate: rate,
		})
	}
	for _, l := range links {
		a, b := place[l[0]], place[l[1]]
		aPort, bPort := takePort(a), takePort(b)
		f.Switches[a].Links = append(f.Switches[a].Links, Link{Port: aPort, To: b, ToPort: bPort, Rate: rate})
		f.Switches[b].Links = append(f.Switches[b].Links, Link{Port: bPort, To: a, ToPort: aPort, Rate: rate})
	}
	for i := range f.Switches {
		stable.SortFunc(f.Switches[i].Links, func(a, b Link) int { return a.Port - b.Port })
	}
	return f, place
}
