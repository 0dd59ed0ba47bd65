package rewrite

// maxInline is the size in bytes up to which memory is copied or cleared word by word.
const maxInline = 128

// simplify replaces short runs of instructions by quicker ones, where the browser's compiler does not.
func simplify(f *function, callees callees) {
	s := simplifier{callees: callees, spare: 1}
	for _, group := range f.locals {
		s.spare += group.count
	}
	for _, b := range f.blocks {
		s.code = make([]instruction, 0, len(b.code))
		for _, in := range b.code {
			if s.code = append(s.code, in); !s.shorten() && s.inline() {
				s.usesSpare = true
			}
		}
		b.code = s.code
	}
	if s.usesSpare {
		f.locals = append(f.locals, localGroup{2, typeI32}, localGroup{2, typeI64})
	}
}

// simplifier looks at the end of a block's code after each instruction that is added to it.
type simplifier struct {
	callees
	code      []instruction
	spare     int64 // the first of four local variables that are added: two i32 and two i64
	usesSpare bool
}

// back returns the instruction that is n from the end. The last is 1.
func (s *simplifier) back(n int) instruction {
	if n > len(s.code) {
		return op(opNop, 0)
	}
	return s.code[len(s.code)-n]
}

// replace puts code in the place of the last n instructions.
func (s *simplifier) replace(n int, code ...instruction) {
	s.code = append(s.code[:len(s.code)-n], code...)
}

// shorten removes detours through 64 bits. Go computes everything in them, but addresses and conditions have 32.
func (s *simplifier) shorten() bool {
	last, before := s.back(1), s.back(2)
	switch {
	case last.op == opI32WrapI64 && before.op == opI64Const:
		s.replace(2, op(opI32Const, int64(int32(before.arg))))
	case last.op == opI32WrapI64 && before.op == opI64ExtendU:
		s.replace(2)
	case last.op == opI32WrapI64 && before.op == opI64Add && s.back(3).op == opI64Const && s.back(4).op == opI64ExtendU:
		s.replace(4, op(opI32Const, int64(int32(s.back(3).arg))), op(opI32Add, 0))
	case last.op == opI64Eqz && before.op == opI64ExtendU:
		s.replace(2, op(opI32Eqz, 0))
	case last.op == opJumpIf && before.op == opI32Eqz && s.back(3).op == opI32Eqz:
		s.replace(3, last)
	case last.op.loads():
		return s.foldOffset(1)
	case last.op.stores():
		return s.foldOffset(1 + s.valueLength())
	default:
		return false
	}
	return true
}

// foldOffset moves a constant that is added to the stack pointer into the load or store that ends the code.
// The address is computed just before the last n instructions.
func (s *simplifier) foldOffset(n int) bool {
	offset := s.back(n + 2)
	if s.back(n+1).op != opI32Add || offset.op != opI32Const || offset.arg < 0 || s.back(n+3) != op(opLocalGet, localSP) {
		return false
	}
	s.code[len(s.code)-1].arg += offset.arg
	s.replace(n+2, s.code[len(s.code)-n:]...)
	return true
}

// valueLength returns how many instructions compute the value for the store that ends the code. If they are not
// of the few kinds that pass arguments, it returns the length of the code, before which foldOffset finds nothing.
func (s *simplifier) valueLength() int {
	for n, wanted := 1, 1; ; n++ {
		switch o := s.back(n + 1).op; {
		case o == opLocalGet || opI32Const <= o && o <= opF64Const:
			if wanted--; wanted == 0 {
				return n
			}
		case o == opI32Add || o == opI64Add:
			wanted++
		case !o.loads() && o != opI64ExtendU && o != opI32WrapI64:
			return len(s.code)
		}
	}
}

// inline writes out what would be a call: Go's own for a division, and the browser's for memory.copy and memory.fill.
func (s *simplifier) inline() bool {
	to, from, x, y := s.spare, s.spare+1, s.spare+2, s.spare+3
	size := s.back(2).arg
	small := s.back(2).op == opI32Const && 8 <= size && size <= maxInline
	word := func(i int64) int64 { return min(8*i, size-8) } // the last may overlap the one before
	words := (size + 7) / 8
	switch last := s.back(1).op; {
	case last == opMemoryCopy && small: // all is read before any is written, since the two may overlap
		s.replace(2, op(opLocalSet, from), op(opLocalSet, to))
		for i := range words {
			s.code = append(s.code, op(opLocalGet, to), op(opLocalGet, from), op(opI64Load, word(i)))
		}
		for i := range words {
			s.code = append(s.code, op(opI64Store, word(words-1-i)))
		}
	case last == opMemoryFill && small && s.back(3) == op(opI32Const, 0):
		s.replace(3, op(opLocalSet, to))
		for i := range words {
			s.code = append(s.code, op(opLocalGet, to), op(opI64Const, 0), op(opI64Store, word(i)))
		}
	case s.of(s.back(3)) == divide && endsWith(s.code, loadSP...): // the least int64 over -1 would trap, and Go wants it to wrap
		s.replace(3, op(opLocalSet, y), op(opLocalSet, x),
			op(opLocalGet, y), op(opI64Const, -1), op(opI64Eq, 0), op(opIf, typeI64),
			op(opI64Const, 0), op(opLocalGet, x), op(opI64Sub, 0), op(opElse, 0),
			op(opLocalGet, x), op(opLocalGet, y), op(opI64DivS, 0), op(opEnd, 0))
	default:
		return false
	}
	return true
}
