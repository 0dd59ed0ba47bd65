package rewrite

import "strings"

// role is what the rewriting must know about a function that is called.
type role int

const (
	ordinary    role = iota
	panics           // never returns
	nilPanic         // is called when a pointer is nil, and never returns
	deferReturn      // runs deferred calls. After a recover, the runtime enters a function just before its call of this
)

// roles holds the runtime's functions that are not ordinary. One that is missing from "panics" costs only speed.
var roles = map[string]role{
	"runtime.deferreturn": deferReturn,
	"runtime.sigpanic":    nilPanic,

	"runtime.gopanic":                 panics,
	"runtime.throw":                   panics,
	"runtime.panicdivide":             panics,
	"runtime.panicshift":              panics,
	"runtime.panicdottypeE":           panics,
	"runtime.panicdottypeI":           panics,
	"runtime.panicrangestate":         panics,
	"runtime.panicwrap":               panics,
	"runtime.panicmakeslicelen":       panics,
	"runtime.panicmakeslicecap":       panics,
	"runtime.panicunsafeslicelen":     panics,
	"runtime.panicunsafeslicenilptr":  panics,
	"runtime.panicunsafestringlen":    panics,
	"runtime.panicunsafestringnilptr": panics,
}

// boundsPanics starts the names of the many functions that report an index out of range.
const boundsPanics = "runtime.goPanic"

// callees holds roles by the index of the function.
type callees map[int64]role

func readCallees(names section) (callees, error) {
	const functionNames = 1 // the only subsection that Go writes
	r := reader{data: names.data}
	if r.sized(); r.byte() != functionNames {
		return nil, errMalformed
	}
	r = reader{data: r.sized()}
	found := callees{}
	for count := r.unsigned(); count > 0 && !r.failed; count-- {
		index, name := r.unsigned(), string(r.sized())
		if role, ok := roles[name]; ok {
			found[index] = role
		} else if strings.HasPrefix(name, boundsPanics) {
			found[index] = panics
		}
	}
	return found, r.err()
}

// of returns the role of the function that an instruction calls.
func (c callees) of(in instruction) role {
	if in.op != opCall {
		return ordinary
	}
	return c[in.arg]
}
