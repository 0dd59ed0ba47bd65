package goal

import (
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
	"github.com/toruscope/toruscope/engine/units"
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
	deps     []Dependency
	hasBlock []bool // by rank
	labels   labels // of the current block
	// later holds the block's dependencies that name a label before it is defined.
	later       []scanner
	warnedUnits bool
	err         *diag.Diagnostic // the first; it stops every loop
}

// Parse reads the text of a GOAL file. Its errors are diagnostics.
func Parse(file, text string) (*Schedule, error) {
	p := &parser{scanner: scanner{file: file, text: text, line: 1}, schedule: &Schedule{File: file}}
	p.advance()
	ranks := p.header()
	p.schedule.Blocks, p.hasBlock = make([]Block, ranks), make([]bool, ranks)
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
	ranks := len(p.schedule.Blocks)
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
	if p.hasBlock[r] {
		p.fail(at.errorf("rank %d has a second block", r).Advise("join the two"))
	}
	p.hasBlock[r] = true
	p.expect("{")
	first := int32(len(p.schedule.Ops))
	p.labels.reset(first)
	for p.err == nil && !p.accept("}") {
		p.statement()
	}
	p.schedule.Blocks[r] = Block{first, int32(len(p.schedule.Ops))}

	after := p.scanner
	for _, p.scanner = range p.later {
		if missing, ok := p.dependency(); !ok {
			p.fail(missing.errorf("rank %d has no operation labelled %.40q", r, missing.token))
			break
		}
	}
	p.scanner, p.later = after, p.later[:0]
}

func (p *parser) warn(d *diag.Diagnostic) {
	p.schedule.Warnings = append(p.schedule.Warnings, d.AsWarning())
}

// finish checks what only the whole file can show.
func (p *parser) finish() {
	s := p.schedule
	for _, op := range s.Ops {
		if op.Kind != Calc && op.Peer != program.AnySource && !p.hasBlock[op.Peer] {
			p.fail(diag.Errorf(s.position(op), "rank %d has no block", op.Peer).Advise("check that the file was copied whole"))
			return
		}
	}
	for r, has := range p.hasBlock {
		if !has {
			p.warn(p.errorf("rank %d has no block, so it does nothing", r))
			break
		}
	}
	s.link(p.deps)
	if op, found := s.onCycle(); found {
		p.fail(diag.Errorf(s.position(s.Ops[op]), "this operation depends on itself, through a cycle of dependencies").
			Advise("remove one of them"))
	}
}

func (s *Schedule) position(op Op) diag.Position {
	return diag.Position{File: s.File, Line: int(op.Line), Column: 1}
}
