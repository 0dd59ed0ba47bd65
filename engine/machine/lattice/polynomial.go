package lattice

import (
	"strconv"
	"strings"
)

// polynomial returns det(xI - m), written out. It does not depend on the order of the
// switch's ports, so it is a fingerprint of the switch's surroundings.
func (m matrix) polynomial() string {
	var b strings.Builder
	for i, c := range m.coefficients() {
		power := m.order - i
		switch {
		case c == 0:
			continue
		case c < 0:
			b.WriteString(" - ")
			c = -c
		case i > 0:
			b.WriteString(" + ")
		}
		if c != 1 || power == 0 {
			b.WriteString(strconv.FormatInt(c, 10))
		}
		if power > 0 {
			b.WriteString("x")
		}
		if power > 1 {
			b.WriteString("^" + strconv.Itoa(power))
		}
	}
	return b.String()
}

// coefficients returns the polynomial's, highest power first, by the Faddeev-LeVerrier
// recurrence. It takes n^4 steps where expanding the determinant takes n!, and its divisions are exact.
func (m matrix) coefficients() []int64 {
	n := m.order
	c := append(make([]int64, 0, n+1), 1)
	term, next := make([]int64, n*n), make([]int64, n*n)
	for k := 1; k <= n; k++ {
		for i := range n {
			term[i*n+i] += c[k-1]
		}
		clear(next)
		var trace int64
		for i := range n {
			for l := range n {
				factor := int64(m.at(i, l))
				for j := range n {
					next[i*n+j] += factor * term[l*n+j]
				}
			}
			trace += next[i*n+i]
		}
		term, next = next, term
		c = append(c, -trace/int64(k))
	}
	return c
}
