package tickwise

import (
	"fmt"
	"math"
	"path"
	"reflect"
	"runtime"
	"strings"
	"time"

	pb "tickwise/v1"
)

// IO describes a simulated request, as the message Io of program.proto does.
type IO struct {
	// Kind is the thread pool unless it is set.
	Kind pb.IoKind
	// Latency is the least time that it takes.
	Latency time.Duration
	// Jobs is how many pool jobs run in a row; 0 means 1.
	Jobs uint32
}

// SetTimeout is setTimeout.
func (l *Loop) SetTimeout(delay time.Duration, function func()) *Timer {
	timer := &Timer{handle: l.newHandle(function), delay: delay, function: function}
	timer.start()
	return timer
}

// SetInterval is setInterval.
func (l *Loop) SetInterval(period time.Duration, function func()) *Timer {
	timer := &Timer{handle: l.newHandle(function), delay: period, function: function, repeats: true}
	timer.start()
	return timer
}

// SetImmediate is setImmediate.
func (l *Loop) SetImmediate(function func()) *Immediate {
	immediate := &Immediate{l.newHandle(function)}
	immediate.register(function, false)
	task := taskFor(immediate.name)
	task.Handle = immediate.name
	l.add(&pb.Operation{Action: &pb.Operation_SetImmediate{SetImmediate: task}})
	return immediate
}

// NextTick is process.nextTick.
func (l *Loop) NextTick(function func()) {
	l.add(&pb.Operation{Action: &pb.Operation_NextTick{NextTick: l.task(function, false)}})
}

// QueueMicrotask is queueMicrotask.
func (l *Loop) QueueMicrotask(function func()) {
	l.add(&pb.Operation{Action: &pb.Operation_QueueMicrotask{QueueMicrotask: l.task(function, false)}})
}

// CloseHandle runs the function in the close phase.
func (l *Loop) CloseHandle(function func()) {
	l.add(&pb.Operation{Action: &pb.Operation_CloseHandle{CloseHandle: l.task(function, false)}})
}

// StartIO runs the function when a simulated request is done.
func (l *Loop) StartIO(request IO, function func()) {
	io := &pb.Io{
		Target:    &pb.Io_ClientCallback{ClientCallback: l.task(function, false).GetClientCallback()},
		Kind:      request.Kind,
		LatencyMs: milliseconds(request.Latency),
	}
	if request.Jobs != 0 {
		io.Jobs = &request.Jobs
	}
	l.add(&pb.Operation{Action: &pb.Operation_StartIo{StartIo: io}})
}

// OnBeforeExit sets the one listener of the process's beforeExit event.
func (l *Loop) OnBeforeExit(listener func()) {
	l.add(&pb.Operation{Action: &pb.Operation_OnBeforeExit{OnBeforeExit: l.task(listener, true)}})
}

// OnExit sets the one listener of the process's exit event.
func (l *Loop) OnExit(listener func()) {
	l.add(&pb.Operation{Action: &pb.Operation_OnExit{OnExit: l.task(listener, true)}})
}

// OnUncaughtException sets the one listener that gets a callback's panic, as a *PanicError.
func (l *Loop) OnUncaughtException(listener func(error)) {
	name := l.newName(listener)
	l.callbacks[name] = callback{run: listener, repeats: true}
	l.add(&pb.Operation{Action: &pb.Operation_OnUncaughtException{OnUncaughtException: taskFor(name)}})
}

// Main runs the function now, as a part of the main script in which a panic is a thrown exception
// and Exit does not return, as in a callback.
func (l *Loop) Main(function func()) {
	defer func(before bool) { l.inCallback = before }(l.inCallback)
	l.inCallback = true
	if thrown := catch(function); thrown != nil {
		l.lastPanic = thrown
		l.add(&pb.Operation{Action: &pb.Operation_Throw{Throw: *messageOf(thrown)}})
	}
}

// Log prints a line in the loop's output. A search tells orders apart by these lines.
func (l *Loop) Log(line string) {
	l.add(&pb.Operation{Action: &pb.Operation_Log{Log: validText(line)}})
}

// Busy lets the loop's time pass without yielding.
func (l *Loop) Busy(work time.Duration) {
	l.now += work
	l.add(&pb.Operation{Action: &pb.Operation_BusyMs{BusyMs: milliseconds(work)}})
}

// Exit is process.exit. In a callback it does not return.
func (l *Loop) Exit(code int) {
	l.add(&pb.Operation{Action: &pb.Operation_Exit{Exit: int32(code)}})
	if l.inCallback {
		panic(exiting{})
	}
}

func (l *Loop) add(operation *pb.Operation) { l.operations = append(l.operations, operation) }

// newName labels events with the function's name. Each run of a scenario gives the same names.
func (l *Loop) newName(function any) string {
	if reflect.ValueOf(function).IsNil() {
		panic("tickwise: a callback must not be nil")
	}
	l.names++
	_, name, _ := strings.Cut(path.Base(runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name()), ".")
	return fmt.Sprintf("%.200s#%d", name, l.names)
}

func (l *Loop) task(function func(), repeats bool) *pb.Task {
	name := l.newName(function)
	l.callbacks[name] = callback{run: func(error) { function() }, repeats: repeats}
	return taskFor(name)
}

func taskFor(name string) *pb.Task {
	return &pb.Task{Target: &pb.Task_ClientCallback{ClientCallback: name}}
}

func milliseconds(span time.Duration) float64 { return float64(span) / float64(time.Millisecond) }

func duration(milliseconds float64) time.Duration {
	return time.Duration(math.Round(milliseconds*1000)) * time.Microsecond
}

// Protobuf refuses a string that is not UTF-8.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func messageOf(err error) *string {
	message := validText(err.Error())
	return &message
}
