package app

import (
	"time"

	"github.com/toruscope/toruscope/engine/result"
	"github.com/toruscope/toruscope/site/job"
)

// warmUpPause is how often the warm-up looks for a moment when the page has nothing to do.
const warmUpPause = 100 * time.Millisecond

// warmUps take each network model through its usual paths, each often enough to make them hot, in some tens of milliseconds.
var warmUps = [...]string{
	"switch.name = pisces\nworkload.algorithm = sra_knomial\nworkload.size = 64KiB",
	"switch.name = pisces\nswitch.xbar.bandwidth = 80GB/s\nworkload.collective = alltoall\nworkload.algorithm = shift\nworkload.size = 2KiB",
	"switch.name = logp\nworkload.algorithm = ring\nworkload.size = 2304B",
	"switch.name = flow\nworkload.algorithm = simgrid:rdb\nworkload.size = 1MiB",
	"switch.name = flow\nworkload.collective = bcast\nworkload.algorithm = simgrid:binomial_tree\nworkload.size = 1MiB",
	"switch.name = flow\nworkload.collective = alltoall\nworkload.size = 64KiB",
}

// WarmUp runs small experiments while the page is idle, and drops their results. A browser compiles a function when it
// is first called, and optimises it once it is hot, for all workers at once. Cold, a short run takes several times as long.
// Frames come many to a page, so they go without.
func (a *App) WarmUp() {
	if !a.Host.Window.Framed() {
		a.warmUp(warmUps[:])
	}
}

func (a *App) warmUp(left []string) {
	switch {
	case len(left) == 0:
	case a.Busy() || !a.Jobs.Idle():
		a.Host.Loop.After(warmUpPause, func() { a.warmUp(left) })
	default:
		source := job.Source{Text: "topology.geometry = 6x6x4\n" + left[0]}
		job.Summarise.Call(a.Jobs, source, func(result.Summary, error) { a.warmUp(left[1:]) })
	}
}
