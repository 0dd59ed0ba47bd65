package sweep

import (
	"fmt"

	"github.com/toruscope/toruscope/engine/diag"
)

// Shard is one of Count equal shares of a sweep. Shares may be numbered from 0 or from 1.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	var s Shard
	if _, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Index, &s.Count); err != nil || s.Count < 1 || s.Index < 0 || s.Index > s.Count {
		return s, diag.Newf("%.40q is not a shard", text).Advise("write I/N, with I from 1 to N")
	}
	return s, nil
}

// Has reports whether a point belongs to the shard. Points are dealt in turn,
// so that every shard gets small and large sizes alike.
func (s Shard) Has(p Point) bool { return (p.Index+1)%s.Count == s.Index%s.Count }
