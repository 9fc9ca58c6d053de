package tickwise_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"tickwise"
	pb "tickwise/v1"
)

// One case of clients/table_cases.py. Its orders were recorded on real runtimes.
type tableCase struct {
	Name    string
	Profile string
	Program json.RawMessage
	Partial bool
	Orders  []struct {
		Lines    []string
		ExitCode int `json:"exit_code"`
	}
}

// A player carries out a program with the library's calls.
type player struct {
	loop    *tickwise.Loop
	program *pb.Program
	runs    map[string]uint32
	handles map[string]any
}

type target interface {
	GetCallback() string
	GetLog() string
}

func (p *player) function(call target) func() {
	return func() {
		if call.GetLog() != "" {
			p.loop.Log(call.GetLog())
		}
		for _, callback := range p.program.Callbacks {
			if callback.Label == call.GetCallback() {
				p.runs[callback.Label]++
				p.play(callback.Operations, p.runs[callback.Label])
			}
		}
	}
}

func (p *player) play(operations []*pb.Operation, run uint32) {
	for _, operation := range operations {
		if run < operation.GetFirstRun() || (operation.LastRun != nil && run > *operation.LastRun) {
			continue
		}
		for done := uint32(0); done == 0 || done < operation.GetRepeat(); done++ {
			p.perform(operation)
		}
	}
}

// A delay that no Duration holds means 1 ms to Node, as 0 does.
func span(ms float64) time.Duration {
	if !(ms > 0 && ms < 1e12) {
		return 0
	}
	return time.Duration(ms * float64(time.Millisecond))
}

func ifItHas[Methods any](handle any, call func(Methods)) {
	if methods, has := handle.(Methods); has {
		call(methods)
	}
}

func (p *player) perform(operation *pb.Operation) {
	loop := p.loop
	switch action := operation.Action.(type) {
	case *pb.Operation_Log:
		loop.Log(action.Log)
	case *pb.Operation_SetTimeout:
		timer := action.SetTimeout
		p.handles[timer.Handle] = loop.SetTimeout(span(timer.DelayMs), p.function(timer))
	case *pb.Operation_SetInterval:
		timer := action.SetInterval
		p.handles[timer.Handle] = loop.SetInterval(span(timer.DelayMs), p.function(timer))
	case *pb.Operation_SetImmediate:
		p.handles[action.SetImmediate.Handle] = loop.SetImmediate(p.function(action.SetImmediate))
	case *pb.Operation_NextTick:
		loop.NextTick(p.function(action.NextTick))
	case *pb.Operation_QueueMicrotask:
		loop.QueueMicrotask(p.function(action.QueueMicrotask))
	case *pb.Operation_StartIo:
		io := action.StartIo
		delete(p.handles, io.Handle)
		loop.StartIO(tickwise.IO{Kind: io.Kind, Latency: span(io.LatencyMs), Jobs: io.GetJobs()}, p.function(io))
	case *pb.Operation_CloseHandle:
		loop.CloseHandle(p.function(action.CloseHandle))
	case *pb.Operation_Cancel:
		ifItHas(p.handles[action.Cancel], interface{ Cancel() }.Cancel)
	case *pb.Operation_Ref:
		ifItHas(p.handles[action.Ref], interface{ Ref() }.Ref)
	case *pb.Operation_Unref:
		ifItHas(p.handles[action.Unref], interface{ Unref() }.Unref)
	case *pb.Operation_Refresh:
		ifItHas(p.handles[action.Refresh], (*tickwise.Timer).Refresh)
	case *pb.Operation_BusyMs:
		loop.Busy(span(action.BusyMs))
	case *pb.Operation_Throw:
		panic(action.Throw)
	case *pb.Operation_Exit:
		loop.Exit(int(action.Exit))
	case *pb.Operation_OnBeforeExit:
		loop.OnBeforeExit(p.function(action.OnBeforeExit))
	case *pb.Operation_OnExit:
		loop.OnExit(p.function(action.OnExit))
	case *pb.Operation_OnUncaughtException:
		listener := p.function(action.OnUncaughtException)
		loop.OnUncaughtException(func(error) { listener() })
	}
}

func play(loop *tickwise.Loop, program *pb.Program) {
	p := &player{loop, program, map[string]uint32{}, map[string]any{}}
	loop.Main(func() { p.play(program.Main, 1) })
}

func outcome(lines []string, exitCode int) string { return fmt.Sprintf("%q, exit %d", lines, exitCode) }

func runProgram(t *testing.T, program *pb.Program, options tickwise.LoopOptions) string {
	loop := createLoop(t, options)
	play(loop.Loop, program)
	result, err := loop.Run(ctx)
	if thrown := new(tickwise.PanicError); !errors.As(err, &thrown) {
		must(t, err)
	}
	return outcome(result.Lines, result.ExitCode)
}

// Each case is run once, and searched. Each order that is found is replayed from its witness.
func TestTables(t *testing.T) {
	text, err := os.ReadFile(os.Getenv("TICKWISE_TABLE_CASES"))
	must(t, err)
	var cases []tableCase
	must(t, json.Unmarshal(text, &cases))

	for _, each := range cases {
		t.Run(each.Name, func(t *testing.T) {
			program := &pb.Program{}
			must(t, protojson.Unmarshal(each.Program, program))
			listed := map[string]bool{}
			for _, order := range each.Orders {
				listed[outcome(order.Lines, order.ExitCode)] = true
			}
			plain := runProgram(t, program, tickwise.LoopOptions{Profile: each.Profile})
			if !listed[plain] && !each.Partial {
				t.Errorf("a plain run gives %s", plain)
			}

			scenario := func(_ context.Context, loop *tickwise.Loop) error {
				play(loop, program)
				return nil
			}
			options := tickwise.ExploreOptions{Profile: each.Profile, MaxPaths: 50, TimeLimit: patience}
			found, err := client.ExploreLoop(ctx, scenario, options)
			must(t, err)
			seen := map[string]bool{}
			for _, order := range found.Orders {
				text := outcome(order.Lines, order.ExitCode)
				seen[text] = true
				if !listed[text] && !each.Partial {
					t.Errorf("the search finds %s", text)
				}
				expect(t, runProgram(t, program, tickwise.LoopOptions{Witness: order.Witness}), text)
			}
			for text := range listed {
				if found.Search.Complete && !seen[text] {
					t.Errorf("a complete search misses %s", text)
				}
			}
		})
	}
}
