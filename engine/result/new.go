package result

import (
	"slices"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/machine/fabric"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/sim"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload"
)

// New sums up a run of w on f. With detail, the summary lists every rank and every link that carried anything.
func New(f *fabric.Fabric, w *workload.Workload, o *sim.Outcome, warnings []*diag.Diagnostic, detail bool) *Result {
	r := &Result{Diagnostics: warnings, Machine: f.Machine, NodeOf: w.NodeOf[:w.Ranks], RankTimes: o.Finish[:w.Ranks], Loads: o.Loads}
	s := &r.Summary
	*s = Summary{
		Seconds:    slices.Max(o.Finish).Seconds(),
		AvgSeconds: mean(r.RankTimes).Seconds(),
		MinSeconds: slices.Min(r.RankTimes).Seconds(),
		Ranks:      w.Ranks, Messages: o.MPI.Messages, Bytes: o.MPI.Bytes,
		Machine: f.Machine.Describe(), Collective: w.Collective, Algorithm: w.Algorithm, Radix: w.Radix,
		Notes: slices.Concat(w.Notes, f.Notes, o.Notes), Substitute: w.Substitute,
		Networks: o.Wire, Warnings: []string{},
	}
	for _, d := range warnings {
		s.Warnings = append(s.Warnings, d.Error())
	}
	if len(w.Jobs) > 1 {
		for _, job := range w.Jobs {
			s.Jobs = append(s.Jobs, Job{job.Name, job.Ranks, slices.Max(o.Finish[job.First:][:job.Ranks]).Seconds()})
		}
	}
	if l, found := r.busiest(); found {
		s.Busiest = new(r.Link(l))
	}
	if detail {
		r.addDetail()
	}
	return r
}

// mean divides as it goes, since the sum of a million times outgrows the clock.
func mean(times []units.Time) units.Time {
	n := units.Time(len(times))
	var whole, rest units.Time
	for _, t := range times {
		whole, rest = whole+t/n, rest+t%n
	}
	return whole + rest/n
}

// busiest returns the first of the links that carried the most for their bandwidth.
func (r *Result) busiest() (link topology.Link, found bool) {
	most := 0.0
	for l, bytes := range r.Links.Bytes {
		if bytes == 0 {
			continue
		}
		if busy := float64(bytes) / float64(r.Machine.Cable(topology.Link(l)).Bandwidth); busy > most {
			most, link = busy, topology.Link(l)
		}
	}
	return link, most > 0
}

func (r *Result) addDetail() {
	s := &r.Summary
	s.RankSeconds, s.Links = make([]float64, len(r.RankTimes)), []Link{}
	for i, t := range r.RankTimes {
		s.RankSeconds[i] = t.Seconds()
	}
	for l, bytes := range r.Links.Bytes {
		if bytes > 0 {
			s.Links = append(s.Links, r.Link(topology.Link(l)))
		}
	}
}

// Link returns the load on l.
func (r *Result) Link(l topology.Link) Link {
	m := r.Machine
	link := Link{Name: m.LinkName(l), Src: m.From(l), Dst: m.To[l], Port: m.Port(l), Bytes: r.Links.Bytes[l], QueueSeconds: r.Links.Queue[l]}
	if r.Summary.Seconds > 0 {
		link.Utilisation = float64(link.Bytes) / float64(m.Cable(l).Bandwidth) / r.Summary.Seconds
	}
	return link
}
