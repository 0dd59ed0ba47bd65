package workload

import (
	"slices"
	"sort"

	"github.com/toruscope/toruscope/engine/workload/program"
)

// jobs runs several jobs side by side, and translates between their ranks and the machine's.
type jobs struct {
	programs []*jobProgram
	comms    []communicator // by job. Its last member is the launcher
}

func newJobs(list []*job) *jobs {
	p := &jobs{}
	for _, j := range list {
		p.programs = append(p.programs, newJobProgram(j))
		ranks := make([]program.Rank, j.Ranks, j.Ranks+1)
		for member := range ranks {
			ranks[member] = j.First + program.Rank(member)
		}
		p.comms = append(p.comms, communicator{ranks: append(ranks, j.launcher)})
	}
	return p
}

// find returns the job of a rank or a launcher, and its number there.
func (p *jobs) find(r program.Rank) (job int, member program.Rank) {
	job = sort.Search(len(p.programs), func(i int) bool { return p.programs[i].job.First > r }) - 1
	if j := p.programs[job].job; int(r-j.First) < j.Ranks {
		return job, r - j.First
	}
	job = slices.IndexFunc(p.programs, func(jp *jobProgram) bool { return jp.job.launched && jp.job.launcher == r })
	return job, program.Rank(p.programs[job].job.Ranks)
}

func (p *jobs) Next(r program.Rank, done []program.OpID, s *program.Step) bool {
	job, member := p.find(r)
	more := p.programs[job].Next(member, done, s)
	p.comms[job].translate(member, s)
	return more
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
	job, member := p.find(r)
	return p.programs[job].job.Name + ", " + p.programs[job].Where(member, id)
}
