package distributed

// An envelope says where a message goes.
type envelope struct {
	kind kind
	part int32
	key  int64
}

// An outbox gathers the entries for one envelope into few messages, since the
// engine pays for each message.
type outbox struct {
	batchWriter
	job     *Job
	open    map[envelope]int // positions in drafts
	drafts  []draft
	held    int // bytes
	scratch entry
}

type draft struct {
	envelope
	entries entry
}

const (
	messageBytes = 64 << 10
	outboxBytes  = 32 << 20
)

// entry returns an empty entry for send.
func (o *outbox) entry() entry { return o.scratch[:0] }

func (o *outbox) send(to envelope, e entry) {
	at, ok := o.open[to]
	if !ok {
		const overhead = 128
		at, o.held = len(o.drafts), o.held+overhead
		o.open[to], o.drafts = at, append(o.drafts, draft{envelope: to})
	}
	d := &o.drafts[at]
	d.entries, o.scratch, o.held = append(d.entries, e...), e, o.held+len(e)
	if len(d.entries) >= messageBytes {
		o.sendWhole(to, d.entries)
		o.held, d.entries = o.held-len(d.entries), d.entries[:0]
	}
	if o.held >= outboxBytes {
		o.empty()
	}
}

// sendWhole makes a message of entries, if there are any.
func (o *outbox) sendWhole(to envelope, entries entry) {
	if len(entries) > 0 {
		o.post(to.part, to.key, []byte{byte(to.kind)}, entries)
	}
}

// sendToPrint addresses a link to the task that prints the row of l.to.
func (o *outbox) sendToPrint(k kind, l link) {
	o.send(envelope{k, o.job.partOfRow(l.to.row), int64(l.to.row)}, o.entry().link(l))
}

func (o *outbox) empty() {
	for _, d := range o.drafts {
		o.sendWhole(d.envelope, d.entries)
	}
	clear(o.open)
	clear(o.drafts)
	o.drafts, o.held = o.drafts[:0], 0
}
