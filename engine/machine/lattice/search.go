package lattice

import "slices"

// Work is counted in attempts to put a switch in a place, not in time, so every machine gives the same answer.
// Each bound is a fixed part, for small fabrics that damage has made floppy, and a part for each switch.
const (
	workInAll, workInAllPerSwitch       = 6_000_000, 1000
	workOnRivals, workOnRivalsPerSwitch = 400_000, 20 // once something fits
	workOnShape, workOnShapePerSwitch   = 20_000, 100 // on the first try; each new seed adds as much again
)

// fit is a placement of every switch.
type fit struct {
	candidate
	seed        int
	coordinates [][]int
}

// search looks for the best fit, within a bound on its work.
type search struct {
	g      *graph
	local  *neighbourhoods
	seeds  []int
	fabric census
	limit  damage

	board  board
	order  []step // from the seed in hand
	shells []int  // around it
	undos  []undo // by step
	work   int    // left
	best   *fit
}

func newSearch(g *graph, local *neighbourhoods, seeds []int) *search {
	s := &search{g: g, local: local, seeds: seeds, fabric: g.census(local), board: board{g: g}}
	s.limit = believable(&s.fabric)
	s.undos = make([]undo, g.size())
	s.work = workInAll + workInAllPerSwitch*g.size()
	return s
}

func (s *search) run() *fit {
	s.trySurveys()
	if s.best != nil {
		if s.best.parts() == 0 {
			return s.best // an intact lattice has only one shape
		}
		s.limit = damage{min(s.limit.switches, s.best.parts()), min(s.limit.links, s.best.parts())}
	}
	// A shape that one seed can neither fill nor rule out is often easy from another.
	open := candidates(&s.fabric, s.limit)
	for round := 0; len(open) > 0 && s.work > 0; round++ {
		seed := s.seeds[round%len(s.seeds)]
		open = slices.DeleteFunc(open, func(c candidate) bool { return s.try(c, seed, round+1) })
	}
	return s.best
}

// trySurveys tries the shapes that the seeds see, until one fits.
func (s *search) trySurveys() {
	var tried []shape
	for _, seed := range s.seeds {
		seen, ok := s.local.survey(s.g, seed)
		if !ok || slices.ContainsFunc(tried, func(t shape) bool { return slices.Equal(t, seen) }) {
			continue
		}
		tried = append(tried, seen)
		if c, ok := consider(seen, &s.fabric, s.limit); ok {
			s.try(c, seed, 1)
		}
		if s.best != nil {
			return
		}
	}
}

// allowance returns the most links that c may lack and still be the best so far.
func (s *search) allowance(c candidate) int {
	if s.best == nil {
		return s.limit.links
	}
	c.links = s.best.parts() - c.switches
	if compareCandidates(c, s.best.candidate) >= 0 {
		c.links--
	}
	return min(c.links, s.limit.links)
}

// try places the switches in c's shape by backtracking, and keeps any fit that is the best so far.
// It reports whether it settled the shape, rather than running out of work.
func (s *search) try(c candidate, seed, effort int) (settled bool) {
	allowed := s.allowance(c)
	if allowed < c.links || s.work <= 0 {
		return allowed < c.links
	}
	if s.order == nil || s.order[0].sw != seed {
		s.order, s.shells = growthOrder(s.g, seed), s.g.shells(seed)
	}
	if !c.shape.reaches(s.shells) {
		return true
	}
	s.board.reset(c.shape, seed)
	s.work -= s.g.size() / 8 // for the reset
	return s.fill(c, allowed, effort*(workOnShape+workOnShapePerSwitch*s.g.size()))
}

// fill is the backtracking. It is a loop, since a browser's stack cannot take a call for each switch.
func (s *search) fill(c candidate, allowed, left int) (settled bool) {
	b := &s.board
	next, d := 1, direction(0)
	for left > 0 && s.work > 0 {
		if next == len(s.order) {
			s.keep(c)
			allowed = s.allowance(c)
			if allowed < c.links {
				return true
			}
		}
		if next == len(s.order) || d.dim() == len(c.shape) {
			next--
			if next == 0 {
				return true
			}
			b.lift(s.order[next].sw, s.undos[next])
			d = s.undos[next].direction + 1
			continue
		}
		left--
		s.work--
		if u, ok := b.put(s.order[next], d, allowed); ok {
			s.undos[next], d = u, 0
			next++
		} else {
			d++
		}
	}
	return false
}

// keep records the full board as the best fit.
func (s *search) keep(c candidate) {
	c.links = len(s.board.missing)
	s.best = &fit{c, s.order[0].sw, s.board.coordinates()}
	s.work = min(s.work, workOnRivals+workOnRivalsPerSwitch*s.g.size())
}
