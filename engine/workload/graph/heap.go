package graph

// readyHeap is a binary min-heap of operations. container/heap would allocate for each one.
type readyHeap []int32

func (h *readyHeap) push(op int32) {
	a := append(*h, op)
	for i := len(a) - 1; i > 0 && a[i] < a[(i-1)/2]; i = (i - 1) / 2 {
		a[i], a[(i-1)/2] = a[(i-1)/2], a[i]
	}
	*h = a
}

func (h *readyHeap) pop() int32 {
	a, n := *h, len(*h)-1
	least := a[0]
	a[0], *h = a[n], a[:n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && a[child+1] < a[child] {
			child++
		}
		if a[i] <= a[child] {
			break
		}
		a[i], a[child] = a[child], a[i]
	}
	return least
}
