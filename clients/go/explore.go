package tickwise

import (
	"context"
	"errors"
	"io"
	"time"

	pb "tickwise/v1"
)

// A Scenario schedules callbacks on a new loop. It may then call Run and check what happened; if it
// does not, the loop is run for it. An error, or a panic that ends the loop, makes a failing order.
//
// It must do the same whenever its callbacks run in the same order, so it makes its state anew.
type Scenario func(ctx context.Context, loop *Loop) error

// ExploreOptions bound a search. A zero means the server's default, as in SearchLimits.
type ExploreOptions struct {
	Profile string
	// MaxStall leaves out orders that need more. Nil means no bound.
	MaxStall     *time.Duration
	MaxOrders    uint64
	MaxPaths     uint64
	MaxCallbacks uint64
	// TimeLimit includes the time that the scenario takes.
	TimeLimit time.Duration
	// IgnoreClockValues takes it that nothing depends on what Now gives.
	IgnoreClockValues bool
}

// An Order is one outcome of a scenario.
type Order struct {
	Lines    []string
	ExitCode int
	// Stall is the time that a slow machine must lose for it to happen, and Reason says where.
	Stall  time.Duration
	Reason string
	// Witness replays it, as LoopOptions.Witness.
	Witness string
	// Failed orders have the error's message, and for a panic its stack.
	Failed bool
	Error  string
	Stack  string
}

// An Exploration is the orders of a scenario, least stall first.
type Exploration struct {
	Orders []Order
	// Search says whether the list is complete, and if not, why.
	Search *pb.Exploration
}

// Failures gives the orders that fail.
func (e Exploration) Failures() []Order {
	var failures []Order
	for _, order := range e.Orders {
		if order.Failed {
			failures = append(failures, order)
		}
	}
	return failures
}

// ExploreLoop runs a scenario again and again, on this goroutine, to list every order in which its
// callbacks can run.
func (c *Client) ExploreLoop(ctx context.Context, scenario Scenario, options ExploreOptions) (Exploration, error) {
	streamCtx, cancel := context.WithCancel(c.outgoing(ctx, randomID()[:8]))
	defer cancel()
	stream, err := c.loops.ExploreLoop(streamCtx)
	if err != nil {
		return Exploration{}, err
	}
	s := &search{stream: stream}
	s.send(&pb.ExploreLoopRequest{Search: options.message()})
	for step := s.peek(); step != nil; step = s.peek() {
		if step.GetStart() == nil {
			return s.found, errors.New("the server sent a step outside any run")
		}
		s.run(ctx, scenario)
	}
	return s.found, s.err
}

func (o ExploreOptions) message() *pb.LoopSearch {
	limits := &pb.SearchLimits{
		MaxOrders:         o.MaxOrders,
		MaxPaths:          o.MaxPaths,
		MaxCallbacks:      o.MaxCallbacks,
		TimeLimitMs:       milliseconds(o.TimeLimit),
		IgnoreClockValues: o.IgnoreClockValues,
	}
	if o.MaxStall != nil {
		stall := uint32(o.MaxStall.Milliseconds())
		limits.MaxStallMs = &stall
	}
	return &pb.LoopSearch{Profile: o.Profile, Limits: limits}
}

// A search is the client's end of the stream. The server sends several steps at a time.
type search struct {
	stream  pb.LoopService_ExploreLoopClient
	steps   []*pb.ScenarioStep
	results []*pb.CallbackResult
	found   Exploration
	err     error
}

// peek gives the next step, or nil when the search is over.
func (s *search) peek() *pb.ScenarioStep {
	for len(s.steps) == 0 {
		if s.err != nil || s.found.Search != nil {
			return nil
		}
		var response *pb.ExploreLoopResponse
		response, s.err = s.stream.Recv()
		for _, order := range response.GetOrders() {
			s.found.Orders = append(s.found.Orders, readOrder(order))
		}
		s.steps, s.found.Search = response.GetSteps(), response.GetResult()
	}
	return s.steps[0]
}

// answer ends the next step. Nil says that it cannot be taken, and the server will say why.
func (s *search) answer(result *pb.CallbackResult) {
	if result == nil {
		s.steps = nil
	} else {
		s.steps, s.results = s.steps[1:], append(s.results, result)
	}
	if len(s.steps) == 0 {
		s.send(&pb.ExploreLoopRequest{Results: s.results})
		s.results = nil
	}
}

func (s *search) send(request *pb.ExploreLoopRequest) {
	// On io.EOF, Recv has the reason.
	if err := s.stream.Send(request); err != io.EOF {
		s.err = err
	}
}

func (s *search) run(ctx context.Context, scenario Scenario) {
	run := &scenarioRun{search: s}
	loop := newLoop(run)
	var failure error
	if thrown := catch(func() { failure = scenario(ctx, loop) }); thrown != nil {
		failure = thrown
	}
	if !run.hasBegun {
		if failure != nil && !errors.As(failure, &run.mainThrew) {
			run.mainThrew = &PanicError{Value: failure}
		}
		_, failure = loop.Run(ctx)
	}
	if !run.hasEnded {
		return
	}
	result := &pb.CallbackResult{}
	if failure != nil {
		result.Error = messageOf(failure)
	}
	if thrown := new(PanicError); errors.As(failure, &thrown) {
		result.Traceback = validText(thrown.Stack)
	}
	s.answer(result)
}

// A scenarioRun drives the loop of one path.
type scenarioRun struct {
	search    *search
	mainThrew *PanicError
	hasBegun  bool
	hasEnded  bool
}

// Whatever the scenario does after this error is ignored.
var errRunDropped = errors.New("the search has no more use for this run")

func (r *scenarioRun) advance(_ context.Context, loop *Loop, goal *pb.Goal) (Result, error) {
	if r.hasBegun || !goal.GetFinish() {
		return Result{}, errors.New("in a search a loop can only be run to its end, with one Run")
	}
	r.hasBegun = true
	r.search.answer(loop.takeResult(r.mainThrew))
	for r.search.peek().GetInvocation() != nil {
		r.search.answer(loop.invoke(r.search.peek().GetInvocation()))
	}
	end := r.search.peek().GetEnd()
	if end == nil {
		return Result{}, errRunDropped
	}
	r.hasEnded = true
	result := Result{Lines: end.Lines}
	err := loop.ended(end.Result, &result)
	return result, err
}

func readOrder(message *pb.ScenarioOrder) Order {
	return Order{
		Lines:    message.Order.Lines,
		ExitCode: int(message.Order.ExitCode),
		Stall:    time.Duration(message.Order.StallMs) * time.Millisecond,
		Reason:   message.Order.Reason,
		Witness:  message.Order.Witness,
		Failed:   message.Error != nil,
		Error:    message.GetError(),
		Stack:    message.Traceback,
	}
}
