package collective

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// LevelPatterns returns the patterns that two_level can run for a collective: inside the nodes, and between them.
func LevelPatterns(collective string) (inNode, betweenNodes []string) {
	in, out, _ := nodePhases(schedule.Collective(collective))
	return patternNames(string(cmp.Or(in, out))), patternNames(collective)
}

func patternNames(collective string) (names []string) {
	for _, a := range Algorithms(collective) {
		if a.Library == "" && !a.Knobs.Levels {
			names = append(names, a.Name)
		}
	}
	return names
}
