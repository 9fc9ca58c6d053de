package tickwise_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"tickwise"
	pb "tickwise/v1"
)

const (
	ms       = time.Millisecond
	patience = 5 * time.Minute
)

var (
	ctx    = context.Background()
	client *tickwise.Client
)

func TestMain(m *testing.M) {
	var err error
	if client, err = tickwise.Connect(ctx, tickwise.Options{}); err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q in it", err, text)
	}
}

func createLoop(t *testing.T, options tickwise.LoopOptions) *tickwise.HostedLoop {
	loop, err := client.CreateLoop(ctx, options)
	must(t, err)
	t.Cleanup(func() { must(t, loop.Delete(ctx)) })
	return loop
}

func logger(loop *tickwise.Loop, line string) func() { return func() { loop.Log(line) } }

func TestAdvanceStopsAtItsTimeAndCancelActsAtOnce(t *testing.T) {
	loop := createLoop(t, tickwise.LoopOptions{})
	timer := loop.SetInterval(100*ms, func() { loop.Log(loop.Now().String()) })

	result, err := loop.Advance(ctx, 250*ms)
	must(t, err)
	expect(t, result.Lines, []string{"100ms", "200ms"})
	expect(t, loop.Now(), 250*ms)
	pending, err := loop.Pending(ctx)
	must(t, err)
	expect(t, len(pending), 1)
	expect(t, pending[0].GetDueMs(), 300)

	timer.Cancel()
	result, err = loop.Run(ctx)
	must(t, err)
	expect(t, result.Lines, nil)
}

func TestAPanicEndsTheLoopAndIsReturned(t *testing.T) {
	loop := createLoop(t, tickwise.LoopOptions{})
	loop.NextTick(func() { panic(os.ErrClosed) })

	result, err := loop.Run(ctx)

	expect(t, errors.Is(err, os.ErrClosed), true)
	expect(t, result.ExitCode, 1)
}

func TestATimerCanBeRefreshedLongAfterItFired(t *testing.T) {
	loop := createLoop(t, tickwise.LoopOptions{})
	timer := loop.SetTimeout(ms, logger(loop.Loop, "fired"))
	for i := 0; i < 1100; i++ {
		loop.SetTimeout(5*ms, func() {})
	}
	loop.SetTimeout(10*ms, timer.Refresh)

	result, err := loop.Run(ctx)

	must(t, err)
	expect(t, result.Lines, []string{"fired", "fired"})
}

func TestARefusedCallDoesNotBlockTheLoop(t *testing.T) {
	loop := createLoop(t, tickwise.LoopOptions{Profile: "browser"})
	loop.SetTimeout(ms, func() { loop.NextTick(func() {}) })
	loop.SetTimeout(2*ms, logger(loop.Loop, "later"))

	_, err := loop.Run(ctx)
	expectError(t, err, "a browser has no process.nextTick")
	result, err := loop.Run(ctx)

	must(t, err)
	expect(t, result.Lines, []string{"later"})
}

// A brokenStream loses every fourth message that comes, and the stream with it.
type brokenStream struct {
	grpc.ClientStream
	received *int
}

func (s brokenStream) RecvMsg(message any) error {
	err := s.ClientStream.RecvMsg(message)
	if *s.received++; *s.received%4 == 0 {
		return status.Error(codes.Unavailable, "the connection broke")
	}
	return err
}

func TestABrokenStreamLosesAndRepeatsNothing(t *testing.T) {
	received := 0
	breaking := grpc.WithStreamInterceptor(func(ctx context.Context, desc *grpc.StreamDesc, connection *grpc.ClientConn,
		method string, streamer grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
		stream, err := streamer(ctx, desc, connection, method, options...)
		return brokenStream{stream, &received}, err
	})
	flaky, err := tickwise.Connect(ctx, tickwise.Options{DialOptions: []grpc.DialOption{breaking}})
	must(t, err)
	defer flaky.Close()
	loop, err := flaky.CreateLoop(ctx, tickwise.LoopOptions{})
	must(t, err)
	runs := 0
	loop.SetInterval(10*ms, func() { runs++; loop.Log(fmt.Sprint(runs)) })

	var lines []string
	for _, step := range []time.Duration{25 * ms, 10 * ms, 30 * ms, 20 * ms} {
		result, err := loop.Advance(ctx, step)
		must(t, err)
		lines = append(lines, result.Lines...)
	}

	expect(t, lines, strings.Fields("1 2 3 4 5 6 7 8"))
	expect(t, loop.Now(), 85*ms)
}

func explore(scenario func(*tickwise.Loop), options tickwise.ExploreOptions) (tickwise.Exploration, error) {
	options.TimeLimit = patience
	return client.ExploreLoop(ctx, func(_ context.Context, loop *tickwise.Loop) error {
		scenario(loop)
		return nil
	}, options)
}

func TestAPanicMakesAFailingOrderWithItsStack(t *testing.T) {
	found, err := explore(func(loop *tickwise.Loop) {
		var ready map[string]bool
		loop.SetImmediate(func() { ready = map[string]bool{} })
		loop.SetTimeout(5*ms, func() { ready["late"] = true })
	}, tickwise.ExploreOptions{})

	must(t, err)
	expect(t, found.Search.Exhaustive, true)
	expect(t, len(found.Orders), 2)
	failure := found.Failures()[0]
	expect(t, failure.Error, "assignment to entry in nil map")
	expect(t, failure.Stall, 5*ms)
	expect(t, strings.Contains(failure.Stack, "loop_test.go"), true)
}

