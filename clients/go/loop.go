package tickwise

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	pb "tickwise/v1"
)

// A Loop is an event loop on virtual time. Only one goroutine at a time may use it, and its
// callbacks run on the one that advances it.
//
// Scheduling calls do not fail: they are sent with the next advance, or with the result of the
// callback that makes them, and a refusal is that advance's error.
type Loop struct {
	driver    driver
	callbacks map[string]callback
	names     int
	// What the server has yet to be sent.
	operations []*pb.Operation
	now        time.Duration
	readClock  bool
	inCallback bool
	// How many handles the server may have let go of: see handle.mayBeForgotten.
	releases  int
	lastPanic *PanicError
}

// A driver takes a loop towards a goal: on a server's loop, or as one run of a search.
type driver interface {
	advance(ctx context.Context, loop *Loop, goal *pb.Goal) (Result, error)
}

type callback struct {
	run     func(error)
	repeats bool
}

// A Result is what one advance did.
type Result struct {
	// Lines are what the callbacks gave to Log.
	Lines []string
	// Events has one for each callback, but none in a search.
	Events []*pb.Event
	// Ended says that the process has ended, with ExitCode.
	Ended    bool
	ExitCode int
}

// A PanicError is a callback's panic, which to the loop is a thrown exception.
type PanicError struct {
	Value any
	Stack string
}

func (e *PanicError) Error() string { return fmt.Sprint(e.Value) }

// Unwrap gives the value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// ErrUnfinished is wrapped in the error of an advance that met a budget or a limit, or whose
// witness did not fit. The Result has what happened until then.
var ErrUnfinished = errors.New("the loop did not finish")

// exiting unwinds a callback that has called Exit.
type exiting struct{}

func newLoop(driver driver) *Loop {
	return &Loop{driver: driver, callbacks: map[string]callback{}}
}

// Run runs the loop to its end, as Node runs a process. A panic that no OnUncaughtException
// listener takes ends the loop, and is returned as a *PanicError.
func (l *Loop) Run(ctx context.Context) (Result, error) {
	return l.advance(ctx, &pb.Goal{Until: &pb.Goal_Finish{Finish: true}})
}

// Advance runs all that is due within this much virtual time. The loop stays open.
func (l *Loop) Advance(ctx context.Context, duration time.Duration) (Result, error) {
	return l.advance(ctx, &pb.Goal{Until: &pb.Goal_DurationMs{DurationMs: milliseconds(duration)}})
}

// RunUntilIdle runs until nothing is left that keeps the loop alive. The loop stays open.
func (l *Loop) RunUntilIdle(ctx context.Context) (Result, error) {
	return l.advance(ctx, &pb.Goal{})
}

func (l *Loop) advance(ctx context.Context, goal *pb.Goal) (Result, error) {
	if l.inCallback {
		return Result{}, errors.New("a loop cannot be advanced from one of its own callbacks")
	}
	return l.driver.advance(ctx, l, goal)
}

// Now is the loop's time, which within a callback only Busy moves. A search that sees a callback
// read it tries many values, and is incomplete.
func (l *Loop) Now() time.Duration {
	if run, isSearch := l.driver.(*scenarioRun); isSearch && run.hasEnded {
		panic("in a search the time can only be read before the loop ends, as in OnExit")
	}
	l.readClock = true
	return l.now.Truncate(time.Millisecond)
}

// invoke runs a callback. It gives nil if the loop has none of that name.
func (l *Loop) invoke(invocation *pb.Invocation) *pb.CallbackResult {
	due, found := l.callbacks[invocation.ClientCallback]
	if !found {
		return nil
	}
	if !due.repeats {
		delete(l.callbacks, invocation.ClientCallback)
	}
	var thrown error = errors.New(invocation.Error)
	if l.lastPanic != nil {
		thrown = l.lastPanic
	}
	l.releases++
	l.now, l.readClock, l.inCallback = duration(invocation.NowMs), false, true
	defer func() { l.inCallback = false }()
	result := l.takeResult(catch(func() { due.run(thrown) }))
	result.Sequence = invocation.Event.Sequence
	return result
}

// takeResult gives what has been done since the last result.
func (l *Loop) takeResult(thrown *PanicError) *pb.CallbackResult {
	result := &pb.CallbackResult{Operations: l.operations, ReadClock: l.readClock}
	l.operations = nil
	if thrown != nil {
		l.lastPanic = thrown
		result.Error = messageOf(thrown)
	}
	return result
}

// ended fills in a result from the end of the process, and gives the error that goes with it.
func (l *Loop) ended(end *pb.RunResult, result *Result) error {
	result.Ended, result.ExitCode = true, int(end.ExitCode)
	switch end.Reason {
	case pb.EndReason_END_REASON_FINISHED, pb.EndReason_END_REASON_EXITED:
		return nil
	case pb.EndReason_END_REASON_FATAL_ERROR:
		if l.lastPanic == nil {
			return errors.New("an exception ended the loop")
		}
		return l.lastPanic
	}
	return fmt.Errorf("%w: %s", ErrUnfinished, end.Message)
}

func catch(function func()) (thrown *PanicError) {
	defer func() {
		value := recover()
		if _, isExit := value.(exiting); value != nil && !isExit {
			thrown = &PanicError{Value: value, Stack: string(debug.Stack())}
		}
	}()
	function()
	return nil
}
