package lattice

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
)

// maxSeeds is how many switches are tried as the seed.
const maxSeeds = 32

// poll is the vote for the most typical switch.
type poll struct {
	edge   []int
	ballot []string       // by switch: its polynomial, or "" if it has no vote
	votes  map[string]int // by polynomial
	seeds  []int          // most typical first
}

// vote groups switches by fingerprint. One with a better connected neighbour is on an edge or beside a
// gap, and has no vote: otherwise the 56 surface switches of a 4x4x4 mesh would outvote the 8 inside it.
func vote(g *graph, local *neighbourhoods) *poll {
	p := &poll{ballot: make([]string, g.size()), votes: map[string]int{}}
	known := map[matrix]string{} // a lattice has few different matrices
	var voters []int
	for v, list := range g.adjacent {
		if slices.ContainsFunc(list, func(w int) bool { return g.degree(w) > len(list) }) {
			p.edge = append(p.edge, v)
			continue
		}
		m := local.matrices[v]
		if known[m] == "" {
			known[m] = m.polynomial()
		}
		p.ballot[v] = known[m]
		p.votes[known[m]]++
		voters = append(voters, v)
	}
	votes := make([]int, g.size())
	for _, v := range voters {
		votes[v] = p.votes[p.ballot[v]]
	}
	stable.SortFunc(voters, func(v, w int) int {
		return cmp.Or(votes[w]-votes[v], g.degree(w)-g.degree(v), cmp.Compare(p.ballot[v], p.ballot[w]), v-w)
	})
	// Switches next to each other in the file are often close in the fabric, and would fail alike.
	winners := votes[voters[0]]
	for i := 0; i < len(voters) && len(p.seeds) < maxSeeds; i += max(1, winners/maxSeeds) {
		p.seeds = append(p.seeds, voters[i])
	}
	return p
}

func (p *poll) working(seed int) Working {
	return Working{Edge: p.edge, Seed: seed, Votes: p.votes[p.ballot[seed]], Polynomial: p.ballot[seed]}
}
