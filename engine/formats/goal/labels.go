package goal

// labels finds the operations of one block by name. Generators number their labels
// l1, l2, ..., and those are found by position, which is several times faster than hashing.
type labels struct {
	names  []string // by position in the block
	others map[string]int32
}

func (l *labels) reset() { l.names, l.others = l.names[:0], nil }

// add names the block's next operation. An empty label leaves it unnamed.
func (l *labels) add(label string) {
	l.names = append(l.names, label)
	if _, found := l.numbered(label); found || label == "" {
		return
	}
	if l.others == nil {
		l.others = map[string]int32{}
	}
	l.others[label] = int32(len(l.names)) - 1
}

func (l *labels) find(label string) (op int32, found bool) {
	if op, found = l.numbered(label); !found {
		op, found = l.others[label]
	}
	return op, found
}

func (l *labels) numbered(label string) (op int32, found bool) {
	if label == "" {
		return 0, false
	}
	n, _ := decimal(label[1:])
	if n < 1 || n > int64(len(l.names)) || l.names[n-1] != label {
		return 0, false
	}
	return int32(n) - 1, true
}
