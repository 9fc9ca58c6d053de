package tickwise_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"tickwise"
)

// Two deposits each read the balance and write it back. The second starts when the first has
// usually long finished.
func deposits(ctx context.Context, loop *tickwise.Loop) error {
	balance := 0
	query := tickwise.IO{Latency: time.Millisecond}
	deposit := func() {
		loop.StartIO(query, func() {
			read := balance
			loop.StartIO(query, func() { balance = read + 10 })
		})
	}
	deposit()
	loop.SetTimeout(20*time.Millisecond, deposit)

	if _, err := loop.Run(ctx); err != nil {
		return err
	}
	if balance != 20 {
		return fmt.Errorf("the balance is %d", balance)
	}
	return nil
}

func ExampleClient_ExploreLoop() {
	ctx := context.Background()
	client, err := tickwise.Connect(ctx, tickwise.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	found, err := client.ExploreLoop(ctx, deposits, tickwise.ExploreOptions{TimeLimit: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	lost := found.Failures()[0]
	fmt.Printf("found: %s, after %v of stall\n", lost.Error, lost.Stall)

	loop, err := client.CreateLoop(ctx, tickwise.LoopOptions{Witness: lost.Witness})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("replayed:", deposits(ctx, loop.Loop))
	// Output:
	// found: the balance is 10, after 19ms of stall
	// replayed: the balance is 10
}