func TestReadingTheClockMakesASearchIncompleteAndIsReplayed(t *testing.T) {
	scenario := func(loop *tickwise.Loop) {
		loop.SetTimeout(10*ms, func() {
			loop.SetImmediate(func() {
				if loop.Now() > 12*ms {
					loop.Log(loop.Now().String())
				}
			})
		})
	}
	found, err := explore(scenario, tickwise.ExploreOptions{MaxOrders: 3})

	must(t, err)
	expect(t, found.Search.Complete, false)
	expect(t, strings.Contains(found.Search.Causes[0], "reads the clock"), true)
	expect(t, found.Orders[1].Lines, []string{"13ms"})
	loop := createLoop(t, tickwise.LoopOptions{Witness: found.Orders[1].Witness})
	scenario(loop.Loop)
	result, err := loop.Run(ctx)
	must(t, err)
	expect(t, result.Lines, []string{"13ms"})
}

func TestAScenarioThatDoesNotRepeatItselfIsNamed(t *testing.T) {
	runs := 0
	count := func(loop *tickwise.Loop) {
		runs++
		loop.NextTick(func() { loop.Log(fmt.Sprint("run ", runs)) })
	}
	_, err := explore(count, tickwise.ExploreOptions{})
	expect(t, status.Code(err), codes.FailedPrecondition)
	expectError(t, err, `#1" did `+"`"+`log: "run 1"`+"`"+` in one run and did `+"`"+`log: "run 2"`)

	runs = 0
	_, err = explore(func(loop *tickwise.Loop) {
		if runs++; runs == 1 {
			loop.NextTick(func() {})
		}
	}, tickwise.ExploreOptions{})
	expectError(t, err, "its main script did `next_tick")
}

func TestAWitnessOfAnotherScenarioDoesNotFit(t *testing.T) {
	found, err := explore(func(loop *tickwise.Loop) { loop.SetTimeout(ms, func() {}) }, tickwise.ExploreOptions{})
	must(t, err)
	loop := createLoop(t, tickwise.LoopOptions{Witness: found.Orders[0].Witness})
	loop.SetImmediate(func() {})

	_, err = loop.Advance(ctx, ms)
	expectError(t, err, "cannot stop at a time")
	_, err = loop.Run(ctx)
	expect(t, errors.Is(err, tickwise.ErrUnfinished), true)
	expectError(t, err, "the witness does not fit")
}

func TestViewDrawsALoopsHistory(t *testing.T) {
	folder := t.TempDir()
	address, page := "unix://"+folder+"/socket", folder+"/loop.html"
	server := exec.Command("tickwise", "serve", "--listen", address, "--until-stdin-closes")
	input, err := server.StdinPipe()
	must(t, err)
	must(t, server.Start())
	defer server.Wait()
	defer input.Close()
	waiting := grpc.WithDefaultCallOptions(grpc.WaitForReady(true))
	remote, err := tickwise.Connect(ctx, tickwise.Options{Address: address, DialOptions: []grpc.DialOption{waiting}})
	must(t, err)
	defer remote.Close()
	loop, err := remote.CreateLoop(ctx, tickwise.LoopOptions{})
	must(t, err)
	loop.SetInterval(10*ms, logger(loop.Loop, "polled"))
	_, err = loop.Advance(ctx, 25*ms)
	must(t, err)

	printed, err := exec.Command("tickwise", "view", "--loop", loop.ID, "-o", page).CombinedOutput()
	expectError(t, fmt.Errorf("%v: %s", err, printed), "exit status 2: tickwise: --loop needs --server")
	must(t, exec.Command("tickwise", "view", "--loop", loop.ID, "-o", page, "--server", address).Run())

	html, err := os.ReadFile(page)
	must(t, err)
	expect(t, strings.Count(string(html), `"stdout":"polled\u000a"`), 2)
	expect(t, strings.Contains(string(html), loop.ID), false)
}

func TestTheManualShowsTheExample(t *testing.T) {
	manual, err := os.ReadFile(os.Getenv("TICKWISE_GO_MANUAL"))
	must(t, err)
	example, err := os.ReadFile("example_test.go")
	must(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	expect(t, len(blocks), 1)
	expect(t, strings.Contains(string(example), blocks[0][1]), true)
}

// Five callbacks race, over a Unix socket.
func BenchmarkExploreLoop(b *testing.B) {
	paths := uint64(0)
	began := time.Now()
	for i := 0; i < b.N; i++ {
		found, err := explore(func(loop *tickwise.Loop) {
			loop.SetTimeout(ms, logger(loop, "a"))
			loop.SetTimeout(2*ms, logger(loop, "b"))
			loop.SetImmediate(logger(loop, "c"))
			loop.StartIO(tickwise.IO{}, logger(loop, "d"))
			loop.StartIO(tickwise.IO{Kind: pb.IoKind_IO_KIND_SOCKET}, logger(loop, "e"))
		}, tickwise.ExploreOptions{})
		must(b, err)
		paths += found.Search.Paths
	}
	b.ReportMetric(float64(paths)/time.Since(began).Seconds(), "paths/s")
	b.ReportMetric(float64(paths)/float64(b.N), "paths/op")
}
