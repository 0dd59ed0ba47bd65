package goal

import (
	"math"
	"strings"

	"github.com/toruscope/toruscope/engine/workload/program"
)

// statement reads an operation or a dependency; the second token tells which.
func (p *parser) statement() {
	start := p.scanner
	p.advance()
	switch {
	case start.token == "" || !isWordByte[start.token[0]]:
		p.fail(start.expected(`an operation, a dependency or "}"`))
	case p.accept(":"):
		if _, taken := p.labels.find(start.token); taken {
			p.fail(start.errorf("the label %.40q is used twice in this block", start.token))
		}
		p.operation(start.token)
	case strings.EqualFold(p.token, "requires") || strings.EqualFold(p.token, "irequires"):
		p.scanner = start
		if _, ok := p.dependency(); !ok {
			p.later = append(p.later, start)
		}
	default:
		p.scanner = start
		p.operation("")
	}
}

// dependency reads "a requires b". If a label is not defined, it returns that label's place.
func (p *parser) dependency() (missing scanner, ok bool) {
	left := p.scanner
	p.advance()
	onStart := len(p.token) == len("irequires")
	p.advance()
	right := p.scanner
	if p.token == "" || !isWordByte[p.token[0]] {
		p.fail(p.expected("a label"))
	}
	p.advance()
	op, ok := p.labels.find(left.token)
	if !ok {
		return left, false
	}
	on, ok := p.labels.find(right.token)
	if ok {
		p.deps = append(p.deps, Dependency{Op: op, On: on, OnStart: onStart})
	}
	return right, ok
}

func (p *parser) operation(label string) {
	op := Op{Line: int32(p.line)}
	switch {
	case p.accept("send"):
		op.Kind, op.Amount = Send, p.size()
		p.expect("to")
		op.Peer = p.rank()
	case p.accept("recv"):
		op.Kind, op.Amount, op.Peer = Recv, p.size(), program.AnySource
		p.expect("from")
		if !p.accept("-1") {
			op.Peer = p.rank()
		}
	case p.accept("calc"):
		op.Kind, op.Amount = Calc, p.number(p.token, "a whole number of nanoseconds", maxCalc)
	default:
		p.fail(p.expected(`send, recv, calc, a dependency or "}"`))
	}
	p.options(&op)
	p.labels.add(label)
	p.schedule.Ops = append(p.schedule.Ops, op)
}

func (p *parser) size() int64 {
	digits := strings.TrimRight(p.token, "bB")
	bare := digits == p.token
	n := p.number(digits, "a size in bytes, such as 8b", maxBytes)
	if bare {
		p.accept("b")
	}
	return n
}

// options reads what follows an operation on its line.
func (p *parser) options(op *Op) {
	for p.err == nil && p.line == int(op.Line) {
		at := p.scanner
		switch {
		case op.Kind != Calc && p.accept("tag"):
			op.Tag = program.AnyTag
			if !p.accept("-1") {
				op.Tag = program.Tag(p.number(p.token, "a tag", math.MaxUint32))
			}
		case p.accept("cpu"), p.accept("nic"):
			if p.number(p.token, "a cpu or nic number", math.MaxUint8) != 0 && !p.warnedUnits {
				p.warnedUnits = true
				p.warn(at.errorf("cpu and nic numbers are ignored: a rank has one processor, and its node's NIC"))
			}
		default:
			return
		}
	}
}
