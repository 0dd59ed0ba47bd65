package lattice

import "math/bits"

// far stands for every distance of 4 or more. In an intact lattice, two neighbours of a switch
// are 2 apart if they are on different axes, and otherwise 1 (a ring of 3), 3 (a ring of 5) or far.
const far = 4

// matrix holds the distances among one switch's neighbours, by paths that avoid the switch.
type matrix struct {
	order int
	cells string // row by row
}

func (m matrix) at(i, j int) int { return int(m.cells[i*m.order+j]) }

// neighbourhoods is what can be seen within two hops of each switch.
type neighbourhoods struct {
	matrices  []matrix // by switch
	triangles int      // in the whole graph
	squares   int
}

// examine finds every switch's matrix. It fails if two switches have three neighbours in common:
// no lattice has that, whatever is missing from it, and nearly every fat tree does.
func (g *graph) examine() (*neighbourhoods, bool) {
	local := &neighbourhoods{matrices: make([]matrix, g.size())}
	touches := make([]uint32, g.size()) // bit i: is linked to neighbour i of the switch in hand
	var cells []byte
	for v, list := range g.adjacent {
		for i, a := range list {
			for _, x := range g.adjacent[a] {
				if x == v {
					continue
				}
				touches[x] |= 1 << i
				switch bits.OnesCount32(touches[x]) {
				case 2:
					local.squares++
				case 3:
					return nil, false
				}
			}
		}
		cells = cells[:0]
		for i, a := range list {
			local.triangles += bits.OnesCount32(touches[a])
			cells = g.appendRow(cells, v, i, touches)
		}
		local.matrices[v] = matrix{len(list), string(cells)}
		for _, a := range list {
			for _, x := range g.adjacent[a] {
				touches[x] = 0
			}
		}
	}
	local.squares /= 4   // seen from each corner
	local.triangles /= 6 // from each corner, both ways round
	return local, true
}

// appendRow adds the distances from neighbour i of v to each of v's neighbours.
func (g *graph) appendRow(cells []byte, v, i int, touches []uint32) []byte {
	a := g.adjacent[v][i]
	within := [far]uint32{1 << i, touches[a]} // by distance, the neighbours that a walk of that length reaches
	for _, x := range g.adjacent[a] {
		if x == v {
			continue
		}
		within[2] |= touches[x]
		for _, y := range g.adjacent[x] {
			within[3] |= touches[y]
		}
	}
	for j := range g.degree(v) {
		distance := byte(0)
		for distance < far && within[distance]>>j&1 == 0 {
			distance++
		}
		cells = append(cells, distance)
	}
	return cells
}

// opposite returns the neighbour that shares no square with neighbour i, and so lies on its axis.
// The count of such neighbours is 0 at the end of a line, and may be over 1 beside a gap.
func (m matrix) opposite(i int) (j, count int) {
	for k := range m.order {
		if k != i && m.at(i, k) != 2 {
			j = k
			count++
		}
	}
	return j, count
}
