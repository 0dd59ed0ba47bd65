package workload

import (
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// StartUp returns the job launch and MPI_Init that SST/macro would have run before w, or nil if they leave no trace or w has them.
//
// They leave one where MPI_Init's few bytes travel as packets, which move on the turns by which switches spray.
func (w *Workload) StartUp(cfg *config.Config) *Workload {
	if !cfg.KeepsSSTQuirks() || cfg.Node.NIC.NegligibleSize >= initBytes || len(w.NodeOf) > w.Ranks {
		return nil
	}
	before := &Workload{NodeOf: slices.Clone(w.NodeOf), Ranks: w.Ranks, Jobs: w.Jobs}
	for _, j := range w.Jobs {
		j.Description = Description{}
		calls := []call{launchCall(launch(j.Ranks), j.Ranks), initCall(j.Ranks), launchCall(closing(j.Ranks), j.Ranks)}
		before.jobs = append(before.jobs, &job{Job: j, calls: calls, order: inTurn(len(calls)), launched: true, launcher: program.Rank(len(before.NodeOf))})
		before.NodeOf = append(before.NodeOf, 0)
	}
	return before
}
