package sim

import "github.com/toruscope/toruscope/engine/workload/program"

// envelope is what messages are matched by. That of a receive may have wildcards.
type envelope struct {
	dst, src program.Rank
	tag      program.Tag
}

func (m *message) envelope() envelope { return envelope{m.dst, m.src, m.tag} }

// table is a map from envelopes, by linear probing. Go's own hashes such a key by several calls in wasm,
// and cannot lend a value to be changed in place.
type table[V any] struct {
	slots []slot[V] // a power of two, of which at most three quarters are in use
	used  int
}

type slot[V any] struct {
	key   envelope // with the complement of dst, which leaves 0 for a slot that is free
	value V
}

func newTable[V any]() table[V] { return table[V]{slots: make([]slot[V], 16)} }

func (t *table[V]) home(key envelope) int {
	// Fibonacci hashing, since ranks are often a power of two apart.
	h := (uint64(uint32(key.dst))<<32 | uint64(uint32(key.src)+uint32(key.tag)*0x6A09E667)) * 0x9E3779B97F4A7C15
	return int((h^h>>29)*0x9E3779B97F4A7C15>>33) & (len(t.slots) - 1)
}

// find returns the place of a key, or that which add would give it. Places are good until the table changes.
func (t *table[V]) find(key envelope) (place int, found bool) {
	key.dst = ^key.dst
	for i := t.home(key); ; i = (i + 1) & (len(t.slots) - 1) {
		if k := &t.slots[i].key; k.dst == 0 || int32(k.dst^key.dst)|int32(k.src^key.src)|int32(k.tag^key.tag) == 0 {
			return i, k.dst != 0
		}
	}
}

func (t *table[V]) at(place int) *V { return &t.slots[place].value }

// guess returns the value in the first place where a key could be.
func (t *table[V]) guess(key envelope) *V {
	key.dst = ^key.dst
	return t.at(t.home(key))
}

// add gives a key that was not found its value.
func (t *table[V]) add(place int, key envelope, value V) {
	key.dst = ^key.dst
	t.slots[place] = slot[V]{key, value}
	if t.used++; 4*t.used > 3*len(t.slots) {
		t.grow()
	}
}

func (t *table[V]) grow() {
	old := t.slots
	t.slots = make([]slot[V], 2*len(old))
	for i := range old {
		if key := old[i].key; key.dst != 0 {
			key.dst = ^key.dst
			place, _ := t.find(key)
			t.slots[place] = old[i]
		}
	}
}

// remove frees a place, and moves up the keys that had passed over it.
func (t *table[V]) remove(hole int) {
	t.used--
	mask := len(t.slots) - 1
	for i := (hole + 1) & mask; t.slots[i].key.dst != 0; i = (i + 1) & mask {
		if (i-t.home(t.slots[i].key))&mask >= (i-hole)&mask {
			t.slots[hole], hole = t.slots[i], i
		}
	}
	t.slots[hole].key.dst = 0
}
