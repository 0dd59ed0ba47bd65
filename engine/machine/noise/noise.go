// Package noise describes ranks that are not all alike: some are slow, some start late, and all may lose
// their processors to detours, in which the operating system does its own work.
package noise

import (
	"math/rand/v2"

	"github.com/toruscope/toruscope/engine/units"
)

// The keys that such time is owed to.
const (
	SlowKey   = "workload.slow_ranks"
	LateKey   = "workload.late_ranks"
	SpreadKey = "workload.arrival_spread"
	DetourKey = "node.noise.detour"
	FileKey   = "node.noise.file"
)

// IsKey reports whether a key is one of those.
func IsKey(key string) bool {
	return key == SlowKey || key == LateKey || key == SpreadKey || key == DetourKey || key == FileKey
}

// Each use of the seed draws from a stream of its own, so that one does not change another.
const (
	gapStream = iota
	placeStream
	arrivalStream
)

// Ranks is what holds the ranks of a run back. Runs may share it. Its slices are by rank, and may be nil.
type Ranks struct {
	Speed        []float64 // from above 0 to 1
	Late, Spread []units.Time

	Detours *Detours
	Key     string       // that the detours come from
	Places  []units.Time // where in the detours each rank starts
}

// Arrivals returns a time from 0 to spread for each of n ranks.
func Arrivals(n int, spread units.Time, seed int) []units.Time {
	return draw(n, spread, seed, arrivalStream)
}

// Places returns where each of n ranks starts in the pattern: all in one place if they are synchronized.
func (d *Detours) Places(n int, synchronized bool, seed int) []units.Time {
	places := draw(n, d.length, seed, placeStream)
	for r := 1; synchronized && r < n; r++ {
		places[r] = places[0]
	}
	return places
}

func draw(n int, below units.Time, seed int, stream uint64) []units.Time {
	random, times := rand.New(rand.NewPCG(uint64(seed), stream)), make([]units.Time, n)
	for r := range times {
		times[r] = units.Time(random.Int64N(int64(below)))
	}
	return times
}

// Slowdown returns how much longer than others a rank takes for some work.
func (n *Ranks) Slowdown(rank int, work units.Time) units.Time {
	if rank >= len(n.Speed) || n.Speed[rank] == 1 {
		return 0
	}
	return units.Time(min(float64(work)/n.Speed[rank], float64(units.MaxTime+units.Second))) - min(work, units.MaxTime)
}

// Run follows the ranks through their detours in one run.
type Run struct {
	*Ranks
	quiet []stretch // by rank: the last one found without a detour, in which most of its next work also lies
}

type stretch struct{ from, until units.Time }

// NewRun starts a run. Without noise it returns nil.
func (n *Ranks) NewRun() *Run {
	if n == nil {
		return nil
	}
	return &Run{n, make([]stretch, len(n.Places))}
}

// End returns when a rank has done work that it starts at some time, and is not in a detour. It is at most just past the clock's limit.
func (n *Run) End(rank int, from, work units.Time) units.Time {
	if work > units.MaxTime-from {
		return units.MaxTime + 1
	}
	if rank >= len(n.quiet) {
		return from + work
	}
	quiet := &n.quiet[rank]
	if quiet.from <= from && from+work < quiet.until {
		return from + work
	}
	place := n.Places[rank]
	end, until := n.Detours.whenFree(n.Detours.freeBefore(place+from) + work)
	*quiet = stretch{end - place, until - place}
	return min(quiet.from, units.MaxTime+1)
}
