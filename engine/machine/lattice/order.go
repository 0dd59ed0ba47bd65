package lattice

// step is one switch's turn to be placed.
type step struct {
	sw      int
	parent  int // a neighbour placed before it
	anchors int // how many such neighbours it has
}

// How firmly the switches placed so far hold one that is not, firmest first.
const (
	pinned  = iota // by two or more links, which leave it at most two places
	hinged         // by one, but a neighbour is held too, so placing it closes a cycle at the next step
	loose          // by one
	hanging        // by one, on a branch with no cycle: it fits in many places and constrains nothing else
	grips
)

// growthOrder orders the switches outward from the seed, always taking the most firmly held.
// A wrong choice of place then shows within a few steps, and the search seldom goes far back.
func growthOrder(g *graph, seed int) []step {
	steps := make([]step, g.size()) // by switch
	placed, branch := make([]bool, g.size()), g.branches()
	order := make([]step, 0, g.size())
	var waiting [grips][]int // oldest first; a switch may wait in several
	steps[seed].sw, waiting[pinned] = seed, []int{seed}

	for grip := pinned; grip < grips; {
		if len(waiting[grip]) == 0 {
			grip++
			continue
		}
		v := waiting[grip][0]
		waiting[grip] = waiting[grip][1:]
		if placed[v] {
			continue
		}
		placed[v] = true
		order = append(order, steps[v])
		grip = pinned
		for _, w := range g.adjacent[v] {
			steps[w].anchors++
			switch {
			case placed[w]:
			case steps[w].anchors > 1:
				waiting[pinned] = append(waiting[pinned], w)
			case branch[w]:
				steps[w].sw, steps[w].parent = w, v
				waiting[hanging] = append(waiting[hanging], w)
			default:
				steps[w].sw, steps[w].parent = w, v
				waiting[loose] = append(waiting[loose], w)
				for _, x := range g.adjacent[w] {
					if !placed[x] && steps[x].anchors > 0 {
						waiting[hinged] = append(waiting[hinged], x)
					}
				}
			}
		}
	}
	return order
}

// branches marks the switches that go when dead ends are cut away, again and again.
func (g *graph) branches() []bool {
	branch, lost := make([]bool, g.size()), make([]int, g.size())
	var ends []int
	for v := range g.size() {
		if g.degree(v) == 1 {
			ends = append(ends, v)
		}
	}
	for i := 0; i < len(ends); i++ {
		branch[ends[i]] = true
		for _, w := range g.adjacent[ends[i]] {
			lost[w]++
			if g.degree(w)-lost[w] == 1 {
				ends = append(ends, w)
			}
		}
	}
	return branch
}
