package workload

import (
	"sort"

	"github.com/toruscope/toruscope/engine/workload/program"
)

// jobs runs several jobs side by side, and translates between their ranks and the machine's.
type jobs struct {
	programs []*jobProgram
}

func newJobs(list []*job) *jobs {
	p := &jobs{}
	for _, j := range list {
		p.programs = append(p.programs, newJobProgram(j))
	}
	return p
}

func (p *jobs) find(r program.Rank) (*jobProgram, program.Rank) {
	jp := p.programs[sort.Search(len(p.programs), func(i int) bool { return p.programs[i].job.First > r })-1]
	if local := r - jp.job.First; int(local) < jp.job.Ranks {
		return jp, local
	}
	for _, jp = range p.programs {
		if jp.job.launched && jp.job.launcher == r {
			break
		}
	}
	return jp, program.Rank(jp.job.Ranks)
}

func (p *jobs) Next(r program.Rank, done []program.OpID, s *program.Step) bool {
	jp, local := p.find(r)
	if !jp.Next(local, done, s) {
		return false
	}
	for i := range s.Ops {
		switch peer := &s.Ops[i].Peer; int(*peer) {
		case int(program.AnySource):
		case jp.job.Ranks:
			*peer = jp.job.launcher
		default:
			*peer += jp.job.First
		}
	}
	return true
}

func (p *jobs) Watches() bool {
	for _, jp := range p.programs {
		if jp.Watches() {
			return true
		}
	}
	return false
}

func (p *jobs) Where(r program.Rank, id program.OpID) string {
	jp, local := p.find(r)
	return jp.job.Name + ", " + jp.Where(local, id)
}
