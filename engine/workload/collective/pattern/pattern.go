// Package pattern holds the collective algorithms, one to a file, with their knobs as parameters.
// The packages under catalog give them names, and fix the knobs as each library does.
//
// Throughout, r is the member whose step is being made and i is the number of that step.
package pattern

import (
	"math/bits"

	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

type (
	// Call is the team and the buffer.
	Call = schedule.Call
	// Step takes a member's sends and receives.
	Step = schedule.Step
	// Span is a range of the buffer.
	Span = schedule.Span
	// Algorithm adds the phases of one collective call.
	Algorithm = func(Call)
)

// All is a window or a batch without limit.
const All = schedule.All

func wrap(i, n int) int { return schedule.Wrap(i, n) }

// FloorPower returns the largest power of k that is at most n.
func FloorPower(n, k int) int {
	power := 1
	for power*k <= n {
		power *= k
	}
	return power
}

// IsPowerOfTwo reports whether n is 1, 2, 4, ...
func IsPowerOfTwo(n int) bool { return bits.OnesCount(uint(n)) == 1 }

// powers returns the powers of k below n.
func powers(n, k int) []int {
	var list []int
	for d := 1; d < n; d *= k {
		list = append(list, d)
	}
	return list
}
