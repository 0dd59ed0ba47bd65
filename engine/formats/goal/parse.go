package goal

import (
	"slices"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/graph"
	"github.com/toruscope/toruscope/engine/workload/program"
)

// Limits on what a file may ask for.
const (
	maxRanks = 1 << 24
	maxBytes = 1 << 40
	maxCalc  = int64(units.MaxTime / units.Nanosecond)
)

// Detect reports whether text starts as a GOAL file does.
func Detect(text string) bool {
	s := scanner{text: text}
	s.advance()
	return s.accept("num_ranks") || s.accept("rank")
}

// Ranks returns the number of ranks that a GOAL file's header gives, or 0 if it is faulty.
func Ranks(text string) int {
	p := &parser{scanner: scanner{text: text}}
	p.advance()
	return p.header()
}

type parser struct {
	scanner
	schedule *Schedule
	builder  graph.Builder
	labels   labels // of the current block
	// later holds the block's dependencies that name a label before it is defined.
	later       []scanner
	warnedOfNIC bool
	err         *diag.Diagnostic // the first; it stops every loop
}

// Parse reads the text of a GOAL file. Its errors are diagnostics.
func Parse(file, text string) (*Schedule, error) {
	p := &parser{scanner: scanner{file: file, text: text, line: 1}, schedule: &Schedule{File: file}}
	p.advance()
	ranks := p.header()
	p.schedule.Graphs = make([]*graph.Graph, ranks)
	for p.err == nil && p.token != "" {
		p.block()
	}
	if p.err == nil {
		p.finish()
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.schedule, nil
}

func (p *parser) fail(d *diag.Diagnostic) {
	if p.err == nil {
		p.err = d
	}
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.fail(p.expected(`"` + word + `"`))
	}
}

// number reads the current token, less any unit, as a number up to limit.
func (p *parser) number(digits, what string, limit int64) int64 {
	n, ok := decimal(digits)
	switch {
	case !ok:
		p.fail(p.expected(what))
	case n > limit:
		p.fail(p.errorf("%.40s is above the limit of %d for %s", digits, limit, what))
	default:
		p.advance()
		return n
	}
	return 0
}

func (p *parser) rank() program.Rank {
	ranks := len(p.schedule.Graphs)
	if n, ok := decimal(strings.TrimPrefix(p.token, "-")); ok && (n >= int64(ranks) || p.token[0] == '-') {
		p.fail(p.errorf("there is no rank %.40s", p.token).Advise("with num_ranks %d, ranks run from 0 to %d", ranks, ranks-1))
		return 0
	}
	return program.Rank(p.number(p.token, "a rank", maxRanks))
}

func (p *parser) header() (ranks int) {
	p.expect("num_ranks")
	if n, ok := decimal(p.token); ok && n == 0 {
		p.fail(p.errorf("a schedule needs at least one rank"))
	}
	return int(p.number(p.token, "the number of ranks", maxRanks))
}

func (p *parser) block() {
	p.expect("rank")
	at := p.scanner
	r := p.rank()
	if p.schedule.Graphs[r] != nil {
		p.fail(at.errorf("rank %d has a second block", r).Advise("join the two"))
	}
	p.expect("{")
	p.labels.reset()
	for p.err == nil && !p.accept("}") {
		p.statement()
	}

	after := p.scanner
	for _, p.scanner = range p.later {
		if missing, ok := p.dependency(); !ok {
			p.fail(missing.errorf("rank %d has no operation labelled %.40q", r, missing.token))
			break
		}
	}
	p.scanner, p.later = after, p.later[:0]

	g := p.builder.Build()
	p.schedule.Graphs[r] = g
	if op, found := g.OnCycle(); found {
		p.fail(diag.Errorf(p.position(g.Ops[op]), "this operation depends on itself, through a cycle of dependencies").
			Advise("remove one of them"))
	}
}

func (p *parser) warn(d *diag.Diagnostic) {
	p.schedule.Warnings = append(p.schedule.Warnings, d.AsWarning())
}

// finish checks what only the whole file can show.
func (p *parser) finish() {
	graphs := p.schedule.Graphs
	missing := slices.Index(graphs, nil)
	if missing < 0 {
		return
	}
	empty := p.builder.Build()
	for r, g := range graphs {
		if g == nil {
			graphs[r] = empty
		}
	}
	for _, g := range graphs {
		for _, op := range g.Ops {
			if op.Kind != graph.Compute && op.Peer != program.AnySource && graphs[op.Peer] == empty {
				p.fail(diag.Errorf(p.position(op), "rank %d has no block", op.Peer).Advise("check that the file was copied whole"))
				return
			}
		}
	}
	p.warn(p.errorf("rank %d has no block, so it does nothing", missing))
}

func (p *parser) position(op graph.Op) diag.Position {
	return diag.Position{File: p.file, Line: int(op.Line), Column: 1}
}
