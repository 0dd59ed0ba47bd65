package config

import (
	"slices"
	"strings"
	"unicode"
)

// Completion is what could be typed at a place in a text.
type Completion struct {
	Start, End int // the bytes that an item replaces
	Items      []Item
}

// Item is one offer. A key's Text ends in " = ".
type Item struct{ Text, Help string }

// Complete returns the keys or the values that fit at a byte offset, those that begin with what is typed first.
// The values of keys that other packages check, such as algorithms, come from more, which may be nil.
func Complete(text string, offset int, more func(key string) []Item) Completion {
	offset = min(max(offset, 0), len(text))
	o := lex(text[:offset])
	if n := len(o.tokens); n > 0 && o.tokens[n-1].Kind == Comment && o.tokens[n-1].End == offset {
		return Completion{}
	}
	if n := len(o.statements); n > 0 && !strings.Contains(text[o.statements[n-1].all.end:offset], "\n") {
		switch s := o.statements[n-1]; s.kind {
		case assignment:
			rest := lexer{text: text, pos: s.value.start}
			end := max(offset, rest.bareValue().end)
			return Completion{s.value.start, end, matching(valueItems(s.path, more), text[s.value.start:offset])}
		case inclusion, definition, removal:
			return Completion{}
		default:
		}
	}
	start := len(strings.TrimRightFunc(text[:offset], isNameChar))
	after := strings.TrimLeftFunc(text[offset:], isNameChar)
	suffix := " = "
	if strings.HasPrefix(strings.TrimLeftFunc(after, isSpace), "=") {
		suffix = ""
	}
	return Completion{start, len(text) - len(after), matching(keyItems(o.scope(), text[start:offset], suffix), text[start:offset])}
}

func keyItems(scope, typed, suffix string) []Item {
	var items []Item
	for _, k := range catalogue().keys {
		if name, ok := strings.CutPrefix(specific(k.Name, scope+strings.ToLower(typed)), scope); ok && k.Help != "" {
			items = append(items, Item{name + suffix, k.Help})
		}
	}
	return items
}

func valueItems(name string, more func(key string) []Item) []Item {
	k, ok := Lookup(name)
	if !ok {
		return nil
	}
	if more != nil {
		if items := more(k.Name); len(items) > 0 {
			return items
		}
	}
	values := slices.Concat(k.Choices, k.Suggest)
	usual := k.defaultUnder(Realistic)
	if usual.Text != "" && unicode.IsDigit(rune(usual.Text[0])) && usual.isValue() && !slices.Contains(values, usual.Text) {
		values = append(values, usual.Text)
	}
	items := make([]Item, len(values))
	for i, value := range values {
		items[i].Text = value
		if value == usual.Text {
			items[i].Help = "The default."
		}
	}
	return items
}

// matching returns the items that begin with what is typed, then those that contain it.
func matching(items []Item, typed string) []Item {
	var first, then []Item
	typed = strings.ToLower(typed)
	for _, item := range items {
		switch at := strings.Index(strings.ToLower(item.Text), typed); {
		case at == 0:
			first = append(first, item)
		case at > 0:
			then = append(then, item)
		}
	}
	return append(first, then...)
}
