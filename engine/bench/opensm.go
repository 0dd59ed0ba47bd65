//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/formats/cabling"
	"github.com/toruscope/toruscope/engine/machine/lattice"
	"github.com/toruscope/toruscope/engine/support/input"
)

const cablingFile = "fabric.topo"

// damagedTorus is a torus with a host on each switch, less some links.
type damagedTorus struct {
	sides  shape
	faults int
}

// cable gives the torus random GUIDs and ports, the same each time.
func (d damagedTorus) cable() *cabling.Fabric {
	const seed = 1
	links := lattice.Links(d.sides, slices.Repeat([]bool{true}, len(d.sides)))
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	f, _ := cabling.Generate(d.sides.size(), links[d.faults:], 1, seed)
	return f
}

func (d damagedTorus) files() input.Files {
	var text strings.Builder
	_ = cabling.Write(&text, d.cable()) // a Builder does not fail
	return input.Files{cablingFile: text.String()}
}

func openSMContests(small bool) (all []contest) {
	cases := []damagedTorus{{shape{8, 8, 8}, 0}, {shape{20, 20}, 0}, {shape{8, 8, 7}, 3}}
	if small {
		cases = []damagedTorus{{shape{5, 3, 3}, 0}, {shape{6, 6}, 1}}
	}
	for _, d := range cases {
		all = append(all, contest{
			group: "opensm", name: fmt.Sprintf("%v torus less %d links", d.sides, d.faults),
			files: d.files, command: "fabric " + cablingFile + " --routing lash", peer: &openSM{damagedTorus: d},
		})
	}
	return all
}

// openSM sweeps a fabric that ibsim simulates. Its set-up is a sweep with minhop, whose routing takes next to
// no time: what remains is mesh analysis and LASH, without discovery or the writing of tables.
type openSM struct {
	damagedTorus
	last routed
}

// routed is what OpenSM logs.
type routed struct {
	sides   shape // nil if it found no lattice
	lanes   int
	tooMany bool // it gave up, since it needs more lanes than the ports have
}

func (*openSM) needs() []string { return []string{"opensm", "ibsim", "ibsim-run"} }

func (*openSM) prepare(context.Context, *bench, shell) error { return nil }

func (o *openSM) run(ctx context.Context, in shell) (whole, setUp sample, err error) {
	if setUp, _, err = o.sweep(ctx, in, "-R", "minhop"); err != nil {
		return whole, setUp, err
	}
	whole, log, err := o.sweep(ctx, in, "-R", "lash", "--qos", "--do_mesh_analysis")
	if err == nil {
		o.last, err = parseOpenSMLog(log)
	}
	return whole, setUp, err
}

// sweep runs OpenSM once on a fresh simulator. The simulator's sockets have a name of their own, and OpenSM is bound
// to a port that exists only there and reads no installed options, so it cannot take over a real fabric.
func (o *openSM) sweep(ctx context.Context, in shell, routing ...string) (sample, string, error) {
	in.env = []string{
		"IBSIM_SOCKNAME=" + filepath.Base(filepath.Dir(in.dir)), "OSM_CACHE_DIR=" + in.dir, "OSM_TMP_DIR=" + in.dir,
	}
	switches := o.sides.size()
	_, stop, err := in.daemon(ctx, regexp.MustCompile(`simulator ready`), "stdbuf", "-oL", "ibsim", "-s", "-n",
		"-S", strconv.Itoa(switches+1), "-N", strconv.Itoa(2*switches+1), "-P", strconv.Itoa(32*switches), cablingFile)
	if err != nil {
		return sample{}, "", err
	}
	defer stop()
	cost, err := in.measure(ctx, append([]string{"ibsim-run", "opensm", "--once", "--config", "/dev/null",
		"--guid", "0x" + o.cable().Switches[0].ID, "--log_file", in.path("opensm.log"), "--erase_log_file"}, routing...)...)
	if err != nil {
		return cost, "", err
	}
	log, err := in.read("opensm.log")
	return cost, log, err
}

func parseOpenSMLog(log string) (r routed, err error) {
	for side := range strings.FieldsSeq(find(`found ([\d x]+) mesh`, log)) {
		if n, err := strconv.Atoi(side); err == nil {
			r.sides = append(r.sides, n)
		}
	}
	if r.lanes, err = strconv.Atoi(find(`Lanes needed: (\d+)`, log)); err == nil {
		return r, nil
	}
	if r.lanes, err = strconv.Atoi(find(`Lane requirements \((\d+)\) exceed`, log)); err == nil {
		r.tooMany = true
		return r, nil
	}
	return r, errors.New("opensm logged no lanes: " + ending(log))
}

// agree holds our lattice to the one that was cabled, since OpenSM's is often wrong where links are missing.
func (o *openSM) agree(oursJSON string) (string, error) {
	ours, err := decode[struct {
		Lattice struct {
			Shape   shape
			Missing [][2][]int `json:"missing_links"`
		}
		Routing struct {
			Lanes int
			Free  bool `json:"deadlock_free"`
		}
	}](oursJSON)
	switch theirs := o.last; {
	case err != nil:
		return "", err
	case !sameSides(ours.Lattice.Shape, o.sides) || len(ours.Lattice.Missing) != o.faults:
		return "", fmt.Errorf("we found a lattice of %q less %d links", ours.Lattice.Shape.String(), len(ours.Lattice.Missing))
	case !ours.Routing.Free:
		return "", errors.New("our routes are not free of deadlock")
	case ours.Routing.Lanes > theirs.lanes && !theirs.tooMany:
		return "", fmt.Errorf("we need %d lanes, OpenSM %d", ours.Routing.Lanes, theirs.lanes)
	}
	return o.last.against(o.sides, ours.Routing.Lanes), nil
}

func (r routed) against(sides shape, lanes int) string {
	text := "same shape"
	if r.sides == nil {
		text = "OpenSM finds no shape"
	} else if !sameSides(r.sides, sides) {
		text = fmt.Sprintf("OpenSM takes it for %v", r.sides)
	}
	if r.tooMany {
		return fmt.Sprintf("%s; %d lanes, where OpenSM gives up at %d", text, lanes, r.lanes)
	}
	return fmt.Sprintf("%s; %d lanes to OpenSM's %d", text, lanes, r.lanes)
}

func sameSides(a, b shape) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
