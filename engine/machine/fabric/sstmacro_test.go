package fabric_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"testing"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/support/input"
	"github.com/toruscope/toruscope/engine/support/reftest"
)

// sstFiles has two switches with a channel of two cables between them. The nodes a and c are on the second.
func sstFiles(edits ...string) input.Files {
	edit := strings.NewReplacer(edits...).Replace
	return input.Files{"top": edit(`{"avg_num_hops": 1, "switches": {
  "s0": {"outports": {"0": {"destination": "s1", "inport": 2}, "1": {"destination": "s1", "inport": 3}, "2": {"destination": "b", "inport": 0}},
         "port_channels": {"Po0": {"ports": [0, 1]}}},
  "s1": {"outports": {"0": {"destination": "c", "inport": 0}, "1": {"destination": "a", "inport": 0},
                      "2": {"destination": "s0", "inport": 0}, "3": {"destination": "s0", "inport": 1}}}},
  "nodes": {"a": {}, "b": {}, "c": {}}}`),
		"tables": edit(`{"switches": {"s0": {"routes": {"a": "Po0", "b": 2, "c": 0}}, "s1": {"routes": {"a": 1, "b": 3, "c": 0}}}}`)}
}

const sstMachine = "defaults = bare; .name = file; .filename = top; .routing_tables = tables; switch.router.name = table"

