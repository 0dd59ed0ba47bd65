package goal

import (
	"math"
	"strconv"
	"strings"

	"github.com/toruscope/toruscope/engine/units"
	"github.com/toruscope/toruscope/engine/workload/graph"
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
		p.builder.Depend(graph.Dependency{Op: op, On: on, OnStart: onStart})
	}
	return right, ok
}

func (p *parser) operation(label string) {
	op := graph.Op{Line: int32(p.line)}
	switch {
	case p.accept("send"):
		op.Kind, op.Amount = graph.Send, p.size()
		p.expect("to")
		op.Peer = p.rank()
	case p.accept("recv"):
		op.Kind, op.Amount, op.Peer = graph.Recv, p.size(), program.AnySource
		p.expect("from")
		if !p.accept("-1") {
			op.Peer = p.rank()
		}
	case p.accept("calc"):
		op.Kind, op.Amount = graph.Compute, p.number(p.token, "a whole number of nanoseconds", maxCalc)*int64(units.Nanosecond)
	default:
		p.fail(p.expected(`send, recv, calc, a dependency or "}"`))
	}
	p.options(&op)
	p.labels.add(label)
	p.builder.Add(op)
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
func (p *parser) options(op *graph.Op) {
	for p.err == nil && p.line == int(op.Line) {
		at := p.scanner
		switch {
		case op.Kind != graph.Compute && p.accept("tag"):
			op.Tag = p.tag()
		case p.accept("cpu"):
			op.CPU = uint8(p.number(p.token, "a cpu number", math.MaxUint8))
		case p.accept("nic"):
			if p.number(p.token, "a nic number", math.MaxUint8) != 0 && !p.warnedOfNIC {
				p.warnedOfNIC = true
				p.warn(at.errorf("nic numbers are ignored: the machine decides how a message leaves its node"))
			}
		default:
			return
		}
	}
}

func (p *parser) tag() program.Tag {
	if p.accept("-1") {
		return program.AnyTag
	}
	written, err := strconv.ParseUint(p.token, 10, 64)
	if err != nil {
		p.fail(p.expected("a tag, which is -1 or a whole number of up to 64 bits"))
	}
	p.advance()
	return p.schedule.tags.read(written)
}
