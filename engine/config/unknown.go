package config

import (
	"math"
	"strings"

	"github.com/toruscope/toruscope/engine/diag"
)

// closeEnough is the greatest distance at which a one-click fix is offered.
const closeEnough = 4

// warnOfUnknownKeys reports the keys that are in force and not in the table.
func (d *document) warnOfUnknownKeys() {
	reported := map[*statement]bool{nil: true}
	for _, e := range d.entries {
		if _, known := catalogue().find(e.key); known || d.live[e.key] != e {
			continue
		}
		if nearest := d.findings.unknown(e); nearest != "" && !reported[e.opener] {
			reported[e.opener] = true
			d.findings.misspeltScope(e, nearest)
		}
	}
}

// unknown warns of a key, and returns the known one that it is a slip for, if any.
func (f *findings) unknown(e *entry) string {
	if f.full() || modernKey(e.key) != "" { // checkOldKeys reports those
		return ""
	}
	nearest, distance := nearestKey(e.key)
	d := diag.Errorf(e.keyPosition(), "the key %s is unknown, and is ignored", e.key).AsWarning()
	d.Key = e.key
	f.add(d)
	if distance > closeEnough {
		d.Advise("the nearest known key is %s", nearest)
		return ""
	}
	d.Advise("did you mean %s?", nearest)
	if name, ok := strings.CutPrefix(nearest, e.outerScope(e.statement)); ok {
		d.Replacement = name
	}
	return nearest
}

// outerScope returns the whole scope before the name of s, which is e's statement or its opener.
func (e *entry) outerScope(s *statement) string {
	if e.file.layer == overrideLayer {
		return ""
	}
	return strings.TrimSuffix(e.key, e.path) + s.scope
}

// misspeltScope offers a fix where the slip is in the line that opens e's scope.
func (f *findings) misspeltScope(e *entry, nearest string) {
	scope := strings.TrimSuffix(e.outerScope(e.statement), ".")
	meant, sameName := strings.CutSuffix(nearest, e.key[len(scope):])
	name, sameParent := strings.CutPrefix(meant, e.outerScope(e.opener))
	if scope == "" || catalogue().scopes[generic(scope)] || !sameName || !sameParent {
		return
	}
	d := diag.Errorf(e.file.position(e.opener.name), "the scope %s is unknown", scope).Advise("did you mean %s?", meant).AsWarning()
	d.Replacement = name
	f.add(d)
}

// nearestKey returns the known key that is most like name, and how far it is.
func nearestKey(name string) (nearest string, least int) {
	least = math.MaxInt
	for _, k := range catalogue().keys {
		known := specific(k.Name, name)
		distance := keyDistance(name, known)
		if k.Inert != "" {
			distance++
		}
		if distance < least {
			nearest, least = known, distance
		}
	}
	return nearest, least
}

// keyDistance is an edit distance that also forgives scopes that are left out ("negligible_size"),
// joined by underscores as in old files ("nic_negligible_size"), or wrong ("switch.negligible_size").
func keyDistance(name, known string) int {
	flat := func(s string) string { return strings.ReplaceAll(s, ".", "_") }
	least := 2 * diag.Distance(flat(name), flat(known))
	last := name[len(parentScope(name)):]
	for rest, more := known, true; more; {
		if _, rest, more = strings.Cut(rest, "."); more {
			least = min(least, 1+2*diag.Distance(flat(name), flat(rest)))
			if strings.HasSuffix(known, "."+last) && strings.HasPrefix(known, parentScope(name)) {
				least = min(least, 2)
			}
			least = min(least, closeEnough+2*diag.Distance(last, rest))
		}
	}
	return least
}
