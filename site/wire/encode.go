package wire

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// sharedPiece is the size from which memory becomes a piece of the message instead of being copied into one.
const sharedPiece = 16 << 10

type encoder struct {
	message Message
	tail    []byte
	flat    flatTypes
	seen    map[target]int
}

// target identifies a pointer. The type matters because a struct and its first field share an address.
type target struct {
	address unsafe.Pointer
	kind    reflect.Type
}

// Encode returns the encoding of the values that the pointers point to.
func Encode(pointers ...any) Message {
	e := encoder{flat: flatTypes{}, seen: map[target]int{}}
	for _, p := range pointers {
		e.value(reflect.ValueOf(p).Elem())
	}
	return append(e.message, e.tail)
}

func (e *encoder) number(n int) { e.tail = binary.AppendUvarint(e.tail, uint64(n)) }

func (e *encoder) bytes(b []byte) {
	if len(b) < sharedPiece {
		e.tail = append(e.tail, b...)
		return
	}
	e.message, e.tail = append(e.message, e.tail, b), nil
}

// value writes the addressable v. Lengths are written plus one, so that 0 can mean nil.
func (e *encoder) value(v reflect.Value) {
	if e.flat.has(v.Type()) {
		e.bytes(memory(v.Addr().UnsafePointer(), v.Type(), 1))
		return
	}
	switch v.Kind() {
	case reflect.String:
		e.number(v.Len())
		e.bytes(unsafe.Slice(unsafe.StringData(v.String()), v.Len()))
	case reflect.Struct:
		for i := range v.NumField() {
			if f := field(v, i); !opaque(f.Kind()) || !staysBehind(v.Type(), i) {
				e.value(f)
			}
		}
	case reflect.Array:
		e.elements(v)
	case reflect.Slice, reflect.Map, reflect.Pointer:
		e.reference(v)
	default:
		if !v.IsNil() {
			panic("wire: a " + v.Type().String() + " cannot travel")
		}
	}
}

func (e *encoder) reference(v reflect.Value) {
	switch {
	case v.IsNil():
		e.number(0)
	case v.Kind() == reflect.Pointer:
		e.pointer(v)
	case v.Kind() == reflect.Map:
		e.entries(v)
	case e.flat.has(v.Type().Elem()):
		b := trimZeros(memory(v.UnsafePointer(), v.Type().Elem(), v.Len()))
		e.number(v.Len() + 1)
		e.number(len(b))
		e.bytes(b)
	default:
		e.number(v.Len() + 1)
		e.elements(v)
	}
}

// trimZeros returns b less the zero words at its end, which a new slice has already. A third of
// a large result is queueing times that stayed 0, and memory that is never written costs nothing.
func trimZeros(b []byte) []byte {
	const word = 8
	start := unsafe.Pointer(unsafe.SliceData(b))
	if len(b) < sharedPiece || len(b)%word != 0 || uintptr(start)%word != 0 {
		return b
	}
	words := unsafe.Slice((*uint64)(start), len(b)/word)
	n := len(words)
	for n > 0 && words[n-1] == 0 {
		n--
	}
	return b[:n*word]
}

func (e *encoder) elements(v reflect.Value) {
	for i := range v.Len() {
		e.value(v.Index(i))
	}
}

func (e *encoder) entries(m reflect.Value) {
	e.number(m.Len() + 1)
	for entry := m.MapRange(); entry.Next(); {
		key, value := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
		key.SetIterKey(entry)
		value.SetIterValue(entry)
		e.value(key)
		e.value(value)
	}
}

// pointer numbers targets from 1 as they are met and writes each once, which keeps sharing and cycles.
func (e *encoder) pointer(p reflect.Value) {
	t := target{p.UnsafePointer(), p.Type()}
	if n, ok := e.seen[t]; ok {
		e.number(n)
		return
	}
	e.seen[t] = len(e.seen) + 1
	e.number(len(e.seen))
	e.value(p.Elem())
}
