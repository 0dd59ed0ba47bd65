package rewrite

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// The binary format is at https://webassembly.github.io/spec/core/binary/.
const (
	magic         = "\x00asm\x01\x00\x00\x00"
	customSection = 0
	codeSection   = 10
	dataSection   = 11
)

var errMalformed = errors.New("not a WebAssembly module, or a damaged one")

// section is one of the parts of a module.
type section struct {
	id   byte
	data []byte
}

func readSections(wasm []byte) ([]section, error) {
	data, ok := bytes.CutPrefix(wasm, []byte(magic))
	r := reader{data: data, failed: !ok}
	var sections []section
	for r.more() {
		sections = append(sections, section{r.byte(), r.sized()})
	}
	return sections, r.err()
}

func (s section) holdsNames() bool {
	return s.id == customSection && string((&reader{data: s.data}).sized()) == "name"
}

func (s section) appendTo(out []byte) []byte { return appendSized(append(out, s.id), s.data) }

// reader consumes data. After a read past the end it has failed, and its results mean nothing.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) more() bool { return len(r.data) > 0 && !r.failed }

func (r *reader) err() error {
	if r.failed {
		return errMalformed
	}
	return nil
}

func (r *reader) take(n int64) []byte {
	if n < 0 || n > int64(len(r.data)) {
		r.failed = true
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

// sized reads a length, and that many bytes.
func (r *reader) sized() []byte { return r.take(r.unsigned()) }

func (r *reader) unsigned() int64 {
	n, _ := r.digits()
	return n
}

func (r *reader) signed() int64 {
	n, bits := r.digits()
	spare := max(64-bits, 0)
	return n << spare >> spare
}

// digits reads a LEB128 number: seven bits a byte, the lowest first.
func (r *reader) digits() (n int64, bits int) {
	for {
		b := r.byte()
		n |= int64(b&0x7f) << bits
		if bits += 7; b < 0x80 {
			return n, bits
		}
	}
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}

func appendSigned(out []byte, n int64) []byte {
	for ; n < -64 || n >= 64; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7f)
}
