package workload

import (
	"path"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective"
	"github.com/toruscope/toruscope/engine/workload/program"
	"github.com/toruscope/toruscope/engine/workload/traffic"
)

// application is one of SST/macro's own, which run with its job launch, MPI_Init and MPI_Finalize.
type application string

const (
	sendRecv application = "sendrecv"
	pingAll  application = "mpi_ping_all"
)

// builtinApplication recognises a name, or the path of an executable.
func builtinApplication(name string) (application, bool) {
	switch strings.ToLower(path.Base(name)) {
	case "sendrecv", "runsendrecv":
		return sendRecv, true
	case "mpi_ping_all":
		return pingAll, true
	}
	return "", false
}

const (
	launchBytes   = 256
	sendRecvBytes = 400
)

// The tags of an application's messages. Those of the system are out of reach of a wildcard.
const (
	userTag     program.Tag = 42
	launchTag   program.Tag = -10
	barrierTag  program.Tag = -11
	finalizeTag program.Tag = -12
	initTag     program.Tag = -13 // and on down, for its rounds
)

func (b *builder) fillApplication(app application) error {
	barrier, err := collective.New(collective.Request{Collective: "barrier", Algorithm: "sst:default", Layout: b.layout})
	if err != nil {
		return err
	}
	j := &b.job
	add := func(name string, c call) {
		c.name = name
		j.calls = append(j.calls, c)
	}
	add("launch", launchCall(launch(b.ranks), b.ranks))
	add("MPI_Init", initCall(b.ranks))
	switch {
	case app == pingAll:
		add(string(app), pingAllCall(b.ranks, b.app.MessageSize, b.app.SleepTime))
	case b.ranks != 2:
		return diag.KeyErrorf(b.ranksKey, "sendrecv needs 2 ranks, and has %d", b.ranks).Advise("any other rank would wait for ever")
	default:
		add(string(app), patternCall("", traffic.Scatterv(0, []units.Bytes{0, sendRecvBytes}), 2).withContext(userTag))
		add("MPI_Barrier", collectiveCall(barrier).withContext(barrierTag))
	}
	add("MPI_Finalize", collectiveCall(barrier).withContext(finalizeTag))
	add("exit", launchCall(closing(b.ranks), b.ranks))
	j.order, j.Collective = inTurn(len(j.calls)), string(app)
	return nil
}
