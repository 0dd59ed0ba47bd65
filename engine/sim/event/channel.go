package event

// Channel ranks simultaneous events, lowest first. From the top, its bits are a class,
// an index within the class, and a Kind.
type Channel uint32

// Kind says what an event is. Where kinds share a class and an index, they run in the order of their numbers.
type Kind uint8

// The kinds of event that the nodes handle. A network model numbers its own from FirstModelKind.
const (
	Arrival Kind = iota // a transfer has arrived, or has left its NIC
	Wake                // a rank ends a delay
	Memory              // a node's memory ends one piece of an access
	Local               // anything else in a node: small copies, whole accesses, deliveries between its ranks
	Stage               // a message goes on to the next stage of its protocol

	FirstModelKind
)

const (
	kindBits   = 4
	classShift = 29

	// Kinds bounds the values of a Kind.
	Kinds = 1 << kindBits

	// MaxIndex bounds the links, and twice the NIC ports, that channels can tell apart.
	MaxIndex = 1<<(classShift-kindBits) - 1
)

func channel(class, index int32) Channel {
	return Channel(class)<<classShift | Channel(index)<<kindBits
}

// Direct returns the channel of the messages that come to a NIC in one step, visiting no switch.
func Direct(nic int32) Channel { return channel(0, nic) }

func (c Channel) isDirect() bool { return c>>classShift == 0 }

// OnLink returns the channels of a link between switches. Credit counts under the port that it returns to.
func OnLink(link int32) Channel { return channel(1, link) }

// OnEndpoint returns the channels of the index-th link between switches and NICs.
func OnEndpoint(index int32) Channel { return channel(2, index) }

// InSwitch returns the channels inside a switch. The highest switch goes first.
func InSwitch(id int32) Channel { return channel(3, MaxIndex-id) }

// InNode returns the channels inside a node. The highest node goes first.
func InNode(id int32) Channel { return channel(4, MaxIndex-id) }

// For returns the channel of c's class and index that carries events of kind k. c has no kind yet.
func (c Channel) For(k Kind) Channel { return c | Channel(k) }

// IsArrival says whether the channel brings a whole transfer to a node.
func (c Channel) IsArrival() bool { return c.isDirect() || c.Kind() == Arrival }

// Index returns the number that a Direct channel was made with.
func (c Channel) Index() int32 { return int32(c >> kindBits & MaxIndex) }

// Kind returns what the channel carries.
func (c Channel) Kind() Kind { return Kind(c & (1<<kindBits - 1)) }

// Place returns c without its kind.
func (c Channel) Place() Channel { return c &^ (1<<kindBits - 1) }
