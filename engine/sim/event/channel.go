package event

// Channel ranks simultaneous events, lowest first. From the top, its bits are a class,
// an index within the class, and a Kind.
type Channel uint32

// Kind says what an event is. Where kinds share a class and an index, they run in the order listed.
type Kind uint8

// The kinds of event.
const (
	LogPArrival Kind = iota // a message comes off the LogP network

	LinkPacket // a packet's head reaches a switch from another
	LinkCredit // credit returns to a switch's port

	InjectionCredit // credit returns to a NIC
	InjectionPacket // a packet's head reaches a switch from a NIC
	EjectionPacket  // a message's last packet reaches a NIC, all at once
	EjectionCredit  // credit returns to an ejection port

	Crossbar // a packet has crossed a crossbar, or credit returns to it from a port

	NIC    // a NIC has all of a message, or has sent all of one
	Wake   // a rank ends a delay
	Memory // PISCES memory ends an access
	Local  // anything else in a node: small copies, LogP memory, deliveries between its ranks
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

// OnLogP returns the channel from the LogP network to a node.
func OnLogP(node int32) Channel { return channel(0, node) }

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

// Kind returns what the channel carries.
func (c Channel) Kind() Kind { return Kind(c & (1<<kindBits - 1)) }

// IsPacket says whether an event of this kind is a packet's head that reaches a switch.
func (k Kind) IsPacket() bool { return k == LinkPacket || k == InjectionPacket }

// Place returns c without its kind.
func (c Channel) Place() Channel { return c &^ (1<<kindBits - 1) }
