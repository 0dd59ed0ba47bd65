package config

import (
	"slices"

	"github.com/toruscope/toruscope/engine/units"
)

// MPI is the scope "node.appN.mpi".
type MPI struct {
	MaxShort        units.Bytes // max_vshort_msg_size, inclusive
	MaxEager        units.Bytes // max_eager_msg_size, inclusive
	EagerCutoff     units.Bytes // built-in collectives send smaller messages whole
	PostHeaderDelay units.Time
	PostRDMADelay   units.Time
	PinLatency      units.Time
	PageDelay       units.Time
	PageSize        units.Bytes
	SoftwareAck     bool
	Levels          Levels
}

func (m *MPI) keys() []Key {
	return slices.Concat(onlyWhen(withSSTProtocol(), []Key{
		{Name: "max_vshort_msg_size", Value: size(&m.MaxShort, 0), Default: "512",
			Help: "Messages up to this size are sent whole, at once."},
		{Name: "max_eager_msg_size", Value: size(&m.MaxEager, 0), Default: "8192",
			Help: "Messages up to this size do not wait for their receive; larger ones use the rendezvous protocol."},
		{Name: "eager_cutoff", Value: size(&m.EagerCutoff, 0), Default: "512",
			Help: "SST/macro's built-in collectives send smaller messages whole."},
		{Name: "post_header_delay", Value: duration(&m.PostHeaderDelay), Default: "0s",
			Help: "CPU time to post a short message, a header or an acknowledgement."},
		{Name: "post_rdma_delay", Value: duration(&m.PostRDMADelay), Default: "0s",
			Help: "CPU time to post the get that fetches a message's data."},
		{Name: "rdma_pin_latency", Value: duration(&m.PinLatency), Default: "0s",
			Help: "CPU time to pin a buffer, at each end of a rendezvous."},
		{Name: "rdma_page_delay", Value: duration(&m.PageDelay), Default: "0s",
			Help: "Further CPU time for each page pinned."},
		{Name: "rdma_page_size", Value: size(&m.PageSize, 1), Default: "4096", Unless: Exception{"while rdma_page_delay is 0", func() bool { return m.PageDelay == 0 }},
			Help: "The size of a page, for pinning."},
		{Name: "software_ack", Value: boolean(&m.SoftwareAck), Default: "true",
			Help: "Whether a rendezvous send waits for an acknowledgement, or ends when its data has left."},
	}),
		m.Levels.keys(),
		inert(noEffectInSST, "poll_delay", "smp_single_copy_size"),
	)
}
