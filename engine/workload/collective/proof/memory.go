package proof

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// piece is a range of the problem's data, and whose contributions it holds.
type piece struct {
	from, to units.Bytes
	value    set
}

// memory is what a rank holds or a message carries, as ascending pieces that do not overlap.
type memory []piece

// after returns the index of the first piece that ends after an offset.
func (m memory) after(at units.Bytes) int {
	return sort.Search(len(m), func(i int) bool { return m[i].to > at })
}

// with appends a piece, or lengthens the last one if it is alike.
func (m memory) with(p piece) memory {
	if p.from >= p.to {
		return m
	}
	if last := len(m) - 1; last >= 0 && m[last].to == p.from && m[last].value.equal(p.value) {
		m[last].to = p.to
		return m
	}
	return append(m, p)
}

func (m memory) size() (n units.Bytes) {
	for _, p := range m {
		n += p.to - p.from
	}
	return n
}

// read returns the given spans, which it sorts, and the first offset in them that is not held, or -1.
func (m memory) read(spans []schedule.Span) (data memory, missing units.Bytes) {
	slices.SortFunc(spans, func(a, b schedule.Span) int { return cmp.Compare(a.At, b.At) }) //nolint:forbidigo // runs for every message
	var at units.Bytes
	for _, span := range spans {
		at = max(at, span.At)
		for i := m.after(at); at < span.End(); i++ {
			if i == len(m) || m[i].from > at {
				return nil, at
			}
			end := min(m[i].to, span.End())
			data, at = data.with(piece{at, end, m[i].value}), end
		}
	}
	return data, -1
}

// writer merges messages into memories, and counts the work that this takes.
type writer struct {
	scratch memory
	work    int
}

// write returns m with data in place of what it held there, or else combined with it.
func (w *writer) write(m, data memory, combine bool) (memory, error) {
	if len(data) == 0 {
		return m, nil
	}
	// The pieces on either side are taken in, so that they can join the new ones.
	first := max(m.after(data[0].from)-1, 0)
	end := min(m.after(data[len(data)-1].to)+1, len(m))
	old, out := m[first:end], w.scratch[:0]
	var at units.Bytes // all below this is in out
	for _, p := range data {
		for ; len(old) > 0 && old[0].to <= p.from; old = old[1:] {
			out = out.with(piece{max(old[0].from, at), old[0].to, old[0].value})
		}
		if len(old) > 0 {
			out = out.with(piece{max(old[0].from, at), p.from, old[0].value})
		}
		for at = p.from; len(old) > 0 && old[0].from < p.to; old = old[1:] {
			if combine {
				sum, twice := old[0].value.union(p.value)
				from, to := max(old[0].from, at), min(old[0].to, p.to)
				if twice >= 0 {
					return nil, fmt.Errorf("adds the contribution of rank %d twice at byte %d", twice, from)
				}
				out, at = out.with(piece{at, from, p.value}).with(piece{from, to, sum}), to
				w.work += len(sum)
			}
			if old[0].to > p.to {
				break
			}
		}
		out, at = out.with(piece{at, p.to, p.value}), p.to
	}
	for _, p := range old {
		out = out.with(piece{max(p.from, at), p.to, p.value})
	}
	w.scratch = out
	w.work += len(out) + (len(m)-end)/32 // moving the tail is far cheaper than merging
	return slices.Replace(m, first, end, out...), nil
}
