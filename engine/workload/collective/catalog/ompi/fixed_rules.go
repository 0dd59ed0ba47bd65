package ompi

import (
	"math"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/collective/schedule"
)

// band holds the choices for rank counts below a limit, and choice the algorithm for sizes below one.
type (
	band struct {
		below   int
		choices choices
	}
	choices []struct {
		below units.Bytes
		id    int
	}
)

const (
	kib    = units.KiB
	mib    = units.MiB
	more   = math.MaxInt32
	larger = math.MaxInt64
)

// fixedRules returns the thresholds of coll_tuned for commutative operations.
func fixedRules(collective schedule.Collective) []band {
	switch collective {
	case schedule.Allreduce:
		return []band{
			{4, choices{{8, 4}, {4 * kib, 3}, {8 * kib, 4}, {16 * kib, 3}, {64 * kib, 4}, {256 * kib, 5}, {larger, 6}}},
			{8, choices{{16, 4}, {8 * kib, 3}, {larger, 6}}},
			{16, choices{{8 * kib, 3}, {larger, 6}}},
			{32, choices{{64, 5}, {4 * kib, 3}, {larger, 6}}},
			{64, choices{{128, 5}, {larger, 6}}},
			{128, choices{{256 * kib, 3}, {larger, 6}}},
			{256, choices{{128 * kib, 2}, {256 * kib, 3}, {larger, 6}}},
			{512, choices{{4 * kib, 2}, {larger, 6}}},
			{2048, choices{{2 * kib, 2}, {16 * kib, 3}, {larger, 6}}},
			{4096, choices{{2 * kib, 2}, {4 * kib, 5}, {16 * kib, 3}, {larger, 6}}},
			{more, choices{{2 * kib, 2}, {16 * kib, 5}, {32 * kib, 3}, {larger, 6}}},
		}
	case schedule.Bcast:
		return []band{
			{4, choices{{32, 3}, {256, 5}, {512, 3}, {1 * kib, 7}, {32 * kib, 1}, {128 * kib, 5}, {256 * kib, 2}, {512 * kib, 1}, {1 * mib, 6}, {larger, 5}}},
			{8, choices{{64, 5}, {128, 6}, {2 * kib, 5}, {8 * kib, 6}, {1 * mib, 1}, {larger, 2}}},
			{16, choices{{8, 7}, {64, 5}, {4 * kib, 7}, {16 * kib, 5}, {32 * kib, 6}, {larger, 1}}},
			{32, choices{{4 * kib, 7}, {1 * mib, 6}, {larger, 8}}},
			{64, choices{{2 * kib, 6}, {larger, 7}}},
			{128, choices{{larger, 7}}},
			{256, choices{{2, 6}, {16 * kib, 5}, {32 * kib, 1}, {64 * kib, 5}, {larger, 7}}},
			{1024, choices{{16 * kib, 7}, {32 * kib, 4}, {larger, 7}}},
			{2048, choices{{512 * kib, 7}, {larger, 8}}},
			{4096, choices{{256 * kib, 7}, {larger, 8}}},
			{more, choices{{8 * kib, 7}, {16 * kib, 5}, {256 * kib, 7}, {larger, 8}}},
		}
	case schedule.Reduce:
		return []band{
			{4, choices{{8, 7}, {16, 4}, {32, 3}, {256 * kib, 1}, {512 * kib, 3}, {1 * mib, 2}, {larger, 3}}},
			{8, choices{{4 * kib, 4}, {64 * kib, 2}, {256 * kib, 5}, {512 * kib, 1}, {1 * mib, 5}, {larger, 1}}},
			{16, choices{{8 * kib, 4}, {larger, 5}}},
			{32, choices{{4 * kib, 4}, {larger, 5}}},
			{256, choices{{larger, 5}}},
			{512, choices{{8 * kib, 5}, {16 * kib, 6}, {larger, 5}}},
			{2048, choices{{larger, 5}}},
			{4096, choices{{512, 5}, {1 * kib, 6}, {8 * kib, 5}, {16 * kib, 6}, {larger, 5}}},
			{more, choices{{16, 5}, {32, 6}, {1 * kib, 5}, {2 * kib, 6}, {8 * kib, 5}, {16 * kib, 6}, {larger, 5}}},
		}
	case schedule.Allgather:
		return []band{
			{3, choices{{larger, 6}}},
			{32, choices{{larger, 3}}},
			{64, choices{{1 * kib, 3}, {64 * kib, 5}, {larger, 4}}},
			{128, choices{{512, 3}, {64 * kib, 5}, {larger, 4}}},
			{256, choices{{512, 3}, {128 * kib, 5}, {512 * kib, 4}, {1 * mib, 5}, {larger, 4}}},
			{512, choices{{32, 3}, {128, 2}, {1 * kib, 3}, {128 * kib, 5}, {512 * kib, 4}, {1 * mib, 5}, {larger, 4}}},
			{1024, choices{{64, 3}, {256, 2}, {2 * kib, 3}, {larger, 5}}},
			{2048, choices{{4, 3}, {8, 2}, {16, 3}, {32, 2}, {256, 3}, {512, 2}, {4 * kib, 3}, {larger, 5}}},
			{4096, choices{{32, 2}, {128, 3}, {512, 2}, {4 * kib, 3}, {larger, 5}}},
			{more, choices{{2, 3}, {8, 2}, {16, 3}, {512, 2}, {4 * kib, 3}, {larger, 5}}},
		}
	case schedule.Alltoall:
		return []band{
			{3, choices{{2, 2}, {4, 5}, {16, 2}, {64, 5}, {256, 2}, {4 * kib, 5}, {32 * kib, 2}, {256 * kib, 4}, {1 * mib, 5}, {larger, 2}}},
			{8, choices{{8 * kib, 4}, {16 * kib, 1}, {64 * kib, 4}, {512 * kib, 1}, {1 * mib, 2}, {larger, 1}}},
			{16, choices{{256 * kib, 4}, {larger, 1}}},
			{32, choices{{4, 4}, {512, 3}, {8 * kib, 4}, {32 * kib, 1}, {256 * kib, 4}, {512 * kib, 1}, {larger, 4}}},
			{64, choices{{512, 3}, {512 * kib, 1}, {larger, 4}}},
			{128, choices{{1 * kib, 3}, {2 * kib, 1}, {4 * kib, 4}, {256 * kib, 1}, {larger, 2}}},
			{256, choices{{1 * kib, 3}, {2 * kib, 4}, {256 * kib, 1}, {larger, 2}}},
			{512, choices{{1 * kib, 3}, {8 * kib, 4}, {32 * kib, 1}, {larger, 2}}},
			{1024, choices{{512, 3}, {8 * kib, 4}, {16 * kib, 1}, {128 * kib, 4}, {256 * kib, 1}, {larger, 2}}},
			{2048, choices{{512, 3}, {1 * kib, 4}, {2 * kib, 1}, {16 * kib, 4}, {256 * kib, 1}, {larger, 4}}},
			{4096, choices{{1 * kib, 3}, {4 * kib, 4}, {8 * kib, 1}, {128 * kib, 4}, {larger, 1}}},
			{more, choices{{2 * kib, 3}, {8 * kib, 4}, {16 * kib, 1}, {32 * kib, 4}, {64 * kib, 1}, {larger, 4}}},
		}
	case schedule.ReduceScatter:
		return []band{
			{4, choices{{64 * kib, 3}, {128 * kib, 4}, {larger, 3}}},
			{8, choices{{8, 1}, {256 * kib, 2}, {larger, 3}}},
			{32, choices{{256 * kib, 2}, {larger, 3}}},
			{64, choices{{64, 1}, {2 * kib, 2}, {512 * kib, 4}, {larger, 3}}},
			{128, choices{{256, 1}, {512, 2}, {2 * kib, 4}, {4 * kib, 2}, {larger, 4}}},
			{256, choices{{256, 1}, {512, 2}, {larger, 4}}},
			{512, choices{{256, 1}, {1 * kib, 2}, {larger, 4}}},
			{1024, choices{{512, 1}, {2 * kib, 2}, {8 * kib, 4}, {16 * kib, 2}, {larger, 4}}},
			{2048, choices{{512, 1}, {4 * kib, 2}, {16 * kib, 4}, {32 * kib, 2}, {larger, 4}}},
			{4096, choices{{512, 1}, {4 * kib, 2}, {larger, 4}}},
			{more, choices{{1 * kib, 1}, {8 * kib, 2}, {larger, 4}}},
		}
	case schedule.Gather:
		return []band{
			{4, choices{{2, 3}, {4, 1}, {32 * kib, 2}, {64 * kib, 1}, {128 * kib, 2}, {larger, 3}}},
			{8, choices{{1 * kib, 2}, {8 * kib, 1}, {32 * kib, 2}, {256 * kib, 1}, {larger, 3}}},
			{256, choices{{larger, 2}}},
			{512, choices{{2 * kib, 2}, {8 * kib, 1}, {larger, 2}}},
			{more, choices{{larger, 2}}},
		}
	case schedule.Scatter:
		return []band{
			{4, choices{{2, 3}, {128 * kib, 1}, {256 * kib, 3}, {larger, 1}}},
			{8, choices{{2 * kib, 2}, {4 * kib, 1}, {8 * kib, 2}, {32 * kib, 1}, {1 * mib, 3}, {larger, 1}}},
			{16, choices{{16 * kib, 2}, {1 * mib, 3}, {larger, 1}}},
			{32, choices{{16 * kib, 2}, {32 * kib, 1}, {larger, 3}}},
			{64, choices{{512, 2}, {8 * kib, 3}, {16 * kib, 2}, {larger, 3}}},
			{more, choices{{512, 2}, {larger, 3}}},
		}
	default: // barrier
		return []band{
			{4, choices{{larger, 3}}},
			{8, choices{{larger, 1}}},
			{64, choices{{larger, 3}}},
			{256, choices{{larger, 4}}},
			{512, choices{{larger, 6}}},
			{1024, choices{{larger, 4}}},
			{4096, choices{{larger, 6}}},
			{more, choices{{larger, 4}}},
		}
	}
}
