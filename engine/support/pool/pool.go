// Package pool keeps short-lived records in one slice and names them by index.
// A run then allocates nothing per event, and gives the garbage collector no pointers to follow.
package pool

// Pool holds records of type T. Index 0 is never handed out, so that it can mean "none".
// Take may move Items: a pointer into it is good only until the next Take.
type Pool[T any] struct {
	Items []T
	// free[:unused] is last in, first out, so that the records in use stay in cache. It has room for them all.
	free   []int32
	unused int
}

// New returns a pool with room for n records before it grows.
func New[T any](n int) Pool[T] { return Pool[T]{Items: make([]T, 1, n+1), free: make([]int32, 0, n)} }

// Take returns the index of a record that still holds whatever its last user left.
func (p *Pool[T]) Take() int32 {
	if p.unused == 0 {
		p.grow()
	}
	p.unused--
	return p.free[p.unused]
}

func (p *Pool[T]) grow() {
	p.Items, p.free = Extend(p.Items, 1), Extend(p.free, 1)
	p.Put(int32(len(p.free)))
}

// Put gives record i back.
func (p *Pool[T]) Put(i int32) {
	p.free[p.unused] = i
	p.unused++
}

// InUse returns how many records are taken.
func (p *Pool[T]) InUse() int { return len(p.free) - p.unused }

// Extend returns s longer by n zero items. It doubles a full slice, where append would add a quarter:
// wasm never gives memory back, so every copy left behind counts towards the peak.
func Extend[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		s = append(make([]T, 0, 2*len(s)+n), s...)
	}
	return s[:len(s)+n]
}
