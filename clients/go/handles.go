package tickwise

import (
	"time"

	pb "tickwise/v1"
)

// The server remembers the last 1,024 handles that it has let go of.
const surelyRemembered = 512

// A handle is what a Timer and an Immediate share.
type handle struct {
	loop *Loop
	name string
	// Loop.releases when it last fired or was cancelled; 0 while it waits.
	releasedAt int
	cancelled  bool
	unrefed    bool
}

// An Immediate is what setImmediate returns.
type Immediate struct{ *handle }

// A Timer is what setTimeout and setInterval return.
type Timer struct {
	*handle
	delay    time.Duration
	function func()
	repeats  bool
}

func (l *Loop) newHandle(function func()) *handle {
	return &handle{loop: l, name: l.newName(function)}
}

// Cancel clears it. That does nothing if it has run.
func (h *handle) Cancel() {
	h.use(&pb.Operation{Action: &pb.Operation_Cancel{Cancel: h.name}})
	delete(h.loop.callbacks, h.name)
	h.cancelled = true
	if h.releasedAt == 0 {
		h.releasedAt = h.loop.releases
	}
}

// Ref makes it keep the loop alive, as it does at first.
func (h *handle) Ref() {
	h.unrefed = false
	h.use(&pb.Operation{Action: &pb.Operation_Ref{Ref: h.name}})
}

// Unref lets the loop end while it waits.
func (h *handle) Unref() {
	h.unrefed = true
	h.use(&pb.Operation{Action: &pb.Operation_Unref{Unref: h.name}})
}

// Refresh restarts the timer from now, however long ago it fired.
func (t *Timer) Refresh() {
	switch {
	case !t.mayBeForgotten():
		t.use(&pb.Operation{Action: &pb.Operation_Refresh{Refresh: t.name}})
		if !t.cancelled {
			t.register(t.function, t.repeats)
		}
	case !t.cancelled:
		t.start()
		if t.unrefed {
			t.Unref()
		}
	}
}

func (t *Timer) start() {
	t.register(t.function, t.repeats)
	timer := &pb.Timer{
		Target:  &pb.Timer_ClientCallback{ClientCallback: t.name},
		Handle:  t.name,
		DelayMs: milliseconds(t.delay),
	}
	if t.repeats {
		t.loop.add(&pb.Operation{Action: &pb.Operation_SetInterval{SetInterval: timer}})
	} else {
		t.loop.add(&pb.Operation{Action: &pb.Operation_SetTimeout{SetTimeout: timer}})
	}
}

func (h *handle) register(function func(), repeats bool) {
	h.releasedAt = 0
	h.loop.callbacks[h.name] = callback{repeats: repeats, run: func(error) {
		if !repeats {
			h.releasedAt = h.loop.releases
		}
		function()
	}}
}

// use leaves out an operation on a name that the server might refuse, and that has run in any case.
func (h *handle) use(operation *pb.Operation) {
	if !h.mayBeForgotten() {
		h.loop.add(operation)
	}
	h.loop.releases++
}

func (h *handle) mayBeForgotten() bool {
	return h.releasedAt != 0 && h.loop.releases-h.releasedAt > surelyRemembered
}
