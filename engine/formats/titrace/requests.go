package titrace

import (
	"math"

	"github.com/toruscope/toruscope/engine/workload/program"
)

// request is how a wait or a test names what it is for. Several requests may have one name.
type request struct {
	src, dst program.Rank
	tag      program.Tag
}

// ofCollective is the source in the name of a non-blocking collective, which only its tag tells from others.
const ofCollective = program.AnySource - 1

// collectiveTags are the tags by which SimGrid's waits and tests name non-blocking collectives.
var collectiveTags = map[string]program.Tag{
	"reduce": -113, "scatter": -224, "scatterv": -335, "gather": -446, "allgather": -557, "allgatherv": -668, "barrier": -779,
	"scan": -889, "exscan": -889, "reduce_scatter": -890, "alltoallv": -1001, "alltoall": -1113, "gatherv": -2224, "bcast": -3335, "allreduce": -4446,
}

// Other tags of SimGrid's own.
const (
	simgridAnyTag    program.Tag = -444
	simgridAlltoallw program.Tag = -1021 // which the trace writes as an alltoallv
	simgridOneSided  program.Tag = -6000 // and all below it
)

// event is a line that makes a request, or may complete some.
type event struct {
	kind    eventKind
	request request
	action  int32 // that which the line adds, or else the next
	count   int32 // of a waitall: the length of its array

	// For a request, once the rank's lines are all read.
	awaited bool  // a later wait names it
	foundBy int32 // the event of the test that finds it complete, or 0
}

type eventKind uint8

const (
	posted eventKind = iota
	waited
	waitedAll
	waitedAny
	tested
	testedAll
	testedAny
)

func (p *parser) log(r program.Rank, e event) { p.ranks[r].events = append(p.ranks[r].events, e) }

// await reads a wait or a test.
func (p *parser) await(r program.Rank, l *line, kind eventKind) {
	src, dst, tag := l.peer(len(p.ranks)), l.peer(len(p.ranks)), program.Tag(l.integer("a tag"))
	name := request{max(src, program.AnySource), max(dst, program.AnySource), max(tag, program.AnyTag)}
	switch {
	case tag < simgridOneSided:
		p.flush(r)
		return
	case tag == simgridAlltoallw:
		name = request{src: ofCollective, tag: collectiveTags["alltoallv"]}
	case tag < program.AnyTag && tag != simgridAnyTag:
		name = request{src: ofCollective, tag: tag}
	}
	p.log(r, event{kind: kind, request: name, action: p.next(r)})
}

func (p *parser) waitAll(r program.Rank, l *line) {
	e := event{kind: waitedAll, action: p.next(r), count: math.MaxInt32}
	if l.more() {
		e.count = int32(min(l.count(), math.MaxInt32))
	}
	p.log(r, e)
}
