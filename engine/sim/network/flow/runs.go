package flow

// Each flow has a run of resourceMap.uses, and each resource a run of resourceMap.members. A run that is outgrown is left behind for one
// twice as long. When a pool is full, only the runs in use move to the next, so that memory follows the routes under way.

// reserve makes room for a new route of length resources.
func (p *resourceMap) reserve(f *flow, length int32) {
	if length > f.room {
		p.lengthen(f, max(length, 2*f.room))
	}
}

func (p *resourceMap) lengthen(f *flow, room int32) {
	if f.room = room; len(p.uses)+int(room) > cap(p.uses) {
		p.packUses()
		return
	}
	f.first, p.uses = int32(len(p.uses)), p.uses[:len(p.uses)+int(room)]
}

func (p *resourceMap) packUses() {
	needed := 0
	for i := range p.flows.Items {
		needed += int(p.flows.Items[i].room)
	}
	packed, first := make([]use, needed, roomFor(needed, len(p.flows.Items))), int32(0)
	for i := range p.flows.Items {
		f := &p.flows.Items[i]
		copy(packed[first:], p.uses[f.first:f.first+f.length])
		f.first, first = first, first+f.room
		for k := f.first; f.draining && k < f.first+f.length; k++ {
			p.members[p.resources[packed[k].resource].first+packed[k].place].use = k
		}
	}
	p.uses = packed
}

// widen makes room for another member.
func (p *resourceMap) widen(r *resource) {
	if r.room = max(2*r.room, 4); len(p.members)+int(r.room) > cap(p.members) {
		p.packMembers()
		return
	}
	old := r.first
	r.first, p.members = int32(len(p.members)), p.members[:len(p.members)+int(r.room)]
	copy(p.members[r.first:], p.members[old:old+r.count])
}

func (p *resourceMap) packMembers() {
	needed := 0
	for i := range p.resources {
		needed += int(p.resources[i].room)
	}
	packed, first := make([]member, needed, roomFor(needed, len(p.resources))), int32(0)
	for i := range p.resources {
		r := &p.resources[i]
		copy(packed[first:], p.members[r.first:r.first+r.count])
		r.first, first = first, first+r.room
	}
	p.members = packed
}

// roomFor returns the capacity of a new pool: enough that the next visit to all the owners of its runs is paid for by filling it.
func roomFor(needed, owners int) int { return needed + max(needed, owners) }
