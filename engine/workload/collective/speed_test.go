package collective

import (
	"math/rand/v2"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

func cube(collective, algorithm string, side int) Request {
	r := onTorus(collective, algorithm, 64*units.KiB, side, side, side)
	r.Layout.NodeOf = blockLayout(r.Layout.Ranks, 4).NodeOf
	return r
}

// walk generates all the steps of every so-manyth rank, and counts them and their operations.
func walk(stepper *Stepper, step *program.Step, ranks, stride int) (count int) {
	for r := 0; r < ranks; r += stride {
		var at Cursor
		for step.Reset(); stepper.Next(program.Rank(r), &at, step); step.Reset() {
			count += max(len(step.Ops), 1) + walkForks(program.Rank(r), step)
		}
	}
	return count
}

// walkForks generates the steps of the strands that a step starts, and counts them likewise.
func walkForks(r program.Rank, step *program.Step) (count int) {
	var forks [12]program.Fork
	for _, fork := range forks[:copy(forks[:], step.Forks)] {
		for step.Reset(); fork.Program.Next(r, nil, step); step.Reset() {
			count += max(len(step.Ops), 1) + walkForks(r, step)
		}
	}
	return count
}

func TestStepsDoNotAllocate(t *testing.T) {
	everyAlgorithm(t, func(t *testing.T, collective string, a Algorithm, _ *rand.Rand) {
		plan, err := New(cube(collective, a.Name, 4))
		if err != nil {
			t.Skip(err)
		}
		stepper, step := plan.NewStepper(), new(program.Step)
		if n := testing.AllocsPerRun(1, func() { walk(stepper, step, 64, 21) }); n > 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func everyBenchmark(b *testing.B, side int, run func(*testing.B, Request)) {
	for _, collective := range Collectives() {
		for _, a := range Algorithms(collective) {
			b.Run(collective+"/"+a.Name, func(b *testing.B) {
				r := cube(collective, a.Name, side)
				if _, err := New(r); err != nil {
					b.Skip(err)
				}
				run(b, r)
			})
		}
	}
}

// BenchmarkSteps times step generation at 4,096 ranks, for each send or receive.
func BenchmarkSteps(b *testing.B) {
	everyBenchmark(b, 16, func(b *testing.B, r Request) {
		stepper, step, ops := mustPlan(b, r).NewStepper(), new(program.Step), 0
		for b.Loop() {
			ops += walk(stepper, step, r.Layout.Ranks, 63)
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(ops), "ns/operation")
	})
}

// BenchmarkPlan times planning and estimating at about a million ranks.
func BenchmarkPlan(b *testing.B) {
	everyBenchmark(b, 102, func(b *testing.B, r Request) {
		b.ReportAllocs()
		for b.Loop() {
			mustPlan(b, r).Estimate()
		}
	})
}

// BenchmarkProof times the proof at 1,000 ranks.
func BenchmarkProof(b *testing.B) {
	everyBenchmark(b, 10, func(b *testing.B, r Request) {
		for b.Loop() {
			if err := mustPlan(b, r).Prove(); err != nil {
				b.Skip(err)
			}
		}
	})
}
