package config

import (
	"slices"
	"strings"
	"sync"
)

const (
	appPrefix  = "node.app"
	genericApp = appPrefix + "N" // stands for every application in the catalogue
)

// keyIndex is the table as help and look-up see it, bound to no experiment.
type keyIndex struct {
	keys   []Key
	byName map[string]*Key // aliases too
	scopes map[string]bool // without their last dot
}

var catalogue = sync.OnceValue(func() *keyIndex {
	c := &Config{Apps: []App{{Scope: genericApp}}}
	// Few experiments need the keys of applications, so people are offered the others first.
	keys, first := c.table(), len(c.defaultsKeys())
	end := first + len(c.appKeys())
	index := &keyIndex{keys: slices.Concat(keys[:first], keys[end:], keys[first:end]), byName: map[string]*Key{}, scopes: map[string]bool{}}
	for i := range index.keys {
		k := &index.keys[i]
		for _, name := range append([]string{k.Name}, k.Aliases...) {
			index.byName[name] = k
			for scope := parentScope(name); scope != ""; scope = parentScope(scope) {
				index.scopes[strings.TrimSuffix(scope, ".")] = true
			}
		}
	}
	return index
})

func (x *keyIndex) find(name string) (*Key, bool) {
	k, ok := x.byName[generic(name)]
	return k, ok
}

// Keys returns the table. The keys of applications stand once, under "node.appN".
func Keys() []Key { return slices.Clone(catalogue().keys) }

// Lookup returns the key with a name or alias, in any letter case. The key of an application keeps its number.
func Lookup(name string) (Key, bool) {
	name = strings.ToLower(name)
	k, ok := catalogue().find(name)
	if !ok {
		return Key{}, false
	}
	key := *k
	key.Name, key.Aliases = specific(k.Name, name), slices.Clone(k.Aliases)
	for i, alias := range key.Aliases {
		key.Aliases[i] = specific(alias, name)
	}
	return key, true
}

// cutApp cuts "node.app12.mpi.x" into "node.app12" and ".mpi.x". The number may be absent.
func cutApp(name string) (app, rest string, ok bool) {
	rest, ok = strings.CutPrefix(name, appPrefix)
	rest = strings.TrimLeft(rest, "0123456789")
	if !ok || rest != "" && rest[0] != '.' {
		return "", name, false
	}
	return name[:len(name)-len(rest)], rest, true
}

// generic returns a name as the catalogue spells it.
func generic(name string) string {
	if _, rest, ok := cutApp(name); ok {
		return genericApp + rest
	}
	return name
}

// specific gives a name from the catalogue the application of the name like, or else the first.
func specific(name, like string) string {
	rest, ok := strings.CutPrefix(name, genericApp)
	if !ok {
		return name
	}
	if app, _, ok := cutApp(like); ok {
		return app + rest
	}
	return appPrefix + "1" + rest
}
