package timeline

import (
	"github.com/toruscope/toruscope/engine/support/stable"
)

// MaxListed bounds the lists of a link, a node or a rank. They keep the earliest, and count the rest.
const MaxListed = 5000

// List is the earliest items of possibly many.
type List[T any] struct {
	Items []T
	Total int64
}

func (l *List[T]) add(item T, order func(a, b T) int) {
	l.Total++
	l.Items = append(l.Items, item)
	if len(l.Items) == 2*MaxListed {
		l.settle(order)
	}
}

func (l *List[T]) settle(order func(a, b T) int) {
	stable.SortFunc(l.Items, order)
	l.Items = l.Items[:min(len(l.Items), MaxListed)]
}
