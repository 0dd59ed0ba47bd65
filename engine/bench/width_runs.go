//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine"
	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/workload/collective"
)

func features() []feature {
	return slices.Concat(algorithms(), floods(), segments(), topologies(), steering(), routings(), fileFeatures(), studies(), views())
}

func models() []string { return []string{"logp", "pisces", "snappr", "sculpin", "flow"} }

func prepare(text string) (*engine.Experiment, error) {
	cfg, err := config.Parse(text)
	if err != nil {
		return nil, err
	}
	return engine.Prepare(cfg)
}

// run returns the task of running a config, whose work is its messages.
func run(lines ...string) (task, error) {
	job := task{config: settings(lines...), command: runCommand}
	x, err := prepare(job.config)
	if err == nil {
		job.work = int(x.Workload.Estimate.Messages)
	}
	return job, err
}

// call returns the lines for one call of a collective, given as "COLLECTIVE ALGORITHM".
func call(algorithm string) string {
	name, algorithm, _ := strings.Cut(algorithm, " ")
	return settings(set("workload.collective", name), set("workload.algorithm", algorithm))
}

// algorithms grows the ranks of every pattern in the catalogue. LogP adds the least to the pattern's own cost.
func algorithms() (all []feature) {
	for _, name := range collective.Collectives() {
		for _, a := range collective.Algorithms(name) {
			if a.Library != "" || name == "pingpong" {
				continue
			}
			lines := []string{"switch.name = logp", call(name + " " + a.Name), "workload.size = 8"}
			if slices.Contains([]string{"bcast", "reduce", "allreduce"}, name) {
				lines[2] = "workload.size = 8KiB"
			}
			if strings.HasPrefix(a.Name, "two_level") || a.Name == "parallel_rings" {
				lines = append(lines, "workload.ppn = 8")
			}
			all = append(all, feature{group: "algorithm", name: name + " " + a.Name, unit: "messages", at: byRanks(lines)})
		}
	}
	return all
}

// byRanks doubles the ranks until there are enough messages to time, and then until there are about ten times as many.
func byRanks(lines []string) func(size) (task, error) {
	return func(s size) (job task, err error) {
		wanted := 30_000
		for ranks := 16; ; ranks *= 2 {
			if job, err = run(append(lines, set("workload.ranks", ranks))...); err != nil || job.work >= wanted && s == usual {
				return job, err
			} else if job.work >= wanted {
				s, wanted = usual, 7*job.work
			}
		}
	}
}

// floods post everything at once. The nodes on a switch grow, so that routes keep their length.
func floods() (all []feature) {
	for _, c := range []struct {
		algorithm string
		nodes     [2]int
	}{
		{"alltoall linear", [2]int{2, 6}}, {"allreduce direct", [2]int{2, 6}},
		{"gather flat", [2]int{128, 1280}}, {"scatter flat", [2]int{128, 1280}},
	} {
		for _, model := range models() {
			all = append(all, feature{group: "flood", name: c.algorithm + " on " + model, unit: "messages", at: func(s size) (task, error) {
				bytes := 1024
				if strings.HasPrefix(c.algorithm, "allreduce") {
					bytes *= 64 * c.nodes[s]
				}
				return run(set("switch.name", model), call(c.algorithm), set("workload.size", bytes), "workload.window = 1000000",
					"topology.geometry = 4x4x4", set("topology.concentration", c.nodes[s]))
			}})
		}
	}
	return all
}

// segments cut ten times the data into pieces of the same size.
func segments() (all []feature) {
	for _, algorithm := range []string{
		"bcast pipeline", "bcast kary", "bcast split_binary", "reduce pipeline", "reduce binomial", "allreduce ompi:segmented_ring", "allreduce two_level_pipeline",
	} {
		// Where a tree's ranks differ in pace, eager segments pile up at the slower ones, as they do in MPI.
		steady := algorithm != "reduce binomial" && algorithm != "bcast kary" && algorithm != "bcast split_binary"
		for _, model := range models() {
			all = append(all, feature{group: "segments", name: algorithm + " on " + model, unit: "messages", steady: steady, at: func(s size) (task, error) {
				return run(set("switch.name", model), call(algorithm), "topology.geometry = 4x4", "workload.ppn = 4",
					"workload.segment = 1KiB", set("workload.size", [2]string{"512KiB", "5MiB"}[s]))
			}})
		}
	}
	return all
}

// steering sends random traffic by the routings that choose, in messages of ten times the packets.
func steering() (all []feature) {
	const dragonfly, torus = "topology.name = dragonfly\nworkload.ranks = 1024", "topology.geometry = 10x10x10"
	for _, c := range []struct{ name, machine, keys string }{
		{"ugal", "dragonfly", dragonfly}, {"par", "dragonfly", dragonfly}, {"ugal", "torus", torus}, {"adaptive", "torus", torus},
	} {
		all = append(all, feature{group: "routing", name: c.name + " on a " + c.machine, unit: "messages × size", at: func(s size) (task, error) {
			times := [2]int{1, 10}[s]
			job, err := run(c.keys, set("switch.router.name", c.name), "workload.collective = random", "workload.repeat = 8",
				set("workload.size", fmt.Sprintf("%dKiB", 16*times)))
			job.work *= times
			return job, err
		}})
	}
	return all
}

// topologies send random traffic over machines of ten times the nodes.
func topologies() (all []feature) {
	for _, c := range []struct {
		name  string
		sizes [2]string
		hops  [2]int // in proportion, where routes grow longer
	}{
		{"torus", [2]string{"geometry = 10x10x10", "geometry = 18x18x18"}, [2]int{10, 18}},
		{"mesh", [2]string{"geometry = 10x10x10", "geometry = 18x18x18"}, [2]int{10, 18}},
		{"hypercube", [2]string{"geometry = 4x4x4x4x4", "geometry = 4x4x4x4x4x4x2"}, [2]int{15, 20}},
		{"fat_tree", [2]string{"down = 10x10x10", "down = 22x22x21"}, [2]int{}},
		{"fat_tree", [2]string{"ranks = 1024", "ranks = 10240"}, [2]int{}},
		{"dragonfly", [2]string{"ranks = 1024", "ranks = 10240"}, [2]int{}},
		{"star", [2]string{"ranks = 1024", "ranks = 10240"}, [2]int{}},
	} {
		key, _, _ := strings.Cut(c.sizes[usual], " ")
		scope := "topology."
		if key == "ranks" {
			scope = "workload."
		}
		for _, model := range models()[1:] {
			all = append(all, feature{group: "topology", name: fmt.Sprintf("%s by %s on %s", c.name, key, model), unit: "messages × length", at: func(s size) (task, error) {
				job, err := run(set("switch.name", model), set("topology.name", c.name), scope+c.sizes[s],
					"workload.collective = random", "workload.repeat = 8", "workload.size = 16KiB")
				job.work *= cmp.Or(c.hops[s], 1)
				return job, err
			}})
		}
	}
	return all
}
