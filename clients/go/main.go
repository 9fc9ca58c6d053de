// Runs Go functions on a hosted loop, with only the generated stubs.
//
// usage: go run . ADDRESS
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"google.golang.org/grpc"

	pb "tickwise/v1"
)

func task(name string) *pb.Task {
	return &pb.Task{Target: &pb.Task_ClientCallback{ClientCallback: name}}
}

// Runs one callback, and returns what it schedules.
func invoke(name string) []*pb.Operation {
	fmt.Println(name)
	if name != "first" {
		return nil
	}
	return []*pb.Operation{{Action: &pb.Operation_NextTick{NextTick: task("tick")}}}
}

func run(ctx context.Context, loops pb.LoopServiceClient) error {
	created, err := loops.CreateLoop(ctx, &pb.CreateLoopRequest{Main: []*pb.Operation{
		{Action: &pb.Operation_SetImmediate{SetImmediate: task("first")}},
		{Action: &pb.Operation_SetImmediate{SetImmediate: task("second")}},
	}})
	if err != nil {
		return err
	}
	defer loops.DeleteLoop(ctx, &pb.DeleteLoopRequest{LoopId: created.Loop.Id})

	stream, err := loops.Attach(ctx)
	if err != nil {
		return err
	}
	finish := &pb.AttachRequest_Advance{Advance: &pb.Goal{Until: &pb.Goal_Finish{Finish: true}}}
	err = stream.Send(&pb.AttachRequest{LoopId: created.Loop.Id, Step: finish})
	for err == nil {
		var response *pb.AttachResponse
		if response, err = stream.Recv(); err != nil || response.GetStop() != nil {
			break
		}
		if due := response.GetInvocation(); due != nil {
			result := &pb.CallbackResult{Sequence: due.Event.Sequence, Operations: invoke(due.ClientCallback)}
			err = stream.Send(&pb.AttachRequest{Step: &pb.AttachRequest_Result{Result: result}})
		}
	}
	return err
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run . ADDRESS")
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	connection, err := grpc.DialContext(ctx, os.Args[1], grpc.WithInsecure(), grpc.WithBlock())
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()
	if err := run(ctx, pb.NewLoopServiceClient(connection)); err != nil {
		log.Fatal(err)
	}
}
