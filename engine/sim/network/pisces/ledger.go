package pisces

import (
	"slices"

	"github.com/toruscope/toruscope/engine/config"
	"github.com/toruscope/toruscope/engine/machine/topology"
	"github.com/toruscope/toruscope/engine/units"
)

// ledger is a ring of the notes of credit that is on its way back. They are written in turn, and forgotten
// by being written over. Each links to its counter's note before, so only a counter that runs low reads any.
type ledger struct {
	notes []note // note s is at s modulo the length, a power of two
	// stamp is the last number given out. Those that no note takes serve only to order events.
	stamp stamp
	// linger is how long after its time a note may still be of use to a site that is behind.
	linger units.Time

	skipped      int   // notes that were still of use when their place was wanted again,
	skippedSince stamp // from this stamp on
	swept        stamp
}

// stamp numbers notes, and the network's events, in the order of creation. It may wrap around.
type stamp = uint32

// note is one packet's way through a switch, which gives back credit twice.
type note struct {
	// at says when the packet reached its port, whereupon link credit set off upstream, and when it left, which gives the crossbar's back.
	at       [2]units.Time // by side
	previous [2]stamp      // by side
	stamp    stamp
	size     int32
}

func newLedger(c *config.Config, m *topology.Machine) ledger {
	least, most := latencies(c, m)
	return ledger{notes: blankNotes(256), linger: min(most+least, units.MaxTime)}
}

// blankNotes returns an empty ring. Its first place is taken for ever, so that stamp 0 names no note.
func blankNotes(n int) []note {
	notes := slices.Repeat([]note{{at: [2]units.Time{crossbarSide: -units.MaxTime}}}, n)
	notes[0] = note{at: [2]units.Time{crossbarSide: units.MaxTime}, stamp: 1}
	return notes
}

// place returns where note s is or was. It is still there if it has that stamp.
func (l *ledger) place(s stamp) *note { return &l.notes[int(s)&(len(l.notes)-1)] }

// inUse says whether a note may not be written over yet.
func (l *ledger) inUse(e *note, now units.Time) bool { return now-l.linger < e.at[crossbarSide] }

func (l *ledger) newStamp() stamp {
	l.stamp++
	return l.stamp
}

// newNote writes, in a place that is free, the note of a packet that is at its port at the given time.
func (l *ledger) newNote(at units.Time, size int32) *note {
	e := l.place(l.newStamp())
	e.at[linkSide], e.at[crossbarSide], e.stamp, e.size = at, at, l.stamp, size
	return e
}

// skipNotes moves on until the next stamp's place is free. The ring grows when much of it is in use.
func (n *Network) skipNotes(now units.Time) {
	for ; n.inUse(n.place(n.stamp+1), now); n.stamp++ {
		if n.skipped++; n.skipped <= len(n.notes)/4 {
			continue
		}
		if int(n.stamp-n.skippedSince) < 2*len(n.notes) {
			n.growLedger()
		}
		n.skipped, n.skippedSince = 0, n.stamp
	}
	if n.stamp-n.swept > 1<<30 {
		n.sweep()
	}
}

func (l *ledger) growLedger() {
	old := l.notes[1:]
	l.notes = blankNotes(2 * len(l.notes))
	for i := range old {
		if e := &old[i]; e.stamp != 0 {
			*l.place(e.stamp) = *e
		}
	}
}

// sweep cuts the links to forgotten notes, before the stamps come round and give them a new meaning.
func (n *Network) sweep() {
	n.swept = n.stamp
	cut := func(link *stamp) {
		if n.place(*link).stamp != *link {
			*link = 0
		}
	}
	for side := range sides {
		for i := range n.lanes {
			cut(&n.lanes[i].credit[side].last)
		}
		for i := range n.notes {
			cut(&n.notes[i].previous[side])
		}
	}
}
