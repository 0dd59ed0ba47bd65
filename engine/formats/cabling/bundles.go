package cabling

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toruscope/toruscope/engine/support/stable"
)

// bundle is all the cables between two switches, as the first of them sees them.
type bundle struct {
	from, to int
	links    []Link
}

func (f *Fabric) bundles() []bundle {
	var bundles []bundle
	for s := range f.Switches {
		links := slices.Clone(f.Switches[s].Links)
		stable.SortFunc(links, func(a, b Link) int { return a.To - b.To })
		for len(links) > 0 {
			n := 1
			for n < len(links) && links[n].To == links[0].To {
				n++
			}
			if links[0].To > s {
				bundles = append(bundles, bundle{s, links[0].To, links[:n]})
			}
			links = links[n:]
		}
	}
	return bundles
}

// unevenBundles compares each bundle with the others at the switches that it joins.
func (f *Fabric) unevenBundles(bundles []bundle) (found []Finding) {
	var sizes census[int]
	local := make([]census[int], len(f.Switches))
	for _, b := range bundles {
		sizes.add(len(b.links))
		local[b.from].add(len(b.links))
		local[b.to].add(len(b.links))
	}
	norm := switchNorms(local)
	for _, b := range bundles {
		n, from, to := len(b.links), &local[b.from], &local[b.to]
		usual := max(from.usual(cmp.Compare), to.usual(cmp.Compare))
		if sizes.planned(n) {
			usual = min(norm.thinnedFrom(from, n), norm.thinnedFrom(to, n))
		}
		if n < usual {
			found = append(found, Finding{UnevenBundle, b.from, b.links[0].Port, b.to, b.links[0].Line, fmt.Sprintf(
				"the bundle between %s and %s has %d of the %d cables that are usual there",
				f.Switches[b.from].Label(), f.Switches[b.to].Label(), n, usual)})
		}
	}
	return found
}

// norms says how many bundles of each size a switch usually has.
type norms map[int]int

func switchNorms(local []census[int]) norms {
	bySize := map[int]*census[int]{}
	for _, c := range local {
		for size, n := range c.count {
			if bySize[size] == nil {
				bySize[size] = &census[int]{}
			}
			bySize[size].add(n)
		}
	}
	norm := norms{}
	for size, c := range bySize {
		if 2*c.total > len(local) {
			norm[size] = c.usual(cmp.Compare)
		}
	}
	return norm
}

// thinnedFrom tells a bundle that has lost cables from one that was planned thin: its switch has too many
// bundles of its size, and too few of a larger one. It returns the larger size, or 0.
func (norm norms) thinnedFrom(sw *census[int], size int) (larger int) {
	if sw.count[size] <= norm[size] {
		return 0
	}
	for other, usual := range norm {
		if other > size && sw.count[other] < usual {
			larger = max(larger, other)
		}
	}
	return larger
}
