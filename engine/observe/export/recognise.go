package export

import "strings"

// Wrote reports whether a file with this start is an export in the format, from this release or an earlier one.
func (f Format) Wrote(start string) bool {
	switch f {
	case Paje: // SimGrid's traces have the same events, but numbers for aliases
		return strings.HasPrefix(start, "%EventDef ") && strings.Contains(start, "\n0 R 0 MPI\n2 S R MPI_STATE\n")
	case Perfetto:
		return strings.HasPrefix(start, `{"displayTimeUnit":"ns","traceEvents":[`+"\n"+`{"ph":"M","name":"process_name","pid":`)
	case LinksCSV:
		return strings.HasPrefix(start, "src,dst,port,src_name,dst_name,")
	case RanksCSV:
		return strings.HasPrefix(start, "rank,node,node_name,switch_name,")
	}
	return false
}
