package table

import "github.com/toruscope/toruscope/engine/machine/topology"

// chooseCables rewrites the table from edges to links.
func (p *spreader) chooseCables() {
	n := p.switches()
	var chosen []uint8 // as the table: which cable of the edge
	if p.parallel {
		chosen = p.shareCables()
	}
	for target := range p.table.nodesAt {
		ports := row(p.table.port, target, n)
		for s, port := range ports {
			if e := p.first[s] + edge(port); e < p.first[s+1] {
				cable := 0
				if chosen != nil {
					cable = int(chosen[target*n+s])
				}
				ports[s] = uint16(p.cables[e][cable] - p.m.First[s])
			}
		}
	}
}

// shareCables gives each flow the parallel cable that it loads least. Flows differ in size,
// so a second round lets each choose again, knowing all the others.
func (p *spreader) shareCables() []uint8 {
	const management = 1.0 / 1024 // so that routes without nodes take turns too
	chosen, load := make([]uint8, len(p.table.port)), make([]float64, p.m.Links())
	for round := range 2 {
		p.eachTarget(func(t tree) {
			choices := row(chosen, p.target, p.switches())
			for _, s := range p.order[1:] {
				cables, flow := p.cables[p.next(t, s)], p.flow[s]+management
				cables = cables[:min(len(cables), 1<<8)]
				busy := func(l topology.Link) float64 { return (load[l] + flow) / rate(p.m, l) }
				if round > 0 {
					load[cables[choices[s]]] -= flow
				}
				for i, l := range cables {
					if busy(l) < busy(cables[choices[s]]) {
						choices[s] = uint8(i)
					}
				}
				load[cables[choices[s]]] += flow
			}
		})
	}
	return chosen
}
