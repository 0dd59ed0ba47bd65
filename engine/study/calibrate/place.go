package calibrate

import (
	"cmp"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/support/whole"
)

// place settles the ranks and the nodes: from the table, then the input, then the config.
func (s *series) place(cfg *config.Config, in Input, notes *notes) error {
	switch {
	case s.Launched > 0:
		s.placeOnFirstRanks(cfg, in, notes)
	case s.PointToPoint():
		// Two ranks are on two nodes, unless it is said of exactly two ranks that they share one.
		s.Ranks, s.perNode = 2, 1
		if s.Nodes == 1 || in.Ranks == 2 && in.Nodes == 1 {
			s.perNode = 2
		}
	default:
		if err := s.placeCollective(cfg, in, notes); err != nil {
			return err
		}
	}
	s.Nodes = whole.CeilDiv(s.Ranks, s.perNode)
	s.set("workload.ranks", s.Ranks)
	s.set("workload.ppn", s.perNode)
	return nil
}

// placeOnFirstRanks places a table that was measured on the first ranks of a job. The input's nodes are the whole job's.
func (s *series) placeOnFirstRanks(cfg *config.Config, in Input, notes *notes) {
	if in.Nodes > 0 {
		s.perNode = whole.CeilDiv(s.Launched, in.Nodes)
	} else {
		s.perNode = s.assumePerNode(cfg, notes)
	}
	if s.perNode = min(s.perNode, s.Ranks); s.perNode > 1 && s.Ranks < s.Launched {
		notes.add("The smaller tables of %s are of the job's first ranks, which are taken to fill one node before the next.", s.File)
	}
}

func (s *series) placeCollective(cfg *config.Config, in Input, notes *notes) error {
	if s.Ranks == 0 && s.Nodes == 0 {
		s.Ranks, s.Nodes = in.Ranks, in.Nodes
	}
	if s.Geometry != "" {
		s.set("topology.geometry", s.Geometry)
		shaped, err := cfg.With("topology.geometry=" + s.Geometry)
		if err != nil {
			return diag.Newf("%q is not a geometry", s.Geometry).Advise("write one such as 8x8x8")
		}
		s.Nodes = cmp.Or(s.Nodes, whole.Product(shaped.Topology.Geometry)*shaped.Topology.Concentration)
	}
	s.Ranks = cmp.Or(s.Ranks, in.Ranks, s.Nodes*max(cfg.Workload.PPN, 1), cfg.Workload.Ranks)
	if s.Ranks <= 0 {
		return diag.Newf("this table does not say how many ranks ran").Advise("give the numbers of ranks and nodes")
	}
	if s.Nodes = cmp.Or(s.Nodes, in.Nodes); s.Nodes == 0 {
		s.Nodes = whole.CeilDiv(s.Ranks, s.assumePerNode(cfg, notes))
	}
	if s.perNode = whole.CeilDiv(s.Ranks, max(s.Nodes, 1)); s.Nodes < 1 || (s.Nodes-1)*s.perNode >= s.Ranks {
		return diag.Newf("%d ranks do not fill %d nodes evenly", s.Ranks, s.Nodes).Advise("check both numbers")
	}
	return nil
}

func (s *series) assumePerNode(cfg *config.Config, notes *notes) int {
	perNode := max(cfg.Workload.PPN, 1)
	if perNode == 1 && s.Ranks != cfg.Workload.Ranks {
		notes.add("The number of nodes is not given, so each rank is taken to have its own.")
	}
	return perNode
}
