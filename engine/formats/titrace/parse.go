package titrace

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// procNull is SimGrid's MPI_PROC_NULL. Any other negative source or tag is a wildcard.
const procNull program.Rank = -666

// request is how a wait names the call that it waits for.
type request struct {
	rank, src, dst program.Rank
	tag            program.Tag
}

type parser struct {
	trace       *Trace
	calls       []int32             // by rank: how many collectives it has made
	pending     map[request][]int32 // non-blocking calls that nothing has waited for yet, oldest first
	lastWaitAll []int32             // by rank: the index of that action
	defaultType units.Bytes
}

// Parse reads a trace. The text is either the lines of all ranks, or an index that names one file
// for each rank, or one for all; read fetches those. Errors are diagnostics.
func Parse(file, text string, read func(name string) (string, error)) (*Trace, error) {
	if Detect(text) {
		return parseOne(file, text)
	}
	index := readIndex(text)
	switch {
	case len(index) == 0:
		return nil, diag.Errorf(diag.Position{File: file}, "the file is empty")
	case len(index) > maxRanks:
		return nil, diag.Errorf(diag.Position{File: file}, "the index names %d files, above the limit of %d", len(index), maxRanks)
	}
	p := newParser(len(index))
	for r, l := range index {
		text, err := read(l.name)
		if err != nil {
			d := diag.From(err)
			d.Position = diag.Position{File: file, Line: l.number, Column: 1}
			if r == 0 && d.MissingFile != "" {
				d.Message = "read as an index of trace files, since it starts with neither num_ranks nor a rank and an action: " + d.Message
			}
			return nil, d
		}
		if len(index) == 1 {
			return parseOne(l.name, text)
		}
		if err := p.parse(l.name, text, program.Rank(r)); err != nil {
			return nil, err
		}
	}
	return p.finish(file)
}

// Detect reports whether text starts as a file of actions does, with a rank and a word.
func Detect(text string) bool {
	for l := range lines("", text) {
		_, err := strconv.Atoi(l.word())
		return err == nil && l.more() && unicode.IsLetter(rune(l.word()[0]))
	}
	return false
}

func countRanks(file, text string) (ranks int, err error) {
	ranks = 1
	err = eachLine(file, text, func(l *line) {
		ranks = max(ranks, int(l.integer("a rank"))+1)
		if ranks > maxRanks {
			l.failf("this rank is above the limit of %d ranks", maxRanks)
		}
	})
	return ranks, err
}

// parseOne reads a file that holds all ranks. It counts them first, since some lines have a field for each.
func parseOne(file, text string) (*Trace, error) {
	ranks, err := countRanks(file, text)
	if err != nil {
		return nil, err
	}
	p := newParser(ranks)
	if err := p.parse(file, text, program.AnySource); err != nil {
		return nil, err
	}
	return p.finish(file)
}

func newParser(ranks int) *parser {
	return &parser{
		trace: &Trace{Ranks: make([]Rank, ranks)}, calls: make([]int32, ranks),
		pending: map[request][]int32{}, lastWaitAll: make([]int32, ranks), defaultType: 1,
	}
}

// parse reads the lines of a file that belongs to one rank, or to any.
func (p *parser) parse(file, text string, owner program.Rank) error {
	return eachLine(file, text, func(l *line) {
		r := l.rank(len(p.calls))
		if owner != program.AnySource && r != owner {
			l.fail(l.errorf("the index has this file as rank %d's, but this line is rank %d's", owner, r).Advise("list the files in rank order"))
		}
		p.trace.Ranks[r].File = file
		p.action(r, l)
		if l.word() != "" {
			l.expected("the end of the line")
		}
	})
}

