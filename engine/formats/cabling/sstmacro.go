package cabling

import (
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/stable"
)

// sstFile is SST/macro's topology file, in which every switch and node lists its cables by port:
//
//	{"switches": {"sw0": {"outports": {"0": {"destination": "node0", "inport": 0}}}}, "nodes": {"node0": {}}}
type sstFile struct {
	Switches, Nodes map[string]sstPart
}

type sstPart struct {
	Outports map[string]sstCable
	Channels map[string]struct{ Ports []int } `json:"port_channels"`
}

type sstCable struct {
	Destination string
	Inport      int
}

func isSSTMacro(text string) bool {
	return strings.Contains(text, `"outports"`) && strings.Contains(text, `"destination"`)
}

// sstReader turns the file into a Fabric. As in SST/macro, only the switches' lists count.
type sstReader struct {
	sstFile
	name   string
	fabric *Fabric
	index  map[string]int // of switches
}

func parseSSTMacro(name, text string) (*Fabric, error) {
	r := &sstReader{name: name, fabric: &Fabric{Form: SSTMacro}, index: map[string]int{}}
	if err := input.DecodeJSON(name, text, &r.sstFile); err != nil {
		return nil, err
	}
	switch {
	case len(r.Switches) == 0:
		return nil, r.errorf(`the topology file has no "switches"`)
	case len(r.Switches) > MaxSwitches:
		return nil, r.errorf("the fabric is over the limit of %d switches", MaxSwitches)
	case len(r.Switches)+len(r.Nodes) > MaxNodes:
		return nil, r.errorf("the fabric is over the limit of %d switches and adapters", MaxNodes)
	}
	names := stable.SortedFunc(stable.Keys(r.Switches), strings.Compare)
	for i, name := range names {
		r.index[name] = i
	}
	for _, name := range names {
		if err := r.addSwitch(name); err != nil {
			return nil, err
		}
	}
	cabled := map[string]bool{}
	for _, h := range r.fabric.Hosts {
		cabled[h.ID] = true
	}
	for _, node := range stable.SortedFunc(stable.Keys(r.Nodes), strings.Compare) {
		if !cabled[node] {
			return nil, r.errorf("no switch has a port that leads to the node %q", node).Advise("add one, or remove the node")
		}
	}
	r.fabric.Adapters = len(cabled)
	return r.fabric, nil
}

func (r *sstReader) errorf(format string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.Position{File: r.name}, format, args...)
}

func (r *sstReader) addSwitch(name string) error {
	part, s := r.Switches[name], Switch{ID: name, Name: name}
	if _, isNode := r.Nodes[name]; isNode || name == "" {
		return r.errorf("the switch %q needs a name of its own", name)
	}
	var ports []int
	for _, key := range stable.SortedFunc(stable.Keys(part.Outports), strings.Compare) {
		port, err := strconv.Atoi(key)
		if err != nil || port < 0 || port > MaxPorts || strconv.Itoa(port) != key {
			return r.errorf("%s has the port %q, which is not a number from 0 to the limit of %d", name, key, MaxPorts)
		}
		ports = append(ports, port)
	}
	slices.Sort(ports)
	for _, port := range ports {
		if err := r.addCable(&s, port, part.Outports[strconv.Itoa(port)]); err != nil {
			return err
		}
		s.Ports = port + 1
	}
	channels := map[string][]int{}
	for name, channel := range part.Channels {
		channels[name] = channel.Ports
	}
	r.fabric.Switches, r.fabric.Channels = append(r.fabric.Switches, s), append(r.fabric.Channels, channels)
	return nil
}

func (r *sstReader) addCable(s *Switch, port int, c sstCable) error {
	if _, isNode := r.Nodes[c.Destination]; isNode {
		r.fabric.Hosts = append(r.fabric.Hosts, Host{ID: c.Destination, Name: c.Destination, Port: c.Inport, Switch: r.index[s.ID], SwitchPort: port})
		return nil
	}
	far, known := r.Switches[c.Destination]
	switch {
	case !known:
		return r.errorf("port %d of %s leads to %q, which is neither a switch nor a node", port, s.ID, c.Destination)
	case c.Destination == s.ID:
		return r.errorf("port %d of %s leads back to that switch", port, s.ID).Advise("correct or remove it")
	case far.Outports[strconv.Itoa(c.Inport)] != sstCable{s.ID, port}:
		return r.errorf("port %d of %s leads to port %d of %s, which does not lead back to it", port, s.ID, c.Inport, c.Destination).
			Advise("list each cable alike at both ends")
	}
	s.Links = append(s.Links, Link{Port: port, To: r.index[c.Destination], ToPort: c.Inport})
	return nil
}
