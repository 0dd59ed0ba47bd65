package rewrite

import "encoding/binary"

// maxGap is the longest run of zeros that is written out, to make one segment of two.
const maxGap = 4096

// joinData rewrites the section that fills the memory at the start. Go's linker cuts it at every few zeros, into as many
// as 100,000 segments. That suits an uncompressed file, but zeros compress to nothing, and the segments' addresses do not.
func joinData(data []byte) ([]byte, error) {
	type segment struct {
		at    int64
		bytes []byte
	}
	var joined []segment
	r := reader{data: data}
	for count := r.unsigned(); count > 0 && !r.failed; count-- {
		memory, address, end, bytes := r.byte(), r.instruction(), r.instruction(), r.sized()
		if memory != 0 || address.op != opI32Const || end.op != opEnd {
			return data, r.err()
		}
		if n := len(joined); n > 0 {
			last := &joined[n-1]
			if gap := address.arg - last.at - int64(len(last.bytes)); 0 <= gap && gap <= maxGap {
				last.bytes = append(append(last.bytes, make([]byte, gap)...), bytes...)
				continue
			}
		}
		joined = append(joined, segment{address.arg, bytes})
	}
	out := binary.AppendUvarint(nil, uint64(len(joined)))
	for _, s := range joined {
		out = op(opI32Const, s.at).appendTo(append(out, 0))
		out = appendSized(op(opEnd, 0).appendTo(out), s.bytes)
	}
	return out, r.err()
}
