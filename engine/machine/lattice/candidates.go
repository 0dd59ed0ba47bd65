package lattice

import (
	"cmp"
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
)

// damage is what a lattice has and the fabric lacks.
type damage struct {
	switches int
	links    int // between switches that are both there
}

func (d damage) parts() int { return d.switches + d.links }

// believable returns the most damage at which a graph still counts as a lattice.
// Without such a bound, any sparse graph would be a piece of some large one.
func believable(fabric *census) damage {
	if least, most := fabric.degreeRange(); least == most {
		return damage{} // failures do not strike every switch alike: this was built as something else
	}
	return damage{switches: 1 + fabric.switches/12, links: max(8, fabric.links/4)}
}

// candidate is a shape, with the damage that it implies: the least possible
// before the switches are placed, since that depends on where the holes fall, and the actual after.
type candidate struct {
	shape shape
	damage
}

// compareCandidates puts the better explanation first. It looks at nothing that
// depends on how switches are numbered, so neither does the answer.
func compareCandidates(a, b candidate) int {
	return cmp.Or(a.parts()-b.parts(), a.switches-b.switches, compareShapes(a.shape, b.shape))
}

// consider makes a candidate of s, unless counting rules it out.
func consider(s shape, fabric *census, limit damage) (candidate, bool) {
	whole := s.census()
	least, most := whole.degreeRange()
	holes, lost := whole.switches-fabric.switches, whole.links-fabric.links
	c := candidate{s, damage{holes, max(0, lost-holes*most)}}
	return c, 0 <= holes && holes <= limit.switches && c.links <= limit.links &&
		2*lost >= holes*least && whole.mayHold(fabric)
}

// maxListedHoles bounds the listing of shapes. A lattice with more empty places is found only by the survey.
const maxListedHoles = 128

// candidates lists every shape that counting allows, best first.
func candidates(fabric *census, limit damage) []candidate {
	var list []candidate
	for holes := range min(limit.switches, maxListedHoles) + 1 {
		cells := fabric.switches + holes
		f := factoring{cells: cells, divisors: divisors(cells), yield: func(s shape) {
			if c, ok := consider(s, fabric, limit); ok {
				c.shape = slices.Clone(s)
				list = append(list, c)
			}
		}}
		f.extend(nil, cells, fabric.links+limit.links+holes*maxDegree)
	}
	stable.SortFunc(list, compareCandidates)
	return list
}

// factoring lists the shapes with a given number of places.
type factoring struct {
	cells    int
	divisors []int
	yield    func(shape)
}

// extend adds axes to s whose sizes multiply to rest, and which have at most spare links among them.
func (f *factoring) extend(s shape, rest, spare int) {
	if rest == 1 {
		f.yield(s)
		return
	}
	for _, size := range f.divisors {
		if rest%size != 0 {
			continue
		}
		for _, a := range [...]axis{{size, false}, {size, true}} {
			links := f.cells / size * a.links()
			if links <= spare && (!a.wrap || mayWrap(size)) && (len(s) == 0 || compareAxes(s[len(s)-1], a) <= 0) {
				f.extend(append(s, a), rest/size, spare-links)
			}
		}
	}
}

// divisors returns those of n, other than 1.
func divisors(n int) []int {
	list := []int{n}
	for d := 2; d*d <= n; d++ {
		if n%d == 0 {
			list = append(list, d, n/d)
		}
	}
	return slices.Compact(list)
}
