package ompi

import (
	"fmt"
	"strings"
)

// File returns the rules in the classic format, which every release reads.
//
// An entry there has one communicator size, which releases up to 5.0 take as the least that it serves, and 6.0 as the
// first that it does not. So the rules stand twice, at the size tuned and at the next, between entries with the
// built-in choice at those same sizes. Under either reading, one copy then serves exactly the size tuned.
func (t Tuning) File() (string, error) {
	const builtIn = "  %d 1 # for %s ranks, the built-in choice\n    0 0 0 0\n"
	groups, err := t.groups()
	var w strings.Builder
	fmt.Fprintf(&w, "%d # collectives\n", len(groups))
	for _, g := range groups {
		var rows strings.Builder
		for _, r := range g.rows {
			fmt.Fprintf(&rows, "    %d %d %d %d # %s\n", r.from, r.algorithm, r.fanOut, r.segment, r.name)
		}
		fmt.Fprintf(&w, "%d 4 # %s, communicator sizes\n", g.ID, g.Name)
		fmt.Fprintf(&w, builtIn, t.Ranks, "fewer")
		fmt.Fprintf(&w, "  %d %d # ranks, rules: first size, algorithm, fan-out, segment\n%s", t.Ranks, len(g.rows), &rows)
		fmt.Fprintf(&w, "  %d %d # the same for Open MPI 6, which applies an entry below its size\n%s", t.Ranks+1, len(g.rows), &rows)
		fmt.Fprintf(&w, builtIn, t.Ranks+1, "more")
	}
	return w.String(), err
}
