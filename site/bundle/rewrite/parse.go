package rewrite

import "slices"

// function is a Go function, as a graph of basic blocks. It starts at the first.
type function struct {
	locals []localGroup
	blocks []*block
	table  []int // the block that each program counter lies in
}

// localGroup declares local variables of one type.
type localGroup struct {
	count int64
	kind  byte
}

// block is a basic block. Its code ends with a jump, a return or a trap, and never runs on into another block.
type block struct {
	code []instruction
	// entered says that the runtime may start the function here: after a call that suspended the goroutine, or after a recover.
	// Go keeps nothing in local variables at such a place.
	entered bool
}

// parse takes a function's body apart, and reports whether it has the shape that Go's assembler gives:
//
//	global.get SP; local.set SP
//	block                  ;; left to suspend the goroutine; only if there are calls
//	  loop                 ;; restarted to jump; only if there are jumps
//	    block ... block    ;; one for each basic block
//	      local.get PC; br_table
//	    end; BASIC BLOCK 0; end; BASIC BLOCK 1; ...
//	  end
//	  unreachable
//	end
//	i32.const 1
func parse(body []byte, callees callees) (*function, bool) {
	p := parser{callees: callees}
	r := &reader{data: body}
	for count := r.unsigned(); count > 0 && !r.failed; count-- {
		p.locals = append(p.locals, localGroup{r.unsigned(), r.byte()})
	}
	var head []instruction
	for r.more() && opcode(r.data[0]) != opBrTable {
		head = append(head, r.instruction())
	}
	r.byte()
	for count := r.unsigned(); count >= 0 && !r.failed; count-- {
		p.table = append(p.table, int(r.unsigned()))
	}
	code := make([]instruction, 0, len(r.data)/2)
	for r.more() {
		code = append(code, r.instruction())
	}
	if r.failed || !slices.IsSorted(p.table) || p.table[0] != 0 || p.table[len(p.table)-1] >= len(head) {
		return nil, false
	}
	code, ok := p.unwrap(head, code)
	if !ok || !p.split(code) {
		return nil, false
	}
	p.shareNilPanic()
	return &p.function, true
}

type parser struct {
	function
	callees
	count          int  // of basic blocks
	jumps, unwinds bool // whether the outer loop is there, and the outer block
}

var loadSP = []instruction{op(opGlobalGet, globalSP), op(opLocalSet, localSP)}

// unwrap checks what comes before the table and after the last basic block, and returns the code between.
func (p *parser) unwrap(head, code []instruction) ([]instruction, bool) {
	p.count = p.table[len(p.table)-1] + 1
	p.jumps = slices.Contains(head, op(opLoop, typeNone))
	p.unwinds = len(code) > 1 && code[len(code)-2] == op(opI32Const, 1)

	before, after := slices.Clone(loadSP), []instruction{{op: opUnreachable}}
	if p.unwinds {
		before, after = append(before, op(opBlock, typeNone)), append(after, op(opEnd, 0), op(opI32Const, 1))
	}
	if p.jumps {
		before, after = append(before, op(opLoop, typeNone)), slices.Insert(after, 0, op(opEnd, 0))
	}
	before = append(before, slices.Repeat([]instruction{op(opBlock, typeNone)}, p.count)...)
	before, after = append(before, op(opLocalGet, localPC)), append(after, op(opEnd, 0))
	if !slices.Equal(head, before) || len(code) <= len(after) || code[0].op != opEnd || !endsWith(code, after...) {
		return nil, false
	}
	return code[1 : len(code)-len(after)], true
}

// split cuts the code into basic blocks, and names the target of each branch that leaves one.
func (p *parser) split(code []instruction) bool {
	b, depth := &block{}, 0 // depth counts what is open inside b
	for _, in := range code {
		switch {
		case in.op == opEnd && depth == 0:
			b = p.finish(b)
		case (in.op == opBr || in.op == opBrIf) && in.arg >= int64(depth):
			stillOpen := p.count - 1 - len(p.blocks)
			if !p.branch(b, in.op, int(in.arg)-depth-stillOpen) {
				return false
			}
		case in.op == opEnd && len(b.code) > 1 && b.code[len(b.code)-2] == op(opIf, typeNone) && b.last().op == opJump:
			b.code = append(b.code[:len(b.code)-2], op(opJumpIf, b.last().arg))
			depth--
		case in.op != opNop:
			b.entered = b.entered || p.of(in) == deferReturn
			b.code = append(b.code, in)
			depth += in.op.nesting()
		}
	}
	b.code = append(b.code, op(opUnreachable, 0))
	p.blocks = append(p.blocks, b)
	return depth == 0 && len(p.blocks) == p.count
}

// branch adds a branch out of all basic blocks: to the outer loop or block, whichever is at the given depth.
func (p *parser) branch(b *block, kind opcode, depth int) bool {
	n := len(b.code)
	switch {
	case kind == opBr && p.jumps && depth == 0:
		if n < 2 || b.code[n-2].op != opI32Const || b.code[n-1] != op(opLocalSet, localPC) {
			return false
		}
		target := p.table[min(uint64(b.code[n-2].arg), uint64(len(p.table)-1))]
		b.code = append(b.code[:n-2], op(opJump, int64(target)))
		return target != 0
	case kind == opBrIf && p.unwinds && (depth == 1 && p.jumps || depth == 0 && !p.jumps):
		if n < 3 || !endsWith(b.code, loadSP...) {
			return false
		}
		if role := p.of(b.code[n-3]); role == panics || role == nilPanic {
			// Seeming to go on would make the browser save, before every check, the registers that the next block reads.
			b.code = append(b.code[:n-2], op(opReturn, 0))
		} else {
			b.code = append(b.code, op(opUnwindIf, 0))
		}
		return true
	}
	return false
}

// finish ends a basic block, and returns the next.
func (p *parser) finish(b *block) *block {
	p.blocks = append(p.blocks, b)
	last := b.last().op
	if last != opJump && last != opReturn && last != opUnreachable {
		b.code = append(b.code, op(opJump, int64(len(p.blocks))))
	}
	return &block{entered: last == opUnwindIf}
}

func (b *block) last() instruction {
	if len(b.code) == 0 {
		return op(opNop, 0)
	}
	return b.code[len(b.code)-1]
}

func endsWith(code []instruction, end ...instruction) bool {
	return len(code) >= len(end) && slices.Equal(code[len(code)-len(end):], end)
}
