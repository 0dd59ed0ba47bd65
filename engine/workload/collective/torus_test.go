package collective

import (
	"fmt"
	"slices"
	"testing"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

func onTorus(collective, algorithm string, size units.Bytes, shape ...int) Request {
	ranks := 1
	for _, side := range shape {
		ranks *= side
	}
	return Request{Collective: collective, Algorithm: algorithm, Size: size, Layout: Layout{Ranks: ranks, Shape: shape}}
}

// busiest returns, by step, the most messages on a directed link of a ring.
func busiest(p *Plan, n int) (most []int) {
	load := map[[3]int]int{} // by step, place and way
	for r := range n {
		i := 0
		p.List(program.Rank(r), func(step *program.Step, _ [][]Span) {
			if i == len(most) {
				most = append(most, 0)
			}
			for _, op := range step.Ops {
				way := 1
				if (int(op.Peer)-r+n)%n > n/2 {
					way = n - 1
				}
				for x := r; op.Kind == program.Send && x != int(op.Peer); x = (x + way) % n {
					load[[3]int{i, x, way}]++
					most[i] = max(most[i], load[[3]int{i, x, way}])
				}
			}
			i++
		})
	}
	return most
}

func TestCongestionOnARing(t *testing.T) {
	for _, c := range []struct {
		algorithm string
		n         int
		want      []int
	}{{"swing_latency_one_port", 64, []int{1, 1, 2, 3, 6, 11}}, {"trivance_latency", 81, []int{1, 3, 9, 27}}} {
		if got := busiest(mustPlan(t, onTorus("allreduce", c.algorithm, 64, c.n)), c.n); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", c.algorithm, got, c.want)
		}
	}
}

func TestFirstRanksSends(t *testing.T) {
	pat := onTorus("allgather", "pat", 1, 16)
	pat.Window = 2
	for _, c := range []struct {
		request Request
		want    string // peers and bytes
	}{
		{onTorus("reduce_scatter", "swing_one_port", 1, 16), "1/8 15/4 3/2 11/1 "},
		{onTorus("reduce_scatter", "swing_one_port", 1, 12), "1/6 11/2 3/2 7/1 "},
		{onTorus("reduce_scatter", "trivance", 1, 9), "1/3 8/3 3/1 6/1 "},
		{onTorus("bcast", "bine", 1, 8), "3/1 7/1 1/1 "},
		{pat, "8/1 12/2 14/2 15/2 15/2 14/2 15/2 15/2 "},
	} {
		got := ""
		for _, send := range opsOf(mustPlan(t, c.request), program.Send) {
			if send[0] == 0 {
				got += fmt.Sprintf("%d/%d ", send[1], send[2])
			}
		}
		if got != c.want {
			t.Errorf("%s: %s, want %s", c.request.Algorithm, got, c.want)
		}
	}
}

// On a cube, bucket loads every directed link with m(1 - 1/N)/D bytes, the least possible.
func TestBucketSpreadsEvenly(t *testing.T) {
	const size = 8 * 6 * 64
	load := map[[2]int64]int64{}
	for _, send := range opsOf(mustPlan(t, onTorus("allreduce", "bucket", size, 4, 4, 4)), program.Send) {
		load[[2]int64{send[0], send[1]}] += send[2]
	}
	if len(load) != 6*64 {
		t.Errorf("%d pairs of ranks talk, and there are %d links", len(load), 6*64)
	}
	for link, bytes := range load {
		if bytes != size*63/64/3 {
			t.Fatalf("link %v carries %d bytes", link, bytes)
		}
	}
}
