package goal

import (
	"math"

	"github.com/toruscope/toruscope/engine/workload/program"
)

// A file's tags may have 64 bits, as those of ATLAHS do, and the simulation's have 32.
//
// Tags below firstWide stand for themselves. So do the last of 32 bits, from firstPrivate on, which are how an
// export writes the negative tags that keep collectives from wildcards. Any other gets the next number from firstWide.
const (
	firstWide    = uint64(program.FirstAlias)
	firstPrivate = 1<<32 - 1<<24
)

type wideTags struct {
	written []uint64 // by number, from firstWide
	numbers map[uint64]program.Tag
}

func (t *wideTags) read(written uint64) program.Tag {
	if written < firstWide || firstPrivate <= written && written <= math.MaxUint32 {
		return program.Tag(written)
	}
	tag, known := t.numbers[written]
	if !known {
		if t.numbers == nil {
			t.numbers = map[uint64]program.Tag{}
		}
		tag = program.FirstAlias + program.Tag(len(t.written))
		t.numbers[written], t.written = tag, append(t.written, written)
	}
	return tag
}

// write is the inverse of read.
func (t *wideTags) write(tag program.Tag) uint64 {
	if tag >= program.FirstAlias && t.written != nil {
		return t.written[tag-program.FirstAlias]
	}
	return uint64(uint32(tag))
}
