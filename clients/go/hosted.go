package tickwise

import (
	"context"
	"fmt"
	"io"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "tickwise/v1"
)

const (
	// How often in a row a call is tried while the server is unavailable.
	mostTries  = 5
	firstPause = 100 * time.Millisecond
)

// LoopOptions say what kind of loop to make.
type LoopOptions struct {
	// Profile is a name such as "node20" or "browser". Empty means the default, or the witness's.
	Profile string
	// Seed picks a random legal schedule.
	Seed *uint64
	// Witness replays an Order. Give the loop to the same scenario.
	Witness string
}

// A HostedLoop is a Loop that lives on a server until it is deleted or expires.
type HostedLoop struct {
	*Loop
	// ID names it on the server, as for `tickwise view --loop`.
	ID string

	client *Client
	// The sequence number of the last event that has come.
	seen uint64
	// Kept in case the stream breaks before the server has it.
	lastResult *pb.CallbackResult
}

// CreateLoop makes a loop. What is scheduled before its first advance is the main script.
func (c *Client) CreateLoop(ctx context.Context, options LoopOptions) (*HostedLoop, error) {
	request := &pb.CreateLoopRequest{Profile: options.Profile, RequestId: randomID()}
	switch {
	case options.Seed != nil && options.Witness != "":
		return nil, status.Error(codes.InvalidArgument, "give a seed or a witness, not both")
	case options.Seed != nil:
		request.Schedule = &pb.CreateLoopRequest_Seed{Seed: *options.Seed}
	case options.Witness != "":
		request.Schedule = &pb.CreateLoopRequest_Witness{Witness: options.Witness}
	}
	hosted := &HostedLoop{client: c}
	hosted.Loop = newLoop(hosted)
	ctx = c.outgoing(ctx, randomID()[:8])
	err := retry(ctx, func() error {
		response, err := c.loops.CreateLoop(ctx, request)
		hosted.ID = response.GetLoop().GetId()
		return err
	})
	if err != nil {
		return nil, err
	}
	return hosted, nil
}

// Delete discards the loop without running anything.
func (h *HostedLoop) Delete(ctx context.Context) error {
	request := &pb.DeleteLoopRequest{LoopId: h.ID, RequestId: randomID()}
	return retry(ctx, func() error {
		_, err := h.client.loops.DeleteLoop(h.client.outgoing(ctx, h.ID), request)
		return err
	})
}

// Pending lists what has yet to run, with labels and due times, up to 1,000 callbacks.
func (h *HostedLoop) Pending(ctx context.Context) (pending []*pb.PendingCallback, err error) {
	ctx = h.client.outgoing(ctx, h.ID)
	if !h.inCallback {
		if err := h.flush(ctx); err != nil {
			return nil, err
		}
	}
	err = retry(ctx, func() error {
		response, err := h.client.loops.GetLoop(ctx, &pb.GetLoopRequest{LoopId: h.ID, IncludePending: true})
		pending = response.GetPending()
		return err
	})
	return pending, err
}

// flush sends the calls that were made outside any callback. A refused call is dropped, with those
// that were sent together with it.
func (h *HostedLoop) flush(ctx context.Context) error {
	for len(h.operations) > 0 {
		count := 0
		for count < len(h.operations) && h.operations[count].GetCancel() == "" {
			count++
		}
		id := randomID()
		send := func() error {
			request := &pb.ScheduleRequest{LoopId: h.ID, RequestId: id, Operations: h.operations[:count]}
			_, err := h.client.loops.Schedule(ctx, request)
			return err
		}
		if count == 0 {
			// Unlike Schedule, Cancel acts before the timers that are due.
			count, send = 1, func() error {
				request := &pb.CancelRequest{LoopId: h.ID, RequestId: id, Handle: h.operations[0].GetCancel()}
				_, err := h.client.loops.Cancel(ctx, request)
				return err
			}
		}
		err := retry(ctx, send)
		h.operations = h.operations[count:]
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *HostedLoop) advance(ctx context.Context, _ *Loop, goal *pb.Goal) (Result, error) {
	ctx = h.client.outgoing(ctx, h.ID)
	var result Result
	if err := h.flush(ctx); err != nil {
		return result, err
	}
	opening := &pb.AttachRequest{
		LoopId:    h.ID,
		RequestId: randomID(),
		Step:      &pb.AttachRequest_Advance{Advance: goal},
	}
	var stop *pb.Stop
	// A stream that broke after it had made progress starts the count of tries again.
	for stop == nil {
		before := h.seen
		err := retry(ctx, func() (err error) {
			stop, err = h.attach(ctx, opening, &result)
			opening.Attempt++
			if status.Code(err) == codes.Unavailable && h.seen != before {
				return nil
			}
			return err
		})
		if err != nil {
			return result, err
		}
	}

	h.now = duration(stop.Loop.TimeMs)
	switch stop.Reason {
	case pb.StopReason_STOP_REASON_ENDED:
		err := h.ended(stop.Loop.Result, &result)
		return result, err
	case pb.StopReason_STOP_REASON_IDLE, pb.StopReason_STOP_REASON_GOAL_REACHED:
		return result, nil
	}
	return result, fmt.Errorf("%w: %s", ErrUnfinished, stop.Message)
}

// attach serves one stream, and adds its events to the result.
func (h *HostedLoop) attach(ctx context.Context, opening *pb.AttachRequest, result *Result) (*pb.Stop, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := h.client.loops.Attach(ctx)
	if err != nil {
		return nil, err
	}
	seen := h.seen
	opening.AfterSequence = &seen
	// On io.EOF, Recv has the reason.
	for err = stream.Send(opening); err == nil || err == io.EOF; {
		var response *pb.AttachResponse
		if response, err = stream.Recv(); err != nil {
			h.replaceRefusedResult(err)
			break
		}
		for _, event := range response.Events {
			h.seen = event.Sequence
			result.Events = append(result.Events, event)
			result.Lines = append(result.Lines, event.Lines...)
		}
		if stop := response.GetStop(); stop != nil {
			return stop, nil
		}
		due := response.GetInvocation()
		if due == nil {
			continue
		}
		if h.lastResult.GetSequence() != due.Event.Sequence {
			if h.lastResult = h.invoke(due); h.lastResult == nil {
				return nil, fmt.Errorf("the callback %q is due, but was not scheduled here", due.ClientCallback)
			}
		}
		err = stream.Send(&pb.AttachRequest{Step: &pb.AttachRequest_Result{Result: h.lastResult}})
	}
	return nil, err
}

// A callback whose calls the server refuses stays due. To the next advance it has thrown.
func (h *HostedLoop) replaceRefusedResult(err error) {
	code := status.Code(err)
	isRefusal := code == codes.InvalidArgument || code == codes.ResourceExhausted
	if isRefusal && h.lastResult.GetSequence() > h.seen {
		h.lastPanic = &PanicError{Value: err}
		h.lastResult = &pb.CallbackResult{Sequence: h.lastResult.Sequence, Error: messageOf(err)}
	}
}

// retry repeats a call while the server is unavailable, which request ids make safe.
func retry(ctx context.Context, call func() error) error {
	for tries, pause := 1, firstPause; ; tries, pause = tries+1, 2*pause {
		err := call()
		if status.Code(err) != codes.Unavailable || tries == mostTries {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}