func TestSSTMacroFilesAndTables(t *testing.T) {
	x, err := engine.Prepare(load(t, sstMachine+"; workload.collective = pingpong; workload.ranks = 2; workload.size = 1MiB", sstFiles()))
	if err != nil {
		t.Fatal(err)
	}
	m := x.Fabric.Machine
	if first, second := m.NodeName(x.Workload.NodeOf[0]), m.NodeName(x.Workload.NodeOf[1]); first != "a" || second != "b" {
		t.Errorf("the ranks are on %s and %s, not in the order of the names", first, second)
	}
	r, err := x.Run(context.Background(), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// The links are ports 0 and 1 of s0, which are the channel, and then ports 2 and 3 of s1.
	if bytes := r.Links.Bytes; bytes[0] < 500_000 || bytes[1] < 500_000 || bytes[2] != 0 || bytes[3] < 1_000_000 {
		t.Errorf("the links carry %v", bytes)
	}
	for _, more := range []string{"", "; switch.router.increment_vcs = true; switch.router.num_vcs = 2", "; .failed_links = s0:0", "; .failed_links = s0:1"} {
		checkVerdict(t, more, analyse(t, sstMachine+more, sstFiles()))
	}
}

func TestLanesThatClimbBreakALoop(t *testing.T) {
	routes := map[string]any{}
	for _, s := range []string{"0", "1", "2"} { // always up, round a ring of three
		routes["switch"+s] = map[string]any{"routes": map[string]int{"nid0": 0, "nid1": 0, "nid2": 0}}
	}
	text, _ := json.Marshal(map[string]any{"switches": routes})
	files, ring := input.Files{"t": string(text)}, ".geometry = 3; .routing_tables = t"
	if r := analyse(t, ring, files); r.Safe {
		t.Error(r.Judgement())
	}
	if r := analyse(t, ring+"; switch.router.increment_vcs = true; switch.router.num_vcs = 3", files); !r.Safe {
		t.Error(r.Judgement())
	}
	if _, err := fabric.Build(load(t, ring+"; switch.router.increment_vcs = true; switch.router.num_vcs = 2", files)); err == nil || !strings.Contains(err.Error(), "passes 3 switches") {
		t.Errorf("with too few lanes: %v", err)
	}
}

func TestBadSSTMacroFiles(t *testing.T) {
	for want, edit := range map[string][2]string{
		"top:6:1: this is not JSON":              {`"c": {}}}`, `"c": {}}`},
		"top:2:1: this string is the wrong kind": {`"inport": 2`, `"inport": "2"`},
		"does not lead back":                     {`"inport": 2`, `"inport": 3`},
		"neither a switch nor a node":            {`"b": {}, `, ``},
		`leads to the node "d"`:                  {`"b": {}`, `"b": {}, "d": {}`},
		`the port "two"`:                         {`"2": {"destination": "b"`, `"two": {"destination": "b"`},
		"no port or known port channel for a":    {`"a": "Po0"`, `"a": "Po1"`},
		"port 0, which leads to no other":        {`"b": 3`, `"b": 0`},
	} {
		if _, err := fabric.Build(load(t, sstMachine, sstFiles(edit[:]...))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// exchanges returns, in GOAL, a pattern of the SST/macro references in which every step is one send and one receive.
func exchanges(setting func(key string) string) string {
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	n, pattern := number(strings.Fields(setting("launch_cmd"))[2]), setting("pattern")
	steps := map[string]int{"shift": 1, "alltoall": n - 1, "allreduce_rd": bits.Len(uint(n)) - 1}[pattern]
	var text strings.Builder
	fmt.Fprintln(&text, "num_ranks", n)
	for r := range n {
		fmt.Fprintf(&text, "rank %d {\n", r)
		for step := range steps {
			by := max(number(setting("shift")), step+1)
			to, from := (r+by)%n, (r-by+n)%n
			if pattern == "allreduce_rd" {
				to, from = r^1<<step, r^1<<step
			}
			fmt.Fprintf(&text, "s%d: send %sb to %d\nr%[1]d: recv %[2]sb from %[4]d\n", step, setting("bytes"), to, from)
			if step > 0 {
				fmt.Fprintf(&text, "s%d requires s%d\ns%[1]d requires r%[2]d\nr%[1]d requires s%[2]d\nr%[1]d requires r%[2]d\n", step, step-1)
			}
		}
		text.WriteString("}\n")
	}
	return text.String()
}

func TestCascadeAndDragonflyPlusOfSSTMacro(t *testing.T) {
	cases := 0
	for line := range strings.Lines(reftest.Read(t, "sst-macro", "more", "adaptive.jsonl.gz")) {
		var run struct {
			Config, Family string
			Seconds        float64
		}
		if err := json.Unmarshal([]byte(line), &run); err != nil {
			t.Fatal(err)
		}
		if run.Family != "pisces_cascade_minimal" && run.Family != "pisces_dragonfly_plus_alltoall_minimal" {
			continue
		}
		cases++
		files := input.Files{"g.goal": exchanges(func(key string) string {
			_, rest, _ := strings.Cut(run.Config, "node.app1."+key+" = ")
			value, _, _ := strings.Cut(rest, "\n")
			return value
		})}
		r, err := engine.Run(context.Background(), load(t, run.Config+"\nworkload.file = g.goal", files), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		off := math.Abs(r.Summary.Seconds/run.Seconds - 1)
		if t.Logf("%s is %.2g off", r.Machine.Describe(), off); off > map[string]float64{topology.Cascade: 1e-6, topology.DragonflyPlus: 0.01}[r.Machine.Name] {
			t.Errorf("%s: %g s, want %g s", r.Machine.Describe(), r.Summary.Seconds, run.Seconds)
		}
	}
	if cases != 8 {
		t.Errorf("found %d cases", cases)
	}
}

// TPU v4's all-to-all gains are in Jouppi et al., ISCA 2023.
func TestTwistSpeedsUpAlltoall(t *testing.T) {
	for shape, measured := range map[string]float64{"4x4x8": 1.63, "4x8x8": 1.31} {
		seconds := func(twist string) float64 {
			r, err := engine.Run(context.Background(), load(t, "defaults = bare; switch.name = flow; switch.router.ties = split; .geometry = "+shape+"; .twist = "+twist+
				"; workload.collective = alltoall; workload.algorithm = linear; workload.size = 1MiB", nil), engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return r.Summary.Seconds
		}
		gain := seconds("false") / seconds("true")
		if t.Logf("%s gains %.2f", shape, gain); math.Abs(gain/measured-1) > 0.1 {
			t.Errorf("%s gains %.2f, and TPU v4 %.2f", shape, gain, measured)
		}
	}
}

func TestWiringOfTheFurtherMachines(t *testing.T) {
	for settings, want := range map[string]string{
		".geometry = 2x4; .twist = true":                    "(1,0) (1,2) (0,1) (0,3)",
		".name = fully_connected; .geometry = 3":            "(1) (2)",
		".name = cascade; .geometry = [2,2,9]; .h = 4":      "(1,0,0) (0,1,0) (0,0,1) (0,0,8)",
		".name = dragonfly_plus; .geometry = [2,3]; .h = 4": "spine 6 spine 7",
	} {
		m := analyse(t, settings, nil).Machine
		var names []string
		for _, to := range m.To[:m.First[1]] {
			if to != topology.NoSwitch {
				names = append(names, m.SwitchName(to))
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: switch 0 is joined to %s, want %s", settings, got, want)
		}
	}
}
