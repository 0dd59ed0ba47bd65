//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/formats/platform"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/units"
)

// simGridTolerance allows for the rules in which the models differ. SimGrid weights each flow's share by its latency,
// and lets a small send return before it has arrived. The cases are ones in which that matters little.
const simGridTolerance = 0.02

// simGridOptions are the fastest that SimGrid has. The last line makes it log nothing but the time, in full.
const simGridOptions = `-no-privatize --cfg=smpi/simulate-computation:no --cfg=smpi/shared-malloc:global --cfg=smpi/wtime:0
--cfg=contexts/factory:raw --cfg=contexts/stack-size:64 --cfg=contexts/guard-size:0
--cfg=network/model:CM02 --cfg=network/crosstraffic:0 --cfg=network/TCP-gamma:1e18
--log=root.thres:warning --log=smpi_replay.thres:info --log=smpi_replay.fmt:%.12r%e%m%n --log=smpi_replay.app:file:replay.log`

const simGridPlatform = `<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="torus" topology="TORUS" topo_parameters="%s" prefix="n" suffix="" radical="0-%d" speed="1Gf"
           bw="10GBps" lat="100ns" sharing_policy="SPLITDUPLEX" loopback_bw="100GBps" loopback_lat="100ns"/>
</platform>
`

func simGridContests(small bool) (all []contest) {
	cases := []traffic{
		{shape{8, 8, 4}, 1, alltoall, 64 * units.KiB},
		{shape{8, 8, 8}, 1, alltoall, 4 * units.KiB},
		{shape{16, 16}, 1, ring, 32 * units.MiB},
		{shape{8, 8, 8}, 1, ring, units.MiB},
		{shape{16, 16, 16}, 1, doubling, 64 * units.KiB},
		{shape{32, 16, 16}, 1, doubling, 256 * units.KiB},
		{shape{16, 16, 16}, 1, bcast, units.MiB},
		{shape{32, 16, 16}, 1, bcast, 4 * units.MiB},
	}
	if small {
		cases = []traffic{{shape{4, 4}, 1, alltoall, 4 * units.KiB}, {shape{4, 4}, 1, ring, units.MiB}, {shape{8, 4}, 1, bcast, units.MiB}}
	}
	for _, t := range cases {
		all = append(all, simGridContest(t))
	}
	return all
}

func simGridContest(t traffic) contest {
	xml := fmt.Sprintf(simGridPlatform, t.torus.join(","), t.torus.size()-1)
	machine, err := platform.Import("platform.xml", xml)
	if err != nil {
		panic(err) // the text is ours
	}
	return contest{
		group: "simgrid", name: t.String(),
		config: settings(machine.Config, set("workload.collective", t.collective), set("workload.algorithm", "simgrid:"+t.simGrid), set("workload.size", int64(t.size))),
		files: func() input.Files {
			files := replayFiles(t)
			files["platform.xml"] = xml
			return files
		},
		command: runCommand, inPage: throughAPI, peer: &simGrid{traffic: t},
	}
}

// replayFiles returns a time-independent trace of one call, a file for each rank, and the hosts.
func replayFiles(t traffic) input.Files {
	const double, octet = 0, 6 // SimGrid's codes of types
	call := map[string]string{
		"alltoall":  fmt.Sprintf("alltoall %d %[1]d %d %[2]d", t.size, octet),
		"allreduce": fmt.Sprintf("allreduce %d 0 %d", t.size/8, double),
		"bcast":     fmt.Sprintf("bcast %d 0 %d", t.size, octet),
	}[t.collective]
	files := input.Files{}
	var index, hosts strings.Builder
	for r := range t.ranks() {
		name := fmt.Sprint("rank-", r)
		files[name] = fmt.Sprintf("%d init\n%[1]d %s\n%[1]d finalize\n", r, call)
		fmt.Fprintln(&index, name)
		fmt.Fprintf(&hosts, "n%d\n", r/t.ppn)
	}
	files["index"], files["hosts"] = index.String(), hosts.String()
	return files
}

// simGrid runs in replay mode, which skips all copying and arithmetic.
type simGrid struct {
	traffic
	last outcome
}

func (*simGrid) needs() []string { return []string{"smpirun"} }

func (s *simGrid) argv(more ...string) []string {
	return slices.Concat([]string{"smpirun", "-np", strconv.Itoa(s.ranks()), "-platform", "platform.xml", "-hostfile", "hosts"},
		strings.Fields(simGridOptions), more, []string{"--cfg=smpi/" + s.collective + ":" + s.simGrid, "-replay", "index"})
}

// prepare counts the messages in a traced run. Tracing is slow, so the timed runs go without.
func (s *simGrid) prepare(ctx context.Context, _ *bench, in shell) error {
	if err := allowOpenFiles(); err != nil { // a replay keeps one for each rank
		return err
	}
	_, err := in.measure(ctx, s.argv("-trace", "-trace-file", "run.paje", "--cfg=tracing/smpi/internals:yes", "--cfg=tracing/smpi/display-sizes:yes")...)
	if err != nil {
		return err
	}
	trace, err := os.Open(in.path("run.paje"))
	if err != nil {
		return err
	}
	defer trace.Close()
	s.last, err = countLinks(trace)
	return err
}

func (s *simGrid) run(ctx context.Context, in shell) (whole, setUp sample, err error) {
	if whole, err = in.measure(ctx, s.argv()...); err != nil {
		return whole, setUp, err
	}
	log, err := in.read("replay.log")
	if err == nil {
		s.last.Seconds, err = parseReplayLog(log)
	}
	return whole, setUp, err
}

func (s *simGrid) agree(ours string) (string, error) {
	return agreeInTime(s.last, ours, simGridTolerance)
}

func parseReplayLog(log string) (seconds float64, err error) {
	if seconds, err = strconv.ParseFloat(find(`(?m)^(\S+) Simulation time`, log), 64); err != nil {
		return 0, fmt.Errorf("smpirun gave no time: %s", ending(log))
	}
	return seconds, nil
}

// countLinks adds up the messages between different ranks in a Paje trace.
func countLinks(trace io.Reader) (o outcome, err error) {
	start := "" // the number of the event
	lines := bufio.NewScanner(trace)
	for lines.Scan() {
		if number, ok := strings.CutPrefix(lines.Text(), "%EventDef PajeStartLink "); ok {
			start = number + " "
		}
		if start == "" || !strings.HasPrefix(lines.Text(), start) {
			continue
		}
		fields := strings.Fields(lines.Text()) // the last two are the key, SOURCE_TARGET_TAG_SERIAL, and the size
		size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
		if err != nil {
			return o, fmt.Errorf("a link in SimGrid's trace has no size: %s", lines.Text())
		}
		if source, rest, _ := strings.Cut(fields[len(fields)-2], "_"); !strings.HasPrefix(rest, source+"_") {
			o.Messages++
			o.Bytes += size
		}
	}
	return o, lines.Err()
}
