package workload_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/support/enginetest"
)

// replayOn is a machine on which a megabyte takes a millisecond, as do a million flops, and nothing else takes any time.
const replayOn = "defaults = bare | switch.name = flow | topology.name = star | topology.concentration = 4 | " +
	"node.nic.injection.bandwidth = 1GB/s | node.nic.injection.latency = 0 | node.nic.ejection.latency = 0 | switch.flow.envelope = 0 | " +
	"node.proc.frequency = 1GHz | workload.file = f"

func TestReplaysTakeTheTimeOfWhatTheyWaitFor(t *testing.T) {
	for _, c := range []struct {
		name, lines  string
		milliseconds float64
		messages     int64
	}{
		{"the last test finds the message", "0 send 1 0 1e6; 1 irecv 0 0 1e6; 1 test 0 1 0; 1 test 0 1 0; 1 send 2 0 1e6; 2 recv 1 0 1e6", 2, 2},
		{"a waitAny is for the first to come",
			"0 irecv 1 0 1e6; 0 irecv 2 0 0; 0 waitAny 2; 0 compute 4e6; 0 waitAny 2; 1 compute 2e6; 1 send 0 0 1e6; 2 compute 1e6; 2 send 0 0 0", 5, 2},
		{"a sendRecv meets tagged calls", "0 sendRecv 1e6 1 1e6 1; 1 recv 0 5 1e6; 1 send 0 5 1e6", 2, 2},
		{"a sendRecv leaves other tags alone",
			"0 isend 1 7 1e6; 0 sendRecv 1e6 1 0 1; 0 waitall 1; 1 recv 0 5 1e6; 1 send 0 6 0; 1 compute 1e6; 1 recv 0 7 1e6", 3, 3},
		{"a synchronous send", "0 Ssend 1 0 250000 1; 1 recv 0 0 250000 1", 1, 1},
		{"a buffered send does not block", "0 bsend 1 0 1e6; 0 recv 1 0 1e6; 1 bsend 0 0 1e6; 1 recv 0 0 1e6", 1, 2},
		{"a gather with no count to receive", "0 gather 250000 250000 0 1 1; 1 gather 250000 0 1 1", 1, 1},
		{"a get needs nothing of its target", "0 Get 1 0 1e6 6; 0 Win_flush; 0 compute 1e6; 1 init", 2, 2},
		{"calls that are under way together do not mix",
			"0 ibcast 1e6 0; 0 ibcast 0 0; 0 waitall 2; 1 ibcast 1e6 0; 1 ibcast 0 0; 1 wait 0 0 -3335; 1 compute 1e6; 1 wait 0 0 -3335", 2, 2},
		{"a tag of 64 bits", "num_ranks 2 rank 0 { send 1000000b to 1 tag 5000003000 cpu 0 nic 0; } rank 1 { recv 1000000b from 0 tag 5000003000; }", 1, 1},
		{"a wildcard takes a large tag", "num_ranks 2 rank 0 { send 1000000b to 1 tag 3000000000; } rank 1 { recv 1000000b from -1 tag -1; }", 1, 1},
		{"cpus compute side by side, and each in turn",
			"num_ranks 1 rank 0 {; calc 1000000 cpu 0; calc 1000000 cpu 1; calc 1000000 cpu 2; calc 1000000 cpu 2; }", 2, 0},
		{"one cpu sends while another computes",
			"num_ranks 2 rank 0 {; calc 3000000; a: calc 1000000 cpu 1; b: send 1000000b to 1 cpu 1; b requires a; } " +
				"rank 1 {; a: recv 1000000b from 0; b: calc 2000000; b requires a; }", 4, 1},
		{"a send waits for its own cpu",
			"num_ranks 2 rank 0 {; calc 3000000; a: calc 1000000 cpu 1; b: send 1000000b to 1; b requires a; } rank 1 { recv 1000000b from 0; }", 4, 1},
	} {
		s := run(t, keys(replayOn, strings.Split(c.lines, "; ")...))
		if !near(s.Seconds, c.milliseconds/1e3, 1e-6) || s.Messages != c.messages || len(s.Warnings) > 0 {
			t.Errorf("%s: %d messages in %g s, with the warnings %v", c.name, s.Messages, s.Seconds, s.Warnings)
		}
	}
}

func TestEveryActionOfSimGridReplays(t *testing.T) {
	for _, machine := range []string{"switch.name = flow\nnode.progress = async", "switch.name = pisces\nnode.progress = in_mpi"} {
		src := config.Source{Text: "workload.file = every-action.txt\n" + machine, FS: os.DirFS("testdata")}
		s := run(t, src)
		if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "lock") {
			t.Errorf("the warnings are %v", s.Warnings)
		}
		if !strings.Contains(strings.Join(s.Notes, " "), "does not record communicators") {
			t.Errorf("the notes are %v", s.Notes)
		}
		if sends, err := enginetest.Prepare(t, src).Workload.Sends(); err != nil || int64(len(sends)) != s.Messages {
			t.Errorf("%d messages ran, and %d are listed (%v)", s.Messages, len(sends), err)
		}
		replayed(t, machine, config.Source{Text: "workload.file = every-action.txt", FS: src.FS})
	}
}

func TestACalcHidesTheMessagesOfItsCPUIfProgressAllows(t *testing.T) {
	lines := []string{
		"num_ranks 2 rank 0 {", "calc 3000000", "a: send 1000000b to 1", "b: send 1000000b to 1", "b requires a", "}",
		"rank 1 {", "recv 1000000b from 0", "recv 1000000b from 0", "}",
	}
	for progress, want := range map[string]float64{"async": 3e-3, "in_mpi": 4e-3} {
		if got := run(t, keys(replayOn+" | node.progress = "+progress, lines...)).Seconds; !near(got, want, 1e-6) {
			t.Errorf("%s: %g s, want %g", progress, got, want)
		}
	}
}

func TestATraceWithALargeTagExports(t *testing.T) {
	replayed(t, "", keys("workload.file = f", "0 send 1 2000000000 8", "1 recv 0 2000000000 8"))
}

func TestANonBlockingCollectiveHidesBehindComputation(t *testing.T) {
	trace := func(actions ...string) (lines []string) {
		for r := range 4 {
			for _, action := range actions {
				lines = append(lines, fmt.Sprint(r, " ", action))
			}
		}
		return lines
	}
	const ring = replayOn + " | workload.algorithm = ring | node.progress = "
	alone := run(t, keys(ring+"async", trace("allreduce 1e6 0")...)).Seconds
	const step = 0.25e-3 // the first of six, which is under way before the computation starts
	for progress, want := range map[string]float64{"async": 2e-3, "in_mpi": 2e-3 + alone - step} {
		if got := run(t, keys(ring+progress, trace("iallreduce 1e6 0", "compute 2e6", "wait 0 0 -4446")...)).Seconds; !near(got, want, 1e-6) {
			t.Errorf("%s: %g s, want %g", progress, got, want)
		}
	}
}
