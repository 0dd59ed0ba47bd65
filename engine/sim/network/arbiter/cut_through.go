package arbiter

import "github.com/toruscope/toruscope/engine/units"

// Resource is something that packets share. It fills one cache line.
type Resource struct {
	Pace
	clear units.Time // all gaps are over by then
	// since is when the last packet came, if it slipped through. Its gap is worked out only if another comes in time.
	since units.Time
	store []gap // holds the gaps, in time order
}

// gap is a stretch in which slots more bytes could pass.
type gap struct {
	start units.Time
	slots int64
}

func (g gap) end(perByte units.Time) units.Time { return g.start + units.Time(g.slots)*perByte }

// straggler is the most bytes at a packet's end that SST/macro's cut-through lets pass for nothing.
// It does so even when they are the whole packet, and turns the clock back; here those pay their way.
const straggler = 2

// SlipHindrance is that of Slip.
func (r *Resource) SlipHindrance(now units.Time, size int64, spacing units.Time) int64 {
	storing := r.gaps & (r.gaps << 31) // negative and odd
	return int64(now-r.clear) | int64(storing) | int64(spacing-r.PerByte-1) | (size - straggler - 1)
}

// Slip lets a slow packet of less than 2 GiB through an idle resource. Its head leaves at once, and its spacing does not grow.
func (r *Resource) Slip(now units.Time, size int64, spacing units.Time) {
	whole := now + units.Time(size)*spacing
	r.free, r.clear, r.since, r.first = whole, whole&r.contended(), now, -int32(size)
}

// SlippedTail returns when the tail leaves of the packet that has just slipped through.
func (r *Resource) SlippedTail() units.Time {
	return r.free - units.Time(uint64(r.free-r.since)%uint64(r.PerByte))&r.contended()
}

// contended is all ones under cut-through, and 0 where there is no contention.
func (r *Resource) contended() units.Time { return ^units.Time(r.gaps >> 31) }

// Touch reads what Pass will, to bring it into the cache. What it returns has no meaning.
func (r *Resource) Touch() int32 {
	if uint(r.first) >= uint(len(r.store)) {
		return int32(r.PerByte)
	}
	return int32(r.PerByte) + int32(r.store[r.first].slots)
}

// Pass sends size bytes, which arrive from now on at the given spacing, through a resource.
// It returns when their head and tail leave.
//
// Under cut-through the packet takes, gap by gap, the slots that its bytes are in time for. One that arrives slowly
// leaves the others to later packets. This function has the usual course of that, and takeRest every other.
func (r *Resource) Pass(now units.Time, size int64, spacing units.Time) (head, tail units.Time) {
	if int(r.gaps)|(len(r.store)-int(max(r.first, 0)+r.gaps)-2) < 0 {
		return r.passOtherwise(now, size, spacing)
	}
	perByte := r.PerByte
	if r.first < 0 {
		// Where whole slots fell short of its length, its last byte went as a straggler.
		length := r.free - r.since
		slots := quotient(length+perByte-1, perByte) + int64(r.first)
		r.store[0], r.first, r.gaps = gap{r.since, slots}, 0, int32(min(slots, 1))
	}

	store := r.store[:r.first+r.gaps]
	i := int(r.first)
	for uint(i) < uint(len(store)) && max(store[i].start+1, store[i].end(perByte)) <= now {
		i++
	}
	if uint(i) < uint(len(store)) {
		g := &store[i]
		head = max(g.start, now)
		g.start, g.slots = head, g.slots-quotient(head-g.start, perByte)
	} else {
		store, i, head = store[:0], 0, max(now, r.free)
		r.free = head
	}
	r.first, r.gaps = int32(i), int32(len(store)-i)

	p, taken := packet{now, spacing, size}, int64(0)
	if spacing <= perByte {
		return head, r.takeRest(p, 0, 0)
	}
	// A gap that ends well before the packet is whole, and has the slots for all bytes that are here by then.
	for ; uint(i) < uint(len(store)); i++ {
		g := &store[i]
		here := quotient(g.end(perByte)-now, spacing)
		slots := g.slots - (here - taken)
		if (size-straggler-1-here)|(here-taken)|(slots-1) < 0 {
			return head, r.takeRest(p, i-int(r.first), taken)
		}
		g.slots, taken = slots, here
	}
	// The unclaimed time until it is whole has the slots for the rest.
	whole := now + units.Time(size)*spacing
	g := gap{r.free, quotient(max(whole-r.free, 0), perByte)}
	tail = g.end(perByte)
	here := size + int64((tail-whole)>>63) // the last byte is late if the slots fall short
	if g.slots -= here - taken; (g.slots-1)|(size-straggler-1) < 0 {
		return head, r.takeRest(p, int(r.gaps), taken)
	}
	r.store[i], r.free, r.clear = g, whole, whole
	r.gaps++
	return head, tail
}

// passOtherwise is Pass under another rule, or where the store has no room for two more gaps.
func (r *Resource) passOtherwise(now units.Time, size int64, spacing units.Time) (head, tail units.Time) {
	if r.gaps < 0 {
		return r.passPlainly(now, size, spacing)
	}
	gaps := r.store[max(r.first, 0):][:r.gaps]
	if 2*len(gaps)+2 > len(r.store) {
		r.store = make([]gap, max(2*len(r.store), 8))
	}
	copy(r.store, gaps)
	r.first = min(r.first, 0)
	return r.Pass(now, size, spacing)
}

// packet is size bytes, of which the first is here at now.
type packet struct {
	now, spacing units.Time
	size         int64
}

// takeRest goes on from gap i by the whole rule, for a packet that has taken some slots, and returns when its tail leaves.
func (r *Resource) takeRest(p packet, i int, taken int64) (tail units.Time) {
	gaps, count, perByte, kept := r.store[r.first:], int(r.gaps), r.PerByte, i
	// whole is when the packet is all here. It matters only if the bytes come slower than they could leave.
	whole, paying := p.now+units.Time(p.size)*p.spacing, p.size-straggler
	if p.spacing <= perByte {
		whole = 0
	}
	if paying <= 0 {
		paying = p.size
	}
	for ; taken < paying; i++ {
		if i == count {
			if whole <= r.free {
				r.free += units.Time(p.size-taken) * perByte
				tail = r.free
				break
			}
			gaps[i], r.free = gap{r.free, quotient(whole-r.free, perByte)}, whole
			count++
		}
		g := gaps[i]
		if g.start < whole && whole < g.end(perByte) {
			for j := count; j > i; j-- {
				gaps[j] = gaps[j-1]
			}
			before := quotient(whole-g.start, perByte)
			gaps[i+1], g.slots = gap{whole, g.slots - before}, before
			count++
		}

		used := min(p.size-taken, g.slots)
		if tail = g.end(perByte); tail <= whole {
			// It uses no more slots than it has bytes here by the gap's end. Unsigned, a shortfall is no limit, as in SST/macro.
			used = int64(min(uint64(used), uint64(quotient(tail-p.now, p.spacing)-taken)))
		} else { // a packet that is whole takes slots from the start
			g.start += units.Time(used) * perByte
			tail = g.start
		}
		gaps[kept] = gap{g.start, g.slots - used}
		taken, kept = taken+used, kept+int(min(g.slots-used, 1))
	}
	for ; i < count; i, kept = i+1, kept+1 {
		gaps[kept] = gaps[i]
	}
	// Rounding lets the trim and the split each put a gap's end off by less than a slot.
	r.gaps, r.clear = int32(kept), max(r.clear+2*perByte, r.free)
	return tail
}
