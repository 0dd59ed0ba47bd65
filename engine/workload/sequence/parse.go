package sequence

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Parse reads a sequence that is to be made so many times.
func Parse(text string, times int) (*Sequence, error) {
	words, err := split(text)
	if err != nil {
		return nil, err
	}
	p := parser{words: words}
	root, err := p.strands(times, times, 0)
	if err == nil && len(p.words) > 0 {
		err = fmt.Errorf("found %.40q where a comma or the end should be", p.words[0])
	}
	return &Sequence{Calls: p.calls, Order: root}, err
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// split cuts text into words, commas, ampersands and brackets.
func split(text string) (words []string, err error) {
	spaced := strings.NewReplacer(",", " , ", "&", " & ", "(", " ( ", ")", " ) ", "[", " ( ", "]", " ) ", "*", " x ", "×", " x ", "=", " = ")
	for text != "" {
		plain, list, rest := cutList(text)
		for i := 1; i+1 < len(plain); i++ {
			if plain[i] == ',' && isDigit(plain[i-1]) && isDigit(plain[i+1]) {
				return nil, errors.New("a comma between digits could be a decimal mark or the end of a call; write a point, or put a space after the comma")
			}
		}
		words, text = append(words, strings.Fields(spaced.Replace(plain))...), rest
		if list != "" {
			words = append(words, list)
		}
	}
	return words, nil
}

// cutList cuts text after its first equals sign, and takes the value that follows if it is a list: grid=[4,4], or over=0,1.
func cutList(text string) (plain, list, rest string) {
	key, value, found := strings.Cut(text, "=")
	if !found {
		return text, "", ""
	}
	value, end := strings.TrimSpace(value), 0
	if strings.HasPrefix(value, "[") || strings.HasPrefix(value, "(") {
		end = strings.IndexAny(value, "])") + 1
	} else if strings.HasSuffix(strings.ToLower(strings.TrimSpace(key)), "over") {
		end = len(strings.TrimRight(value[:len(value)-len(strings.TrimLeft(value, "0123456789,"))], ","))
	}
	return key + "=", value[:end], value[end:]
}

type parser struct {
	words  []string
	calls  []Call
	length int
}

func (p *parser) accept(word string) bool {
	found := len(p.words) > 0 && strings.EqualFold(p.words[0], word)
	if found {
		p.words = p.words[1:]
	}
	return found
}

// strands reads lists between ampersands, up to the end of their bracket. They are made so many
// times in a row and, together with the repeats around them, total times.
func (p *parser) strands(times, total, depth int) (Order, error) {
	if depth > MaxDepth {
		return Order{}, fmt.Errorf("brackets nest deeper than the limit of %d", MaxDepth)
	}
	var strands []Order
	var names []string
	first := len(p.calls)
	for more := true; more; more = p.accept("&") {
		strand, err := p.list(total, depth)
		if err != nil {
			return strand, err
		}
		strands, names = append(strands, strand), append(names, p.calls[strand.At(0)].Name)
	}
	if len(strands) == 1 {
		strands[0].times = times
		return strands[0], nil
	}
	if depth == 0 && slices.ContainsFunc(strands, func(o Order) bool { return len(o.parts) > 1 }) {
		return Order{}, errors.New("it is not clear which calls run side by side; put brackets around them, as in a, (b & c)")
	}
	for i := first; i < len(p.calls); i++ {
		p.calls[i].InStrand = true
	}
	return p.add(Call{Name: strings.Join(names, " & "), Strands: strands, Times: total}, times)
}

// list reads items between commas.
func (p *parser) list(total, depth int) (Order, error) {
	o, length := Order{times: 1}, 0
	for more := true; more; more = p.accept(",") && len(p.words) > 0 {
		item, err := p.item(total, depth)
		if err != nil {
			return o, err
		}
		length += item.Len()
		o.parts, o.ends = append(o.parts, item), append(o.ends, length)
	}
	return o, nil
}

func (p *parser) item(total, depth int) (Order, error) {
	times, err := p.times()
	if err != nil {
		return Order{}, err
	}
	total *= times
	if p.length+total > MaxLength {
		return Order{}, fmt.Errorf("the sequence makes more calls than the limit of %d", MaxLength)
	}
	if p.accept("(") {
		o, err := p.strands(times, total, depth+1)
		if err == nil && !p.accept(")") {
			err = errors.New("a bracket is not closed")
		}
		return o, err
	}
	words := p.callWords()
	if len(words) == 0 {
		return Order{}, errors.New("a call is missing; write, for one, compute 10us, allreduce 1MiB")
	}
	p.length += total
	return p.add(Call{Name: words[0], Args: words[1:], Times: total}, times)
}

// add lists a call, and returns the order that makes it so many times.
func (p *parser) add(c Call, times int) (Order, error) {
	if len(p.calls) == MaxCalls {
		return Order{}, fmt.Errorf("the sequence lists more calls than the limit of %d", MaxCalls)
	}
	p.calls = append(p.calls, c)
	return Order{call: len(p.calls) - 1, times: times}, nil
}

// times reads "10 x" or "10x", if it is there.
func (p *parser) times() (int, error) {
	if len(p.words) == 0 || !isDigit(p.words[0][0]) {
		return 1, nil
	}
	word := p.words[0]
	p.words = p.words[1:]
	p.accept("x")
	n, err := strconv.Atoi(strings.TrimRight(word, "xX"))
	if err != nil || n < 1 || n > MaxLength {
		return 0, fmt.Errorf("%.40q is not a number of repeats from 1 to the limit of %d", word, MaxLength)
	}
	return n, nil
}

// callWords reads up to a comma, an ampersand or a bracket, joining what spaces had parted.
func (p *parser) callWords() (words []string) {
	for ; len(p.words) > 0 && !slices.Contains([]string{",", "&", "(", ")"}, p.words[0]); p.words = p.words[1:] {
		word, last := p.words[0], len(words)-1
		if last >= 0 && (word == "=" || strings.HasSuffix(words[last], "=") || last > 0 && isDigit(words[last][len(words[last])-1]) && isUnit(word)) {
			words[last] += word
		} else {
			words = append(words, word)
		}
	}
	return words
}

// isUnit tells the unit of a size or a time from the name of an algorithm.
func isUnit(word string) bool {
	word = strings.ToLower(word)
	prefix := strings.TrimRightFunc(word, func(c rune) bool { return c == 'b' || c == 's' })
	letters := []rune(strings.TrimSuffix(prefix, "i"))
	return word == "bytes" || len(letters) == 0 || len(letters) == 1 && unicode.IsLetter(letters[0]) && prefix != word
}
