package titrace

import (
	"strconv"
	"unicode"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/program"
)

type parser struct {
	trace       *Trace
	ranks       []rankLog
	defaultType units.Bytes
	leftOut     map[string]bool // the reasons that have had their warning
}

// rankLog is what the parser keeps of a rank until all its lines are read.
type rankLog struct {
	calls      int32                // how many collectives it has made
	events     []event              // of its requests
	accesses   []int32              // the actions of its one-sided accesses that nothing has waited for
	persistent map[program.Tag]bool // the tags of its persistent receives
	sendRecvs  bool                 // it is at either end of a sendRecv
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
	return &parser{trace: &Trace{Ranks: make([]Rank, ranks)}, ranks: make([]rankLog, ranks), defaultType: 1, leftOut: map[string]bool{}}
}

// parse reads the lines of a file that belongs to one rank, or to any.
func (p *parser) parse(file, text string, owner program.Rank) error {
	return eachLine(file, text, func(l *line) {
		r := l.rank(len(p.ranks))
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

func (p *parser) finish(file string) (*Trace, error) {
	for r := range p.ranks {
		made := p.ranks[r].calls
		if p.trace.Ranks[r].File == "" {
			return nil, diag.Errorf(diag.Position{File: file}, "the trace has no lines for rank %d", r).
				Advise("name the index that lists every rank's file, and check that the files are whole")
		}
		if int(made) < len(p.trace.Calls) {
			c := p.trace.Calls[made]
			return nil, diag.Errorf(diag.Position{File: c.File, Line: c.Line, Column: 1}, "rank %d never joins this %s", r, c.Name).
				Advise(allRanks)
		}
		p.ranks[r].resolveWaits(program.Rank(r), &p.trace.Ranks[r])
	}
	p.matchSendRecvs()
	return p.trace, nil
}
