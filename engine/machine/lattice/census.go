package lattice

import "slices"

// census counts the small things in a graph. None of the counts can rise when parts go missing.
type census struct {
	switches, links    int
	triangles, squares int
	degrees            [maxDegree + 1]int // switches, by their number of links
	bipartite          bool
}

func (g *graph) census(local *neighbourhoods) census {
	c := census{
		switches: g.size(), links: g.links, triangles: local.triangles, squares: local.squares,
		bipartite: g.layered(g.hopsFrom(0)),
	}
	for v := range g.size() {
		c.degrees[g.degree(v)]++
	}
	return c
}

// census multiplies the lattice up from a single switch, one axis at a time.
func (s shape) census() census {
	c := census{switches: 1, bipartite: true}
	c.degrees[0] = 1
	for _, a := range s {
		c.triangles *= a.size
		if a == (axis{3, true}) {
			c.triangles += c.switches
		}
		c.squares = c.squares*a.size + c.links*a.links()
		c.links = c.links*a.size + c.switches*a.links()
		c.switches *= a.size
		c.bipartite = c.bipartite && (!a.wrap || a.size%2 == 0)

		ends, before := 2*(a.size-a.links()), c.degrees
		clear(c.degrees[:])
		for degree, n := range before {
			c.degrees[min(degree+1, maxDegree)] += n * ends
			c.degrees[min(degree+2, maxDegree)] += n * (a.size - ends)
		}
	}
	return c
}

func (c *census) degreeRange() (least, most int) {
	least = slices.IndexFunc(c.degrees[:], func(n int) bool { return n > 0 })
	for most = maxDegree; c.degrees[most] == 0; {
		most--
	}
	return least, most
}

// mayHold reports whether the counts allow part to be this lattice with things taken away.
func (c *census) mayHold(part *census) bool {
	_, most := c.degreeRange()
	lost := c.links - part.links
	within := func(n, limit int) bool { return 0 <= n && n <= limit }
	if !within(c.triangles-part.triangles, lost) || !within(c.squares-part.squares, lost*(most-1)) ||
		c.bipartite && !part.bipartite {
		return false
	}
	room := 0 // places with at least this many links, less the switches that need one
	for degree := maxDegree; degree >= 0; degree-- {
		room += c.degrees[degree] - part.degrees[degree]
		if room < 0 {
			return false
		}
	}
	return true
}

// shells counts the switches at each distance from one.
func (g *graph) shells(centre int) []int {
	hops := g.hopsFrom(centre)
	shells := make([]int, slices.Max(hops)+1)
	for _, h := range hops {
		shells[h]++
	}
	return shells
}

// reaches reports whether the lattice has, within each distance of its centre, as many places as a fabric
// with these shells has switches. Damage only lengthens paths, so this rules out shapes that are too long and thin.
func (s shape) reaches(shells []int) bool {
	own, radius := make([]int, len(shells)), 0
	own[0] = 1
	for _, a := range s {
		for r := radius; r >= 0; r-- {
			for hops := 1; hops <= a.size/2 && r+hops < len(own); hops++ {
				own[r+hops] += own[r] * min(2, a.size-2*hops+1) // an even axis has one farthest place
			}
		}
		radius = min(radius+a.size/2, len(own)-1)
	}
	room := 0
	for r, n := range shells {
		room += own[r] - n
		if room < 0 {
			return false
		}
	}
	return true
}
