package zones

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// arcs are the pipes of a platform's link, and the switches at its ends if it is drawn.
type arcs struct {
	up, down    topology.Link
	bottom, top topology.Switch
}

// buildMachine makes each host a switch with one node, as on a torus, and each other place that has links a switch with none.
func (r *Router) buildMachine(l *layout) error {
	m := &topology.Machine{Name: topology.File, Labels: &topology.Labels{}, Cables: []topology.Cable{{Width: 1}}}
	r.machine = m
	ports := r.addSwitches(l)

	classes := map[units.Bandwidth]topology.Class{0: 0}
	for _, steps := range ports {
		m.First = append(m.First, topology.Link(len(m.To)))
		for port, step := range steps {
			a, link := &r.arcs[step.Link], &r.Links[step.Link]
			if step.Down {
				a.down, m.To = topology.Link(len(m.To)), append(m.To, a.bottom)
			} else {
				a.up, m.To = topology.Link(len(m.To)), append(m.To, a.top)
			}
			rate := link.Bandwidth
			if link.Policy == platform.FatPipe {
				rate = 0 // its flows together have no limit
			}
			if _, known := classes[rate]; !known {
				classes[rate], m.Cables = topology.Class(len(m.Cables)), append(m.Cables, topology.Cable{Bandwidth: rate, Width: 1})
			}
			m.Class, m.Labels.Ports = append(m.Class, classes[rate]), append(m.Labels.Ports, int32(port))
		}
	}
	m.First = append(m.First, topology.Link(len(m.To)))
	if len(classes) > math.MaxUint16 {
		return fmt.Errorf("the platform's links have more different bandwidths than the limit of %d", math.MaxUint16-1)
	}
	r.addPipes(l)
	m.Layout.Level = m.Distances(m.Edge()...)
	for s, level := range m.Layout.Level {
		m.Layout.Level[s] = max(level, 0)
	}
	return nil
}

// addSwitches numbers the places, hosts first, and returns the steps that leave each.
func (r *Router) addSwitches(l *layout) (ports [][]platform.Step) {
	m, number := r.machine, slices.Repeat([]topology.Switch{topology.NoSwitch}, len(l.merged))
	switchAt := func(p place) topology.Switch {
		if number[p] == topology.NoSwitch {
			name := cmp.Or(l.names[p], fmt.Sprint("junction ", len(ports)))
			if l.isPoint(p) {
				name = r.Points[p].Name
			}
			number[p], ports = topology.Switch(len(ports)), append(ports, nil)
			m.Labels.SwitchNames, m.Labels.SwitchIDs = append(m.Labels.SwitchNames, name), append(m.Labels.SwitchIDs, "")
		}
		return number[p]
	}
	for id, point := range r.Points {
		if point.IsHost() {
			r.hosts, m.Hosts = append(r.hosts, platform.PointID(id)), append(m.Hosts, topology.Host{Switch: switchAt(place(id))})
			m.Labels.NodeNames, m.Speeds = append(m.Labels.NodeNames, point.Name), append(m.Speeds, point.Speed)
		}
	}
	r.arcs = make([]arcs, len(r.Links))
	for link := range platform.LinkID(len(r.Links)) {
		if a := &r.arcs[link]; l.used[link] {
			bottom, top := l.ends(link)
			a.bottom, a.top = switchAt(bottom), switchAt(top)
			ports[a.bottom] = append(ports[a.bottom], platform.Step{Link: link})
			ports[a.top] = append(ports[a.top], platform.Step{Link: link, Down: true})
		}
	}
	return ports
}

// addPipes describes the machine's links, and after them those of the platform that are not drawn.
func (r *Router) addPipes(l *layout) {
	m := r.machine
	m.Pipes = make([]topology.Pipe, m.Links())
	for id, link := range r.Links {
		a := &r.arcs[id]
		if !l.used[id] {
			a.up, a.down = topology.Link(len(m.Pipes)), topology.Link(len(m.Pipes)+1)
			m.Pipes = append(m.Pipes, topology.Pipe{}, topology.Pipe{})
		}
		up := topology.Pipe{Name: link.Name, Bandwidth: link.Bandwidth, Latency: link.Latency, Uses: a.up}
		if link.Policy == platform.FatPipe {
			up.Uses = topology.Unshared
		}
		m.Pipes[a.up], m.Pipes[a.down] = up, up
		if link.Policy == platform.SplitDuplex {
			m.Pipes[a.down].Uses = a.down
		}
	}
}