func (p *parser) action(r program.Rank, l *line) {
	ranks := len(p.calls)
	switch name := actionName(l.word()); name {
	case "send", "isend", "recv", "irecv":
		p.message(r, l, strings.HasSuffix(name, "send"), name[0] != 'i')
	case "sendrecv":
		sent, dst, received, src := l.count(), l.peer(ranks), l.count(), l.peer(ranks)
		send := p.post(r, l, Isend, dst, 0, sent*l.typeSize(p.defaultType))
		recv := p.post(r, l, Irecv, src, 0, received*l.typeSize(p.defaultType))
		p.wait(r, l, send)
		p.wait(r, l, recv)
	case "wait":
		key := request{r, max(l.peer(ranks), program.AnySource), max(l.peer(ranks), program.AnySource), tag(l)}
		if queue := p.pending[key]; len(queue) > 0 {
			p.wait(r, l, queue[0])
			p.pending[key] = queue[1:]
			if len(queue) == 1 {
				delete(p.pending, key)
			}
		}
	case "waitall":
		p.waitAll(r, l)
	case "compute":
		p.add(r, l, Action{Kind: Compute, Amount: l.amount("a number of flops")})
	case "sleep":
		p.add(r, l, Action{Kind: Sleep, Amount: l.amount("a number of seconds")})
	case "init":
		if l.word() != "" {
			p.defaultType = 8 // the mark of a trace made with MPE, whose counts are of doubles
		}
	case "finalize", "test", "testall", "testany", "testsome", "location", "comm_size", "comm_split", "comm_dup":
		l.end = len(l.text)
	default:
		p.collective(r, l, name)
	}
}

// actionName returns SimGrid's name for an action, which a trace written by hand may spell as MPI does.
func actionName(word string) string {
	switch name := strings.TrimPrefix(strings.ToLower(word), "mpi_"); name {
	case "broadcast":
		return "bcast"
	case "reduce_scatter":
		return "reducescatter"
	default:
		return name
	}
}

func tag(l *line) program.Tag { return max(program.Tag(l.integer("a tag")), program.AnyTag) }

func (p *parser) message(r program.Rank, l *line, sends, blocks bool) {
	peer, t := l.peer(len(p.calls)), tag(l)
	kind, key := Isend, request{r, r, peer, t}
	if !sends {
		kind, key = Irecv, request{r, max(peer, program.AnySource), r, t}
	}
	var count units.Bytes
	if !sends && l.more() && l.text[l.end] == '-' { // a receive may leave its size unknown
		l.word()
	} else {
		count = l.count()
	}
	switch posted := p.post(r, l, kind, peer, t, count*l.typeSize(p.defaultType)); {
	case blocks:
		p.wait(r, l, posted)
	case posted >= 0:
		queue := p.pending[key]
		if len(queue) > 0 && queue[0] < p.lastWaitAll[r] {
			queue = queue[:0] // a waitall has completed them since
		}
		p.pending[key] = append(queue, posted)
	}
}

// post adds a send or a receive and returns its index, or -1 if its peer is MPI_PROC_NULL.
func (p *parser) post(r program.Rank, l *line, kind Kind, peer program.Rank, t program.Tag, bytes units.Bytes) int32 {
	if peer == procNull || peer < 0 && kind == Isend {
		return -1
	}
	return p.add(r, l, Action{Kind: kind, Peer: max(peer, program.AnySource), Tag: t, Amount: float64(bytes)})
}

func (p *parser) wait(r program.Rank, l *line, posted int32) {
	if posted >= 0 {
		p.add(r, l, Action{Kind: Wait, Index: posted})
	}
}

func (p *parser) waitAll(r program.Rank, l *line) {
	l.word() // the number of requests, which SimGrid's replay ignores too
	p.lastWaitAll[r] = p.add(r, l, Action{Kind: WaitAll})
}

func (p *parser) add(r program.Rank, l *line, a Action) int32 {
	a.Line = int32(l.number)
	rank := &p.trace.Ranks[r]
	rank.Actions = append(rank.Actions, a)
	return int32(len(rank.Actions) - 1)
}

func (p *parser) finish(file string) (*Trace, error) {
	for r, made := range p.calls {
		if p.trace.Ranks[r].File == "" {
			return nil, diag.Errorf(diag.Position{File: file}, "the trace has no lines for rank %d", r).
				Advise("name the index that lists every rank's file, and check that the files are whole")
		}
		if int(made) < len(p.trace.Calls) {
			c := p.trace.Calls[made]
			return nil, diag.Errorf(diag.Position{File: c.File, Line: c.Line, Column: 1}, "rank %d never joins this %s", r, c.Name).
				Advise(allRanks)
		}
	}
	return p.trace, nil
}
