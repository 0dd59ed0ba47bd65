package rewrite

// simplify shortens the code, which makes the download smaller.
func simplify(f *function) {
	for _, b := range f.blocks {
		s := simplifier{make([]instruction, 0, len(b.code))}
		for _, in := range b.code {
			s.code = append(s.code, in)
			s.shorten()
		}
		b.code = s.code
	}
}

// simplifier looks at the end of a block's code after each instruction that is added to it.
type simplifier struct{ code []instruction }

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
func (s *simplifier) shorten() {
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
		s.foldOffset(1)
	case last.op.stores():
		s.foldOffset(1 + s.valueLength())
	}
}

// foldOffset moves a constant that is added to the stack pointer into the load or store that ends the code.
// The address is computed just before the last n instructions.
func (s *simplifier) foldOffset(n int) {
	offset := s.back(n + 2)
	if s.back(n+1).op != opI32Add || offset.op != opI32Const || offset.arg < 0 || s.back(n+3) != op(opLocalGet, localSP) {
		return
	}
	s.code[len(s.code)-1].arg += offset.arg
	s.replace(n+2, s.code[len(s.code)-n:]...)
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
